package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

func showCommand() *cobra.Command {
	var flags clusterFlags
	var output outputFormat
	command := &cobra.Command{
		Use:   "show [FORECAST | KIND/NAME]...",
		Short: "Print the newest outlook, and the forecast for each active region",
		Example: `  flare show
  flare show hourly -n space-weather
  flare show model/m-class -o yaml`,
		ValidArgsFunction: flags.completeNames(v1alpha1.KindForecast),
		RunE: func(command *cobra.Command, names []string) error {
			reached, err := flags.connect()
			if err != nil {
				return err
			}
			objects, err := reached.find(command.Context(), v1alpha1.KindForecast, names)
			if err != nil {
				return err
			}
			if len(objects) == 0 && output == "" {
				return errors.New("there is no FlareForecast here; look in another namespace with -n or -A")
			}
			return output.print(command.Context(), command.OutOrStdout(), reached, objects, time.Now())
		},
	}
	flags.add(command)
	flags.addAllNamespaces(command)
	output.addFlag(command)
	return command
}

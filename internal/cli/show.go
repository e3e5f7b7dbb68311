package cli

import (
	"errors"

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
		RunE: func(command *cobra.Command, names []string) error {
			reached, objects, err := flags.find(command.Context(), v1alpha1.KindForecast, names...)
			if err != nil {
				return err
			}
			if len(objects) == 0 && output == "" {
				return errors.New("there is no FlareForecast here; look in another namespace with -n or -A")
			}
			return output.print(command, reached, objects)
		},
	}
	flags.add(command)
	flags.addAllNamespaces(command)
	output.addFlag(command)
	return command
}

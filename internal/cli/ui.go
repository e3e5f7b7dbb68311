package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func uiCommand() *cobra.Command {
	var flags serverFlags
	var port uint16
	command := &cobra.Command{
		Use:   "ui",
		Short: "Serve live pages of the Sun, the forecasts and the models to a browser on this machine",
		Long: "Serve live pages of the Sun, the forecasts and the models to a browser on this machine.\n\n" +
			"It listens on loopback and reads with your own credentials. The address that it prints holds a secret; keep it to yourself.\n" +
			"The secret changes at each start, and a page that is open finds the new one by itself.",
		Example: `  flare ui
  flare ui -A --port 8080`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			server, err := listenAsBefore(command, &flags, port)
			if err != nil {
				return err
			}
			fmt.Fprintln(command.ErrOrStderr(), "Open this address in a browser, and press Ctrl-C to stop:")
			fmt.Fprintln(command.OutOrStdout(), server.URL)
			return server.Serve(command.Context())
		},
	}
	flags.add(command)
	command.Flags().Uint16Var(&port, "port", 0, "the port on 127.0.0.1 (default: the last one, or any that is free)")
	return command
}

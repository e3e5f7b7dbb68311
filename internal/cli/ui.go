package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func uiCommand() *cobra.Command {
	var flags serverFlags
	var port uint16
	command := &cobra.Command{
		Use:   "ui",
		Short: "Serve live pages of the Sun, the forecasts and the models to a browser on this machine",
		Long: "Serve live pages of the Sun, the forecasts and the models to a browser on this machine.\n\n" +
			"It listens on loopback and reads with your own credentials. The address that it prints holds a secret; keep it to yourself.\n" +
			"The address stays the same across restarts, so that an open page recovers.",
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

// viewed is a cluster as package serve reads it.
type viewed struct{ reached *cluster }

func (v viewed) List(ctx context.Context, kind string) ([]v1alpha1.Object, error) {
	return v.reached.list(ctx, kind)
}

func (v viewed) Get(ctx context.Context, kind, namespace, name string) (v1alpha1.Object, error) {
	object := v1alpha1.New(kind)
	return object, v.reached.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object)
}

func (v viewed) Card(ctx context.Context, artifact v1alpha1.Artifact) (*registry.Card, error) {
	return v.reached.card(ctx, artifact)
}

func (v viewed) Book(ctx context.Context, forecast *v1alpha1.FlareForecast, period solar.Period) (export.Book, error) {
	return v.reached.outline(ctx, forecast, period)
}

func (v viewed) Ledger(ctx context.Context, forecast *v1alpha1.FlareForecast, period solar.Period) export.Parts {
	return func(yield func(export.Book, error) bool) {
		err := v.reached.follow(ctx, forecast.Status.LedgerURL, periodQuery(period), func(body io.Reader) error {
			export.Receive(body)(yield)
			return nil
		})
		if err != nil {
			yield(export.Book{}, err)
		}
	}
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/serve"
	"github.com/flare-operator/flare-operator/internal/cli/serve/api"
	"github.com/flare-operator/flare-operator/internal/cli/serve/mirror"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
)

func serveCommand() *cobra.Command {
	var flags serverFlags
	var options serve.Options
	var tokenFile string
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve the pages, a JSON API and HAPI to people who have no kubeconfig",
		Long: "Serve the pages, a JSON API and HAPI to people who have no kubeconfig.\n\n" +
			"It only reads, with your own credentials. The pages are at /, JSON at /api/v1/forecasts/NAMESPACE/NAME, and HAPI at /hapi.\n" +
			"It speaks plain HTTP, so put TLS in front of it before a token crosses a network.",
		Example: `  flare serve
  flare serve --listen :8080 --token-file token -n operations -n research`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if !(options.Rates.Answers > 0 && options.Rates.Costly > 0) {
				return errors.New("--max-rate and --max-page-rate must be above 0")
			}
			// An unset shell variable must not turn the token off.
			if command.Flags().Changed("token-file") {
				if options.Token, err = serve.ReadToken(tokenFile); err != nil {
					return fmt.Errorf("--token-file: %w", err)
				}
			}
			server, err := flags.listen(command, options)
			if err != nil {
				return err
			}
			fmt.Fprintln(command.ErrOrStderr(), "Serving the pages, /api/v1/forecasts and /hapi at:")
			fmt.Fprintln(command.OutOrStdout(), server.URL)
			return server.Serve(command.Context())
		},
	}
	flags.add(command)
	command.Flags().StringVar(&options.Address, "listen", "127.0.0.1:8080", "the address; any but a loopback one needs --token-file or --public")
	command.Flags().StringVar(&tokenFile, "token-file", "", "a file with the token that clients must send, as a bearer token or as a password")
	command.Flags().BoolVar(&options.Public, "public", false, "let anyone read, without a token")
	command.Flags().Float64Var(&options.Rates.Answers, "max-rate", serve.DefaultRates.Answers, "requests a second, from each address, for one forecast's answer or risk")
	command.Flags().Float64Var(&options.Rates.Costly, "max-page-rate", serve.DefaultRates.Costly, "requests a second, from each address, for pages, lists, history and HAPI")
	command.MarkFlagsMutuallyExclusive("token-file", "public")
	return command
}

// serverFlags say what `flare ui` and `flare serve` show.
type serverFlags struct {
	cluster    clusterFlags
	namespaces []string
	clock      operator.Options
}

func (f *serverFlags) add(command *cobra.Command) {
	f.cluster.addCredentials(command)
	f.cluster.addAllNamespaces(command)
	command.Flags().StringSliceVarP(&f.namespaces, "namespace", "n", nil, "a namespace to show; may be repeated (default: the context's)")
	command.Flags().StringVar(&f.clock.At, "at", "", "judge as of this past time, for replays")
	command.MarkFlagsMutuallyExclusive("namespace", "all-namespaces")
}

// listen adds the pages and the API to the options.
func (f *serverFlags) listen(command *cobra.Command, options serve.Options) (*serve.Server, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	for _, namespace := range f.namespaces {
		if problems := validation.IsDNS1123Label(namespace); len(problems) > 0 {
			return nil, fmt.Errorf("--namespace: %q is not a namespace: %s", namespace, strings.Join(problems, "; "))
		}
	}
	now, clockErr := f.clock.Clock()
	reached, clusterErr := f.cluster.connect()
	if err := errors.Join(clockErr, clusterErr); err != nil {
		return nil, err
	}
	if len(f.namespaces) == 0 && !f.cluster.allNamespaces {
		f.namespaces = []string{reached.namespace}
	}
	source := mirrored{viewed{reached}, mirror.New(command.Context(), reached, f.namespaces)}
	seldom := &rate.Sometimes{Interval: 10 * time.Second}
	options.Pages, options.API = serve.New(source, now), api.New(source, now, func(err error) {
		seldom.Do(func() { fmt.Fprintln(command.ErrOrStderr(), "Cannot answer:", printable(serve.Explain(err))) })
	})
	return serve.Listen(options)
}

// mirrored reads objects from a mirror, and only their artifacts from the cluster.
type mirrored struct {
	viewed
	objects *mirror.Mirror
}

func (m mirrored) List(ctx context.Context, kind string) ([]v1alpha1.Object, error) {
	return m.objects.List(ctx, kind)
}

func (m mirrored) Get(ctx context.Context, kind, namespace, name string) (v1alpha1.Object, error) {
	return m.objects.Get(ctx, kind, namespace, name)
}

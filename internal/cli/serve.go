package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/flare-operator/flare-operator/internal/cli/serve"
	"github.com/flare-operator/flare-operator/internal/cli/serve/api"
	"github.com/flare-operator/flare-operator/internal/cli/serve/mirror"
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
			_, err = flags.connect(command, &options)
			if err := cmp.Or(options.Check(), err); err != nil {
				return err
			}
			server, err := serve.Listen(options)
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
}

func (f *serverFlags) add(command *cobra.Command) {
	f.cluster.addCredentials(command)
	f.cluster.addAllNamespaces(command)
	command.Flags().StringSliceVarP(&f.namespaces, "namespace", "n", nil, "a namespace to show; may be repeated (default: the context's)")
	f.cluster.addAt(command)
	command.MarkFlagsMutuallyExclusive("namespace", "all-namespaces")
}

// connect gives the options their pages and their API.
func (f *serverFlags) connect(command *cobra.Command, options *serve.Options) (*cluster, error) {
	for _, namespace := range f.namespaces {
		if problems := validation.IsDNS1123Label(namespace); len(problems) > 0 {
			return nil, fmt.Errorf("--namespace: %q is not a namespace: %s", namespace, strings.Join(problems, "; "))
		}
	}
	reached, err := f.cluster.connect()
	if err != nil {
		return nil, err
	}
	namespaces := f.namespaces
	if len(namespaces) == 0 {
		namespaces = []string{reached.namespace}
	}
	reached.mirror = mirror.New(command.Context(), reached.client, namespaces)
	seldom := &rate.Sometimes{Interval: 10 * time.Second}
	options.Pages, options.API = serve.New(reached, reached.now), api.New(reached, reached.now, func(err error) {
		seldom.Do(func() { fmt.Fprintln(command.ErrOrStderr(), "Cannot answer:", printable(serve.Explain(err))) })
	})
	return reached, nil
}

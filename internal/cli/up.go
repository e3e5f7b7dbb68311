package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/internal/cli/embedded"
)

func upCommand() *cobra.Command {
	var options embedded.Options
	command := &cobra.Command{
		Use:   "up",
		Short: "Stay running as a one-machine installation that kubectl can use",
		Long: "Stay running as a one-machine installation that kubectl can use.\n\n" +
			"Objects, models, issued forecasts, the port and the credentials are kept in the state directory across restarts. It listens on loopback only.",
		Example: `  flare up --data-dir data --state-dir flare-state &
  export KUBECONFIG=flare-state/kubeconfig
  kubectl apply -f operational.yaml
  flare show`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return up(command, options) },
	}
	options.AddFlags(command.Flags())
	options.AddRetentionFlags(command.Flags())
	options.AddReceiversFlag(command.Flags())
	command.Flags().StringVar(&options.MetricsAddress, "metrics-bind-address", "", "serve /metrics over plain HTTP at this address, such as 127.0.0.1:8080")
	command.Flags().StringVar(&options.StateDir, "state-dir", "flare-state", "directory for the objects, the store and the kubeconfig")
	command.Flags().StringVar(&options.Store, "store", "", "directory or blob URL for artifacts (default: store in the state directory)")
	command.Flags().StringVar(&options.At, "at", "", "start the clock at this past time")
	return command
}

func up(command *cobra.Command, options embedded.Options) (err error) {
	if options.Now, err = options.Clock(); err != nil {
		return err
	}
	if err := os.MkdirAll(options.StateDir, 0o700); err != nil {
		return fmt.Errorf("--state-dir: %w", err)
	}
	lock := flock.New(filepath.Join(options.StateDir, "lock"))
	if locked, err := lock.TryLock(); !locked {
		return errors.Join(fmt.Errorf("cannot lock %s; is another `flare up` using it?", options.StateDir), err)
	}
	defer lock.Close()
	if options.Store == "" {
		options.Store = filepath.Join(options.StateDir, "store")
	}
	options.Notify = newProgress(command.ErrOrStderr()).notify

	// Scripts take the file as the sign that it is ready.
	kubeconfig := filepath.Join(options.StateDir, "kubeconfig")
	if err := os.RemoveAll(kubeconfig); err != nil {
		return err
	}
	installation, err := embedded.Start(command.Context(), options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(kubeconfig), installation.Close()) }()
	if err := installation.Server.WriteKubeconfig(kubeconfig); err != nil {
		return err
	}
	fmt.Fprintf(command.ErrOrStderr(), "Ready. Point kubectl and flare at it with KUBECONFIG=%s\n", kubeconfig)
	<-installation.Stopped()
	return nil
}

package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/config"
	"github.com/flare-operator/flare-operator/internal/cli/embedded"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
)

// The demo's Sun runs a little past its forecast, as an archive would.
var (
	demoPeriod = solar.Period{Start: time.Date(2023, 1, 1, 0, 0, 0, 0, time.UTC), End: time.Date(2026, 1, 8, 0, 0, 0, 0, time.UTC)}
	demoTime   = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
)

func demoCommand() *cobra.Command {
	options := run{Options: operator.Options{At: demoTime.Format(time.RFC3339)}}
	command := &cobra.Command{
		Use:   "demo",
		Short: "Build a dataset, train a model and issue a forecast on a simulated Sun, offline",
		Example: `  flare demo
  flare demo --keep demo --report demo.html`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return options.demo(command) },
	}
	command.Flags().StringVar(&options.DataDir, "keep", "", "leave the simulated files and their manifests in this new directory")
	options.addOutputFlags(command)
	return command
}

func (r *run) demo(command *cobra.Command) error {
	var err error
	if r.DataDir != "" {
		err = os.Mkdir(r.DataDir, 0o750) // refuses to overwrite anyone's files
	} else if r.DataDir, err = os.MkdirTemp("", "flare-demo"); err == nil {
		defer os.RemoveAll(r.DataDir)
	}
	if err != nil {
		return err
	}
	const name = "simulated.yaml"
	manifests, err := embedded.ReadManifests(name, bytes.NewReader(config.Demo))
	if err := errors.Join(err,
		simulate.New(0, demoPeriod).WriteFiles(r.DataDir),
		os.WriteFile(filepath.Join(r.DataDir, name), config.Demo, 0o600),
	); err != nil {
		return err
	}
	fmt.Fprintf(command.ErrOrStderr(), "Running on three years of a SIMULATED Sun, at %s. Nothing below is about the real one.\n", r.At)
	return r.apply(command, manifests, r.print)
}

// Package cli is the flare command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/flare-operator/flare-operator/internal/kube/operator"
)

// exitError ends the program with a status other than 1.
type exitError struct {
	error
	status int
}

// Main runs the command line and returns its exit status.
func Main() int {
	collectGarbageAt(50) // the heap is mostly tables of numbers, which cost little to collect
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once

	err := root().ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "flare:", printable(err.Error()))
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.status
	}
	return 1
}

// collectGarbageAt leaves a user's own GOGC alone.
func collectGarbageAt(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

func root() *cobra.Command {
	var verbose bool
	command := &cobra.Command{
		Use:   "flare",
		Short: "Forecast solar flares, on this machine or in a cluster",
		Long: "Forecast solar flares, on this machine or in a cluster.\n\n" +
			"The local commands start a Kubernetes API server in this process and run the same controllers as the operator.",
		Version:       operator.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRun: func(*cobra.Command, []string) {
			logger := logr.Discard()
			if verbose {
				logger = funcr.New(func(prefix, line string) { fmt.Fprintln(os.Stderr, prefix, line) }, funcr.Options{LogTimestamp: true})
			}
			ctrl.SetLogger(logger)
			klog.SetLogger(logger)
		},
	}
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl-") {
		command.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl flare"}
	}
	command.PersistentFlags().BoolVar(&verbose, "debug", false, "log what the controllers and the local API server do")
	addGroup(command, "On this machine:", nowCommand(), demoCommand(), runCommand(), upCommand(), backtestCommand(), compareCommand(), inspectCommand())
	addGroup(command, "Against a cluster, or a running `flare up`:", showCommand(), gateCommand(), planCommand(), explainCommand(), triggerCommand(), uiCommand(), serveCommand(), reportCommand(), exportCommand())
	return command
}

func addGroup(parent *cobra.Command, title string, commands ...*cobra.Command) {
	parent.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		parent.AddCommand(command)
	}
}

package operator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/flare-operator/flare-operator/internal/kube/batch"
	"github.com/flare-operator/flare-operator/internal/kube/resolve"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// WorkCommand is the first argument of the operator's program in a Job's Pod.
const WorkCommand = "work"

// workerArgs give a worker the same store, files, services and clock.
func (o *Options) workerArgs(relayURL string) []string {
	args := []string{
		WorkCommand, "--store=" + o.Store, "--data-dir=" + o.DataDir, "--at=" + o.At, "--relay-url=" + relayURL,
		"--jsoc-url=" + o.URLs.JSOC, "--hek-url=" + o.URLs.HEK, "--swpc-url=" + o.URLs.SWPC,
		"--ncei-url=" + o.URLs.NCEI, "--ncei-legacy-url=" + o.URLs.NCEILegacy, "--ncei-regions-url=" + o.URLs.NCEIRegions,
	}
	for _, host := range o.AllowedHosts {
		args = append(args, "--allow-host="+host)
	}
	return args
}

// Work is the program in a Job's Pod. It takes the arguments after WorkCommand, and returns the exit code.
func Work(ctx context.Context, args []string) int {
	err := work(ctx, args)
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "operator work:", err)
	if invalid.Is(err) {
		return batch.ExitInvalid
	}
	return 1
}

func work(ctx context.Context, args []string) error {
	var options Options
	var worker batch.Worker
	flags := pflag.NewFlagSet(WorkCommand, pflag.ExitOnError)
	options.AddFlags(flags)
	flags.StringVar(&options.Store, "store", "", "the operator's store")
	flags.StringVar(&options.At, "at", "", "start the clock at this past time")
	flags.StringVar(&worker.Run, "run", "", "folder of the work in the store")
	flags.StringVar(&worker.Job, "job", "", "name of the Job")
	namespace := flags.String("namespace", "", "namespace of the object")
	relayURL := flags.String("relay-url", "", "where the operator takes requests for the solar services")
	_ = flags.Parse(args) // it exits on an error
	now, err := options.Clock()
	if err != nil {
		return err
	}
	worker.Shard, err = strconv.Atoi(os.Getenv("JOB_COMPLETION_INDEX"))
	if err != nil || *relayURL == "" {
		return errors.New("this command is for the Jobs that the operator makes; set spec.job on a FlareDataset or a FlareModel")
	}
	kept, err := store.Open(ctx, options.Store)
	if err != nil {
		return err
	}
	defer kept.Close()
	worker.Space = kept.Namespace(*namespace)
	worker.Sources = func(token string) (*resolve.Resolver, error) {
		return options.Resolver(upstream.Options{Now: now, Cache: store.Cache{Space: kept.Shared()}, Relay: upstream.Relay{URL: *relayURL, Token: token}})
	}
	return worker.Work(ctx)
}

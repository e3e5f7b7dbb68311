package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/embedded"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
)

// run applies manifests to a throw-away installation.
type run struct {
	operator.Options
	files  []string
	output outputFormat
	report string
	// quiet is a kind whose events are not shown.
	quiet string
}

func runCommand() *cobra.Command {
	var options run
	var checkServices bool
	command := &cobra.Command{
		Use:   "run -f FILE...",
		Short: "Apply manifests locally, wait until they settle, and print them",
		Long: "Apply manifests locally, wait until they settle, and print them.\n\n" +
			"The exit status is 0 only if every object is Ready and every forecast could be issued. Progress goes to standard error.",
		Example: `  # Train on files, and forecast for a time in the past
  flare run -f operational.yaml --data-dir data --at 2015-03-11T00:00:00Z

  # Keep downloads and models for the next run, and write a report
  flare run -f live.yaml --store flare-store --report report.html

  # Ask each public service one tiny question
  flare run --check-services`,
		RunE: func(command *cobra.Command, more []string) error {
			if checkServices {
				return options.checkServices(command)
			}
			manifests, err := options.manifests(command, more)
			if err != nil {
				return err
			}
			return options.apply(command, manifests, options.print)
		},
	}
	options.addFlags(command)
	command.Flags().StringVar(&options.At, "at", "", "the time of the forecasts, such as 2015-03-11T00:00:00Z (default: now)")
	options.addOutputFlags(command)
	command.Flags().BoolVar(&checkServices, "check-services", false, "instead, make one tiny request to each service and say what it gave")
	command.MarkFlagsMutuallyExclusive("filename", "check-services")
	return command
}

func (r *run) addFlags(command *cobra.Command) {
	r.AddFlags(command.Flags())
	command.Flags().StringArrayVarP(&r.files, "filename", "f", nil, "a manifest, a directory of them, or - for standard input")
	command.Flags().StringVar(&r.Store, "store", "", "directory or blob URL that keeps downloads, models and forecasts (default: nothing is kept)")
}

func (r *run) addOutputFlags(command *cobra.Command) {
	r.output.addFlag(command)
	command.Flags().StringVar(&r.report, "report", "", "also write an HTML report to this file")
}

// manifests reads -f, and the further files that a shell's glob puts after it.
func (r *run) manifests(command *cobra.Command, more []string) ([]embedded.Manifest, error) {
	var manifests []embedded.Manifest
	for _, path := range slices.Concat(r.files, more) {
		read, err := readManifests(command, path)
		if err != nil {
			return nil, err
		}
		manifests = append(manifests, read...)
	}
	if len(manifests) == 0 {
		return nil, errors.New("there is nothing to run; give manifests with -f")
	}
	return manifests, nil
}

func readManifests(command *cobra.Command, path string) ([]embedded.Manifest, error) {
	if path == "-" {
		return embedded.ReadManifests("standard input", command.InOrStdin())
	}
	paths := []string{path}
	if entries, err := os.ReadDir(path); err == nil {
		paths = nil
		for _, entry := range entries {
			if slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(entry.Name())) && entry.Name() != "kustomization.yaml" {
				paths = append(paths, filepath.Join(path, entry.Name()))
			}
		}
	}
	var manifests []embedded.Manifest
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		read, err := embedded.ReadManifests(path, bytes.NewReader(text))
		if err != nil {
			return nil, err
		}
		manifests = append(manifests, read...)
	}
	return manifests, nil
}

// useSettled is what a command does with settled objects, while their installation still runs.
type useSettled func(*cobra.Command, *embedded.Installation, []v1alpha1.Object) error

func (r *run) apply(command *cobra.Command, manifests []embedded.Manifest, use useSettled) (err error) {
	options := embedded.Options{Options: r.Options, Now: time.Now}
	at, err := r.Start()
	if err != nil {
		return err
	}
	if !at.IsZero() {
		options.Now = func() time.Time { return at }
	}
	if options.Store == "" {
		if options.Store, err = os.MkdirTemp("", "flare-store"); err != nil {
			return err
		}
		defer os.RemoveAll(options.Store)
	}
	progress := newProgress(command.ErrOrStderr())
	defer progress.clear()
	options.Notify = func(object v1alpha1.Object, event reconcile.Event) {
		if v1alpha1.KindOf(object) != r.quiet {
			progress.notify(object, event)
		}
	}

	installation, err := embedded.Start(command.Context(), options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, installation.Close()) }()
	if err := checkOutput(r.report); err != nil {
		return fmt.Errorf("--report: %w", err)
	}
	objects, err := installation.Settle(command.Context(), manifests, progress.observe)
	if err != nil {
		return err
	}
	progress.clear()
	return use(command, installation, objects)
}

func (r *run) print(command *cobra.Command, installation *embedded.Installation, objects []v1alpha1.Object) error {
	reached, err := connect(installation.Server.Config)
	if err != nil {
		return err
	}
	reached.now, _ = r.Clock() // apply has checked --at
	err = r.output.print(command, reached, objects)
	if err == nil && r.report != "" {
		err = writeReport(command, reached, objects, r.report)
	}
	return errors.Join(problems(objects), err)
}

func problems(objects []v1alpha1.Object) error {
	var all []error
	for _, object := range objects {
		all = append(all, embedded.Problem(object))
	}
	return errors.Join(all...)
}

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
)

type exporter struct {
	cluster             clusterFlags
	period              periodFlags
	store, path, format string
	figures             string
}

func exportCommand() *cobra.Command {
	var options exporter
	command := &cobra.Command{
		Use:   "export KIND/NAME",
		Short: "Write out a forecast's ledger, a model's serving revision, or a dataset's rows",
		Example: `  flare export forecast/hourly --from 2027-01-01 -o forecasts.parquet
  flare export model/m-class -o m-class.json
  flare export model/study --figures figures
  flare export dataset/cycle24 -o rows.parquet

  # A ledger outlives its object, and needs no cluster
  flare export forecast/hourly --store flare-store --format xml`,
		Args: cobra.ExactArgs(1),
		RunE: options.run,
	}
	options.cluster.add(command)
	flags := command.Flags()
	flags.StringVarP(&options.path, "output", "o", "-", "the file to write, or - for standard output")
	flags.StringVar(&options.format, "format", "", "for a ledger: csv, json, parquet or xml (default: by the file's ending, or csv)")
	flags.StringVar(&options.period.from, "from", "", "for a ledger: the first time to include")
	flags.StringVar(&options.period.to, "to", "", "for a ledger: the time before which to stop")
	flags.StringVar(&options.store, "store", "", "read a ledger or a model from this store instead of a cluster")
	flags.StringVar(&options.figures, "figures", "", "for a model: instead write each figure of its page as SVG, with its numbers as CSV, into this folder")
	command.MarkFlagsMutuallyExclusive("figures", "output")
	return command
}

func (e *exporter) run(command *cobra.Command, names []string) error {
	kind, name, err := parseName(v1alpha1.KindForecast, names[0])
	if err != nil {
		return err
	}
	if kind != v1alpha1.KindForecast && e.format+e.period.from+e.period.to != "" {
		return errors.New("--format, --from and --to apply only to a forecast's ledger")
	}
	if e.figures != "" && kind != v1alpha1.KindModel {
		return errors.New("--figures applies only to a model; name one as model/NAME")
	}
	if e.figures != "" {
		return e.writeFigures(command, name)
	}
	if e.path == "-" && (kind != v1alpha1.KindForecast || strings.EqualFold(e.format, string(export.Parquet))) && term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("this is not for a terminal; name a file with -o")
	}
	if kind == v1alpha1.KindDataset && strings.EqualFold(filepath.Ext(e.path), ".csv") {
		return errors.New("a dataset is exported as Parquet; give the file that ending")
	}
	if kind == v1alpha1.KindDataset && e.store != "" {
		return errors.New("a store does not keep datasets by name; leave --store out to ask the cluster, or `flare up`, that has the FlareDataset")
	}
	if kind == v1alpha1.KindForecast {
		return e.ledger(command, name)
	}
	var digest string
	err = streamOutput(command, e.path, func(w io.Writer) (err error) {
		digest, err = e.artifact(command.Context(), w, kind, name)
		return err
	})
	if err == nil && kind == v1alpha1.KindModel {
		fmt.Fprintf(command.ErrOrStderr(), "To import it, put it in a data directory and give a FlareModel\n  pretrained: {file: %s, digest: %q}\n",
			filepath.Base(e.path), digest)
	}
	return err
}

func (e *exporter) namespace() string { return cmp.Or(e.cluster.namespace, "default") }

// inStore runs read on the namespace's part of --store.
func (e *exporter) inStore(ctx context.Context, read func(store.Space) error) error {
	kept, err := store.OpenToRead(ctx, e.store)
	if err != nil {
		return fmt.Errorf("--store: %w", err)
	}
	return errors.Join(read(kept.Namespace(e.namespace())), kept.Close())
}

func (e *exporter) artifact(ctx context.Context, w io.Writer, kind, name string) (digest string, err error) {
	if e.store != "" {
		err = e.withServing(ctx, name, func(space store.Space, serving registry.Promotion) error {
			digest = string(serving.Model.Digest)
			return space.Copy(ctx, w, store.Models, serving.Model.Digest)
		})
		return digest, err
	}
	reached, objects, err := e.cluster.find(ctx, kind, name)
	if err != nil {
		return "", err
	}
	if rows, ok := objects[0].(*v1alpha1.FlareDataset); ok && rows.Status.Artifact != nil {
		return rows.Status.Artifact.Digest, reached.download(ctx, w, *rows.Status.Artifact)
	}
	if trained, ok := objects[0].(*v1alpha1.FlareModel); ok && trained.Status.Serving != nil {
		return trained.Status.Serving.Digest, reached.download(ctx, w, trained.Status.Serving.Artifact)
	}
	return "", fmt.Errorf("%s has nothing to export: %s", shortName(objects[0]), v1alpha1.Condition(objects[0], v1alpha1.ConditionReady).Message)
}

func (e *exporter) ledger(command *cobra.Command, name string) error {
	format, err := export.ParseFormat(cmp.Or(e.format, strings.TrimPrefix(filepath.Ext(e.path), "."), string(export.CSV)))
	if err != nil {
		return fmt.Errorf("--format: %w", err)
	}
	var seen tally
	err = e.withParts(command.Context(), name, func(parts export.Parts) error {
		return streamOutput(command, e.path, func(w io.Writer) error { return export.Write(w, format, seen.count(name, parts)) })
	})
	if err != nil || len(seen.damaged) == 0 {
		return err
	}
	return fmt.Errorf("%d damaged records are left out, such as %s; restore them from a backup", len(seen.damaged), seen.damaged[0])
}

// tally is what an export has met.
type tally struct {
	forecasts int
	damaged   []string
}

// count passes parts on, and fails at their end if they held nothing.
func (t *tally) count(name string, parts export.Parts) export.Parts {
	return func(yield func(export.Book, error) bool) {
		for part, err := range parts {
			t.forecasts, t.damaged = t.forecasts+len(part.Entries), append(t.damaged, part.Damaged...)
			if !yield(part, err) || err != nil {
				return
			}
		}
		if t.forecasts+len(t.damaged) == 0 {
			yield(export.Book{}, fmt.Errorf("the ledger of %s has no forecast in that period", name))
		}
	}
}

// withParts lets use read the period of a ledger.
func (e *exporter) withParts(ctx context.Context, name string, use func(export.Parts) error) error {
	period, err := e.period.period()
	if err != nil {
		return err
	}
	stored := func(from ledger.Ledger) export.Parts { return export.Stream(ctx, e.namespace(), from, period) }
	return e.withLedger(ctx, name, periodQuery(period), stored, use)
}

// withLedger lets use read what the cluster gives for a query or, with --store, what stored gives.
func (e *exporter) withLedger(ctx context.Context, name string, query url.Values, stored func(ledger.Ledger) export.Parts, use func(export.Parts) error) error {
	if e.store != "" {
		return e.inStore(ctx, func(space store.Space) error {
			names, err := ledger.Names(ctx, space)
			if err != nil || !slices.Contains(names, name) {
				return cmp.Or(err, fmt.Errorf("the store has no ledger named %s in the namespace %s, which has %.200s; check the name and -n",
					name, e.namespace(), cmp.Or(strings.Join(names, ", "), "none")))
			}
			return use(stored(ledger.Ledger{Space: space, Name: name}))
		})
	}
	reached, objects, err := e.cluster.find(ctx, v1alpha1.KindForecast, name)
	if err != nil {
		return err
	}
	return reached.follow(ctx, objects[0].(*v1alpha1.FlareForecast).Status.LedgerURL, query, func(body io.Reader) error {
		return use(export.Receive(body))
	})
}

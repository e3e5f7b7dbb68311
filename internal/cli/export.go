package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
}

func exportCommand() *cobra.Command {
	var options exporter
	command := &cobra.Command{
		Use:   "export KIND/NAME",
		Short: "Write out a forecast's ledger, a model's serving revision, or a dataset's rows",
		Example: `  flare export forecast/hourly --from 2027-01-01 -o forecasts.parquet
  flare export model/m-class -o m-class.json
  flare export dataset/cycle24 -o rows.parquet

  # A ledger outlives its object, and needs no cluster
  flare export forecast/hourly --store flare-store --format xml`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: options.cluster.completeNames(v1alpha1.KindForecast),
		RunE:              options.run,
	}
	options.cluster.add(command)
	flags := command.Flags()
	flags.StringVarP(&options.path, "output", "o", "-", "the file to write, or - for standard output")
	flags.StringVar(&options.format, "format", "", "for a ledger: csv, parquet or xml (default: by the file's ending, or csv)")
	flags.StringVar(&options.period.from, "from", "", "for a ledger: the first time to include")
	flags.StringVar(&options.period.to, "to", "", "for a ledger: the time before which to stop")
	flags.StringVar(&options.store, "store", "", "read a ledger or a model from this store instead of a cluster")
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
	if e.path == "-" && (kind != v1alpha1.KindForecast || strings.EqualFold(e.format, string(export.Parquet))) && term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("this is not for a terminal; name a file with -o")
	}
	if kind == v1alpha1.KindDataset && strings.EqualFold(filepath.Ext(e.path), ".csv") {
		return errors.New("a dataset is exported as Parquet; give the file that ending")
	}
	if kind == v1alpha1.KindForecast {
		return e.ledger(command, name)
	}
	data, err := e.artifact(command.Context(), kind, name)
	if err == nil {
		err = writeOutput(command, e.path, data)
	}
	if err == nil && kind == v1alpha1.KindModel {
		fmt.Fprintf(command.ErrOrStderr(), "To import it, put it in a data directory and give a FlareModel\n  pretrained: {file: %s, digest: %q}\n",
			filepath.Base(e.path), store.DigestOf(data))
	}
	return err
}

func (e *exporter) get(ctx context.Context, kind, name string) (*cluster, v1alpha1.Object, error) {
	reached, err := e.cluster.connect()
	if err != nil {
		return nil, nil, err
	}
	objects, err := reached.find(ctx, kind, []string{name})
	if err != nil {
		return nil, nil, err
	}
	return reached, objects[0], nil
}

// inStore runs read on the namespace's part of --store.
func (e *exporter) inStore(ctx context.Context, read func(store.Space) error) error {
	if _, err := os.Stat(e.store); err != nil && !strings.Contains(e.store, "://") {
		return fmt.Errorf("--store: %w", err) // opening it would create it
	}
	kept, err := store.Open(ctx, e.store)
	if err != nil {
		return err
	}
	return errors.Join(read(kept.Namespace(cmp.Or(e.cluster.namespace, "default"))), kept.Close())
}

func (e *exporter) artifact(ctx context.Context, kind, name string) (data []byte, err error) {
	if e.store != "" {
		err = e.inStore(ctx, func(space store.Space) error {
			newest, err := registry.Promotions{Space: space, Name: name}.Latest(ctx, 1)
			if err != nil || kind != v1alpha1.KindModel || len(newest) == 0 {
				return cmp.Or(err, fmt.Errorf("the store has no promoted model named %s", name))
			}
			data, err = space.Get(ctx, store.Models, newest[0].Model.Digest)
			return err
		})
		return data, err
	}
	reached, object, err := e.get(ctx, kind, name)
	if err != nil {
		return nil, err
	}
	if rows, ok := object.(*v1alpha1.FlareDataset); ok && rows.Status.Artifact != nil {
		return reached.download(ctx, *rows.Status.Artifact)
	}
	if trained, ok := object.(*v1alpha1.FlareModel); ok && trained.Status.Serving != nil {
		return reached.download(ctx, trained.Status.Serving.Artifact)
	}
	return nil, fmt.Errorf("%s has nothing to export: %s", shortName(object), v1alpha1.Condition(object, v1alpha1.ConditionReady).Message)
}

func (e *exporter) ledger(command *cobra.Command, name string) error {
	format, err := export.ParseFormat(cmp.Or(e.format, strings.TrimPrefix(filepath.Ext(e.path), "."), string(export.CSV)))
	if err != nil {
		return fmt.Errorf("--format: %w", err)
	}
	book, err := e.book(command.Context(), name)
	if err != nil {
		return err
	}
	if len(book.Entries)+len(book.Damaged) == 0 {
		return fmt.Errorf("the ledger of %s has no forecast in that period", name)
	}
	var written bytes.Buffer
	if err := book.Write(&written, format); err != nil {
		return err
	}
	if err := writeOutput(command, e.path, written.Bytes()); err != nil || len(book.Damaged) == 0 {
		return err
	}
	return fmt.Errorf("%d damaged records are left out, such as %s; restore them from a backup", len(book.Damaged), book.Damaged[0])
}

func (e *exporter) book(ctx context.Context, name string) (book export.Book, err error) {
	period, err := e.period.period()
	if err != nil {
		return book, err
	}
	if e.store != "" {
		err = e.inStore(ctx, func(space store.Space) (err error) {
			book, err = export.Read(ctx, ledger.Ledger{Space: space, Name: name}, period)
			return err
		})
		book.Namespace = cmp.Or(e.cluster.namespace, "default")
		return book, err
	}
	reached, object, err := e.get(ctx, v1alpha1.KindForecast, name)
	if err != nil {
		return book, err
	}
	return reached.book(ctx, object.(*v1alpha1.FlareForecast), period)
}

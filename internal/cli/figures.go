package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/report"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
)

// writeFigures saves the figures of a model's page, and their numbers, in the folder that --figures names.
func (e *exporter) writeFigures(command *cobra.Command, name string) error {
	card, err := e.card(command.Context(), name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(e.figures, 0o777); err != nil {
		return fmt.Errorf("--figures: %w", err)
	}
	for _, file := range (report.Model{Card: card}).Files() {
		if err := writeOutput(command, filepath.Join(e.figures, file.Name), file.Data); err != nil {
			return err
		}
	}
	fmt.Fprintln(command.ErrOrStderr(), "They show revision", card.Digest.Short())
	return nil
}

// card describes the latest revision or, from a store, which knows no other by name, the serving one.
func (e *exporter) card(ctx context.Context, name string) (card *registry.Card, err error) {
	if e.store != "" {
		err = e.withServing(ctx, name, func(space store.Space, serving registry.Promotion) error {
			card, err = store.Load(ctx, space, store.Reports, serving.Report.Digest, registry.DecodeCard)
			return err
		})
		return card, err
	}
	reached, objects, err := e.cluster.find(ctx, v1alpha1.KindModel, name)
	if err != nil {
		return nil, err
	}
	if latest := objects[0].(*v1alpha1.FlareModel).Status.Report; latest != nil {
		return reached.Card(ctx, *latest)
	}
	return nil, fmt.Errorf("%s has no revision yet: %s", shortName(objects[0]), v1alpha1.Condition(objects[0], v1alpha1.ConditionReady).Message)
}

// withServing lets use read a model's newest promotion in --store.
func (e *exporter) withServing(ctx context.Context, name string, use func(store.Space, registry.Promotion) error) error {
	return e.inStore(ctx, func(space store.Space) error {
		newest, err := registry.Promotions{Space: space, Name: name}.Latest(ctx, 1)
		if err != nil || len(newest) == 0 {
			return cmp.Or(err, fmt.Errorf("the store has no promoted model named %s in the namespace %s", name, e.namespace()))
		}
		return use(space, newest[0])
	})
}

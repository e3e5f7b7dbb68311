package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/report"
	"github.com/flare-operator/flare-operator/internal/cli/serve"
)

func reportCommand() *cobra.Command {
	var flags clusterFlags
	var path string
	command := &cobra.Command{
		Use:   "report [NAME | KIND/NAME]...",
		Short: "Write the pages of forecasts and models as one self-contained HTML file",
		Long: "Write the pages of forecasts and models as one self-contained HTML file.\n\n" +
			"With no names, it covers the namespace. A NAME is every object of that name, and a forecast brings its model.",
		Example: `  flare report
  flare report hourly -o hourly.html
  flare report model/study -o study.html`,
		RunE: func(command *cobra.Command, names []string) error {
			reached, err := flags.connect()
			if err := cmp.Or(checkOutput(path), err); err != nil {
				return err
			}
			objects, err := findAnyKind(command.Context(), reached, names)
			if err != nil {
				return err
			}
			return writeReport(command, reached, objects, path)
		},
	}
	flags.add(command)
	flags.addAllNamespaces(command)
	command.Flags().StringVarP(&path, "output", "o", "report.html", "the file to write, or - for standard output")
	flags.addAt(command)
	command.ValidArgsFunction = flags.completeNames(v1alpha1.KindForecast, v1alpha1.KindModel)
	return command
}

// findAnyKind returns, once each, the objects that the names stand for, or else all that there are.
func findAnyKind(ctx context.Context, reached *cluster, names []string) (objects []v1alpha1.Object, _ error) {
	wanted := slices.Collect(slices.Chunk(names, 1))
	if len(names) == 0 {
		wanted = [][]string{nil}
	}
	for _, name := range wanted {
		var found []v1alpha1.Object
		for _, kind := range v1alpha1.Kinds {
			some, err := reached.find(ctx, kind, name)
			if err != nil && !apierrors.IsNotFound(err) {
				return nil, err
			}
			found = append(found, some...)
		}
		switch {
		case len(found) == 0 && name == nil:
			return nil, errors.New("there is nothing to report on here; look in another namespace with -n or -A")
		case len(found) == 0:
			return nil, fmt.Errorf("%s was not found in the namespace %s", name[0], reached.namespace)
		}
		for _, object := range found {
			if !slices.ContainsFunc(objects, func(o v1alpha1.Object) bool { return o.GetUID() == object.GetUID() }) {
				objects = append(objects, object)
			}
		}
	}
	return objects, nil
}

// writeReport writes what it can, and then fails if any part is missing.
func writeReport(command *cobra.Command, reached *cluster, objects []v1alpha1.Object, path string) error {
	ctx := command.Context()
	page, lacking := serve.New(reached, reached.now).Report(ctx, objects)
	var html bytes.Buffer
	if err := errors.Join(ctx.Err(), report.Write(&html, page)); err != nil {
		return err
	}
	if err := writeOutput(command, path, html.Bytes()); err != nil || len(lacking) == 0 {
		return err
	}
	return fmt.Errorf("the report is incomplete: %s", strings.Join(lacking, "; "))
}

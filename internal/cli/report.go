package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/report"
)

func reportCommand() *cobra.Command {
	var flags clusterFlags
	var path string
	command := &cobra.Command{
		Use:   "report [MODEL]...",
		Short: "Write one self-contained HTML file with each model's skill, provenance and study",
		Example: `  flare report
  flare report study -o study.html`,
		ValidArgsFunction: flags.completeNames(v1alpha1.KindModel),
		RunE: func(command *cobra.Command, names []string) error {
			reached, err := flags.connect()
			if err != nil {
				return err
			}
			objects, err := reached.find(command.Context(), v1alpha1.KindModel, names)
			if err != nil {
				return err
			}
			return writeReport(command.Context(), command, reached, objects, path)
		},
	}
	flags.add(command)
	command.Flags().StringVarP(&path, "output", "o", "report.html", "the file to write, or - for standard output")
	return command
}

func writeReport(ctx context.Context, command *cobra.Command, reached *cluster, objects []v1alpha1.Object, path string) error {
	var page report.Page
	for _, object := range objects {
		trained, ok := object.(*v1alpha1.FlareModel)
		if !ok || trained.Status.Report == nil {
			continue
		}
		card, err := reached.card(ctx, *trained.Status.Report)
		if err != nil {
			return fmt.Errorf("%s: %w", shortName(object), err)
		}
		serving := trained.Status.Serving
		page.Models = append(page.Models, report.Model{
			Namespace: trained.Namespace, Name: trained.Name, Card: card, Serving: serving != nil && serving.Digest == string(card.Digest),
		})
	}
	if len(page.Models) == 0 {
		return errors.New("there is no trained FlareModel to report on")
	}
	var html bytes.Buffer
	if err := report.Write(&html, page); err != nil {
		return err
	}
	return writeOutput(command, path, html.Bytes())
}

// writeOutput writes a finished result to a file, or for "-" to standard output.
func writeOutput(command *cobra.Command, path string, data []byte) error {
	if path == "-" {
		_, err := command.OutOrStdout().Write(data)
		return err
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		return err
	}
	fmt.Fprintln(command.ErrOrStderr(), "Wrote", path)
	return nil
}

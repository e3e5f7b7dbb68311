package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/solar"
)

type planner struct {
	cluster      clusterFlags
	work, within duration
	class        string
	output       outputFormat
}

func planCommand() *cobra.Command {
	options := planner{within: duration(3 * 24 * time.Hour)}
	command := &cobra.Command{
		Use:   "plan FORECAST --for DURATION",
		Short: "Print the risk for each start of some planned work, and the lowest",
		Long: "Print the risk for each start of some planned work, and the lowest.\n\n" +
			"A plan is no all-clear: ask `flare gate` when the time comes.",
		Example: `  flare plan hourly --for 6h
  flare plan hourly --for 90m --class X1 --within 1d`,
		Args: cobra.ExactArgs(1),
		RunE: options.run,
	}
	options.cluster.add(command)
	flags := command.Flags()
	flags.Var(&options.work, "for", "how long the work will take, such as 90m or 1d (required)")
	flags.Var(&options.within, "within", "how soon it must be over")
	flags.StringVar(&options.class, "class", "", "the smallest class that matters, such as X1 or R3 (default: the forecast's)")
	options.cluster.addAt(command)
	flags.VarP(&options.output, "output", "o", "print the plan as json or yaml")
	_ = command.MarkFlagRequired("for") // defined just above
	return command
}

func (p *planner) run(command *cobra.Command, names []string) error {
	reached, err := p.cluster.connect()
	if err != nil {
		return err
	}
	objects, err := reached.forecasts(command.Context(), names)
	if err != nil {
		return err
	}
	made, err := p.plan(objects[0], reached.now())
	if err != nil {
		return err
	}
	return p.output.write(command, made, describePlan(made, objects[0]))
}

func (p *planner) plan(object *v1alpha1.FlareForecast, now time.Time) (*forecast.Plan, error) {
	question, err := allclear.Question{Now: now, Work: time.Duration(p.work)}.Narrow(p.class, "", "")
	if err != nil {
		return nil, fmt.Errorf("--%w", err)
	}
	if p.work > p.within {
		return nil, fmt.Errorf("work of %s cannot be over within %s; give a longer --within", &p.work, &p.within)
	}
	made, err := allclear.Plan(object, question, now.Add(time.Duration(p.within)))
	if err != nil {
		return nil, fmt.Errorf("UNKNOWN: %s: %w", object.Name, err)
	}
	return made, nil
}

func describePlan(p *forecast.Plan, object *v1alpha1.FlareForecast) string {
	rows := [][]string{{"START", "RISK"}}
	for _, s := range p.Starts {
		rows = append(rows, []string{s.At.Format(time.RFC3339), solar.Percent(s.Probability)})
	}
	title := fmt.Sprintf("The risk of %s+ during %.4g h, by the forecast of %s", p.Class, p.Hours, p.IssuedAt.Format(time.RFC3339))
	return heading(object, p.Simulated, title)[1:] + formatRows(rows) + "\n" + strings.Join(p.Advice(time.RFC3339), "\n") + "\n" + notes(p.Notes)
}

package cli

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Two risks differ enough to matter if one is this much more than the other, both as a factor and as an amount.
const notableFactor, notableAmount = 1.2, 0.001

type planner struct {
	cluster      clusterFlags
	clock        operator.Options
	work, within duration
	class        string
	output       outputFormat
}

// plan is the risk for each start of some work.
type plan struct {
	Class     string    `json:"class"`
	Hours     float64   `json:"hours"`
	IssuedAt  time.Time `json:"issuedAt"`
	Simulated bool      `json:"simulated,omitempty"`
	Starts    []start   `json:"starts"`
	Lowest    start     `json:"lowest"`
	// Earliest is the first start whose risk is as good as the lowest.
	Earliest start `json:"earliestAsGood"`
	// Matters says that some start is notably worse than the lowest.
	Matters bool     `json:"differencesMatter"`
	Notes   []string `json:"notes,omitempty"`
}

type start struct {
	At          time.Time `json:"start"`
	Probability float64   `json:"probability"`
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
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: options.cluster.completeNames(v1alpha1.KindForecast),
		RunE:              options.run,
	}
	options.cluster.add(command)
	flags := command.Flags()
	flags.Var(&options.work, "for", "how long the work will take, such as 90m or 1d (required)")
	flags.Var(&options.within, "within", "how soon it must be over")
	flags.StringVar(&options.class, "class", "", "the smallest class that matters, such as X1 or R3 (default: the forecast's)")
	flags.StringVar(&options.clock.At, "at", "", "plan as of this past time, for replays")
	flags.VarP(&options.output, "output", "o", "print the plan as json or yaml")
	_ = command.MarkFlagRequired("for") // defined just above
	return command
}

func (p *planner) run(command *cobra.Command, names []string) error {
	reached, now, err := p.cluster.connectAt(p.clock)
	if err != nil {
		return err
	}
	objects, err := reached.forecasts(command.Context(), names)
	if err != nil {
		return err
	}
	made, err := p.plan(objects[0], now())
	if err != nil {
		return err
	}
	if p.output != "" {
		return p.output.encode(command.OutOrStdout(), made)
	}
	_, err = fmt.Fprint(command.OutOrStdout(), made.describe(objects[0]))
	return err
}

// plan tries a start now, and at each whole hour.
func (p *planner) plan(object *v1alpha1.FlareForecast, now time.Time) (made plan, err error) {
	question, err := allclear.Question{Now: now, Work: time.Duration(p.work), Below: 1, AllowSimulated: true}.Narrow(p.class, "", "")
	if err != nil {
		return made, fmt.Errorf("--%w", err)
	}
	if p.work > p.within {
		return made, fmt.Errorf("work of %s cannot be over within %s; give a longer --within", &p.work, &p.within)
	}
	first := allclear.Judge(object, question)
	if first.Risk == nil {
		return made, fmt.Errorf("UNKNOWN: %s: %s", object.Name, first.Why)
	}
	made = plan{Class: first.Risk.Class.String(), Hours: question.Work.Hours(), IssuedAt: object.Status.IssuedAt.UTC(), Simulated: object.Status.Simulated}
	if first.Answer != forecast.Clear {
		made.Notes = append(made.Notes, "No start would get an all-clear at present. "+first.Why)
	}
	for at, last := now, now.Add(time.Duration(p.within-p.work)); !at.After(last); at = at.Truncate(time.Hour).Add(time.Hour) {
		question.Start = at
		risk := allclear.Judge(object, question).Risk
		if risk == nil {
			made.Notes = append(made.Notes, "Later starts are left out, as the work would outlast the outlook.")
			break
		}
		made.Starts = append(made.Starts, start{risk.Window.Start, risk.Probability})
	}
	made.Lowest = slices.MinFunc(made.Starts, func(a, b start) int { return cmp.Compare(a.Probability, b.Probability) })
	worse := func(s start) bool {
		return s.Probability > notableFactor*made.Lowest.Probability && s.Probability > made.Lowest.Probability+notableAmount
	}
	made.Matters = slices.ContainsFunc(made.Starts, worse)
	made.Earliest = made.Starts[slices.IndexFunc(made.Starts, func(s start) bool { return !worse(s) })]
	return made, nil
}

func (p plan) describe(object *v1alpha1.FlareForecast) string {
	rows := [][]string{{"START", "RISK"}}
	for _, s := range p.Starts {
		rows = append(rows, []string{s.At.Format(time.RFC3339), solar.Percent(s.Probability)})
	}
	title := fmt.Sprintf("the risk of %s+ during %.4g h, by the forecast of %s", p.Class, p.Hours, p.IssuedAt.Format(time.RFC3339))
	text := heading(object, p.Simulated, title)[1:] + formatRows(rows) + fmt.Sprintf("\nLowest: %s.\n", p.Lowest)
	switch {
	case !p.Matters:
		text += "The differences are too small to matter: start when it suits you.\n"
	case p.Earliest != p.Lowest:
		text += fmt.Sprintf("The earliest that is about as good: %s.\n", p.Earliest)
	}
	return text + notes(p.Notes)
}

func (s start) String() string {
	return solar.Percent(s.Probability) + ", starting at " + s.At.Format(time.RFC3339)
}

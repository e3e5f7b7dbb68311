package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/store"
)

// present asks the built-in model about today's Sun.
type present struct {
	operator.Options
	class   string
	horizon duration
	output  outputFormat
}

func nowCommand() *cobra.Command {
	var options present
	command := &cobra.Command{
		Use:   "now",
		Short: "Print the outlook for the real Sun, from the built-in model and the public feeds",
		Long: "Print the outlook for the real Sun, from the built-in model and the public feeds.\n\n" +
			"It needs no manifest or cluster, and keeps nothing. The exit status is 0 if there is an outlook, clear or not; " +
			"to decide whether work may start, use `flare gate`.",
		Example: `  flare now
  flare now --class X1 --for 6h
  flare now -o json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return options.run(command) },
	}
	flags := command.Flags()
	options.AddFlags(flags)
	_ = flags.MarkHidden("data-dir") // defined just above, and there are no files to read
	flags.StringVar(&options.class, "class", "", "the class that the first line answers for, such as X1 or R3 (default M1.0)")
	flags.Var(&options.horizon, "for", "the time that the first line answers for (default 24h)")
	flags.StringVar(&options.At, "at", "", "forecast for this past time, as far as the feeds reach back")
	options.output.addFlag(command)
	return command
}

func (p *present) run(command *cobra.Command) error {
	entry, err := p.issue(command.Context())
	object := &v1alpha1.FlareForecast{}
	object.Name = "now"
	switch {
	case errors.Is(err, forecast.ErrNotFresh):
		return errors.New(noForecast + entry.Clearance.Message)
	case err != nil:
		return fmt.Errorf("%s%w", noForecast, err)
	}
	convert.Show(object, entry)
	err = p.output.write(command, listOf(object), describeNow(object, entry))
	if err == nil && entry.Outlook == nil {
		err = errors.New("there is no outlook: " + entry.Clearance.Message)
	}
	return err
}

func (p *present) issue(ctx context.Context) (entry ledger.Entry, err error) {
	now, err := p.Clock()
	if err != nil {
		return entry, err
	}
	resolver, err := p.Resolver(upstream.Options{Now: now})
	if err != nil {
		return entry, err
	}
	feeds, err := resolver.Forecast(v1alpha1.FlareForecastSpec{MaxDataAge: v1alpha1.DefaultMaxDataAge})
	if err != nil {
		return entry, err
	}
	asked, err := allclear.Question{}.Narrow(p.class, "", "")
	if err != nil {
		return entry, fmt.Errorf("--%w", err)
	}
	feeds.Target = solar.Target{Class: asked.Class, Horizon: time.Duration(p.horizon)}
	encoded, err := pretrained.Load(pretrained.Main)
	if err != nil {
		return entry, err
	}
	builtIn, err := model.Decode(encoded)
	if err != nil {
		return entry, err
	}
	if err := outlook.CellOf(feeds.Asked(builtIn.Target)).Check(builtIn.Reach()); err != nil {
		return entry, err
	}
	entry = ledger.Entry{Trigger: ledger.OnRequest, Slot: now().UTC().Truncate(time.Second), ModelDigest: store.DigestOf(encoded)}
	entry.Forecast, err = forecast.Issue(upstream.Live(ctx), builtIn, feeds.Feeds, entry.Slot)
	return entry, err
}

var answerWords = map[forecast.Answer]string{forecast.Clear: "ALL CLEAR", forecast.NotClear: "NOT CLEAR", forecast.Unknown: "UNKNOWN"}

func describeNow(object *v1alpha1.FlareForecast, entry ledger.Entry) string {
	status, verdict := object.Status.Forecast, allclear.Judge(object, allclear.Question{Now: entry.IssuedAt})
	chance := "cannot be forecast"
	if status.Probability != nil {
		chance = "is " + solar.Percent(*status.Probability) + " likely"
	}
	text := fmt.Sprintf("%s: %s+ within %.4g h %s.   %s\n", answerWords[verdict.Answer], entry.Target.Class, entry.Target.Horizon.Hours(), chance, describeSources(status))
	if verdict.Reason != v1alpha1.ReasonOverLimit && verdict.Reason != v1alpha1.ReasonUnderLimit {
		text += verdict.Why + ".\n"
	}
	if entry.Lost.Has(outlook.Magnetograms) {
		text += entry.Evidence + ".\n"
	}
	return printable(text) + describeOutlook(status.Outlook) + describeRegions(status, "REGION", "LOCATION", "SPOTS", "C", "M", "X", "WHY") + notes(status.Notes)
}

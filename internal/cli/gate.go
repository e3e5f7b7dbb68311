package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// exitNotClear is the exit status for a danger. Not knowing is 1, like any other error.
const exitNotClear = 2

const gatePoll = 10 * time.Second

type gate struct {
	cluster             clusterFlags
	work, wait          duration
	class, start, below string
	allowSimulated      bool
}

func gateCommand() *cobra.Command {
	var options gate
	command := &cobra.Command{
		Use:   "gate FORECAST... --for DURATION",
		Short: "Exit with 0 only if it is all clear for the whole of some planned work",
		Long: "Exit with 0 only if it is all clear for the whole of some planned work.\n\n" +
			"With --below, it holds the outlook's probability for that very window against your limit. Without it, the forecast's own answer counts.\n" +
			"It checks the forecast's times against this machine's clock, so it does not trust the last word of an operator that has died.\n" +
			"The exit status is 0 for all clear, 2 if a flare is too likely or in progress, and 1 if it cannot tell.",
		Example: `  flare gate hourly --for 6h && ./start-manoeuvre
  flare gate hourly --for 2h --wait 1d
  flare gate hourly --for 6h --below 0.01 --class X1 --start 10h`,
		Args: cobra.MinimumNArgs(1),
		RunE: options.run,
	}
	options.cluster.add(command)
	command.Flags().Var(&options.work, "for", "how long the work will take, such as 90m or 1d (required)")
	command.Flags().StringVar(&options.below, "below", "", "the probability that the window must be under, such as 0.01")
	command.Flags().StringVar(&options.class, "class", "", "with --below: the smallest class that matters, such as X1 or R3 (default: the forecast's)")
	command.Flags().StringVar(&options.start, "start", "", "with --below: a delay such as 10h, or a time (default: now)")
	command.Flags().Var(&options.wait, "wait", "keep asking for this long before giving up")
	command.Flags().BoolVar(&options.allowSimulated, "allow-simulated", false, "accept a forecast of a simulated Sun, to rehearse a pipeline")
	options.cluster.addAt(command)
	_ = command.MarkFlagRequired("for") // defined just above
	return command
}

func (g *gate) run(command *cobra.Command, names []string) error {
	// An unset shell variable must not change the question.
	for _, name := range []string{"below", "class", "start"} {
		if flag := command.Flag(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	if _, err := g.question(time.Now()); err != nil {
		return err
	}
	reached, err := g.cluster.connect()
	if err != nil {
		return err
	}
	var said string
	for deadline := time.Now().Add(time.Duration(g.wait)); ; {
		verdict, err := g.ask(command.Context(), reached, names)
		if err == nil {
			_, err = fmt.Fprint(command.OutOrStdout(), printable(verdict))
			return err
		}
		if !time.Now().Before(deadline) || invalid.Is(err) {
			return err
		}
		if err.Error() != said {
			said = err.Error()
			fmt.Fprintln(command.ErrOrStderr(), "Waiting:", printable(said))
		}
		select {
		case <-command.Context().Done():
			return err
		case <-time.After(min(gatePoll, time.Until(deadline))):
		}
	}
}

func (g *gate) ask(ctx context.Context, reached *cluster, names []string) (verdict string, err error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	objects, err := reached.forecasts(ctx, names)
	if err != nil {
		return "", fmt.Errorf("UNKNOWN: %w", err)
	}
	for _, object := range objects {
		why, refusal := g.judge(object, reached.now())
		verdict, err = verdict+fmt.Sprintf("ALL CLEAR: %s: %s\n", object.Name, why), errors.Join(err, refusal)
	}
	return verdict, err
}

func (g *gate) question(now time.Time) (allclear.Question, error) {
	question, err := allclear.Question{Now: now, Work: time.Duration(g.work), AllowSimulated: g.allowSimulated}.Narrow(g.class, g.start, g.below)
	switch {
	case err != nil:
		return question, fmt.Errorf("--%w", err)
	case g.below == "" && g.class+g.start != "":
		return question, errors.New("--class and --start need --below, the probability that the window must be under")
	}
	return question, nil
}

// judge fails unless the forecast clears the work.
func (g *gate) judge(object *v1alpha1.FlareForecast, now time.Time) (why string, _ error) {
	question, err := g.question(now)
	if err != nil {
		return "", err
	}
	switch verdict := allclear.Judge(object, question); {
	case verdict.Answer == forecast.Clear:
		return verdict.Why, nil
	case verdict.Answer == forecast.NotClear:
		return "", exitError{fmt.Errorf("NOT CLEAR: %s: %s", object.Name, verdict.Why), exitNotClear}
	case verdict.Err != nil:
		return "", fmt.Errorf("UNKNOWN: %s: %w", object.Name, verdict.Err)
	default:
		return "", fmt.Errorf("UNKNOWN: %s: %s", object.Name, verdict.Why)
	}
}

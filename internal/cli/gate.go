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
	"github.com/flare-operator/flare-operator/internal/kube/operator"
)

// exitNotClear is the exit status for a danger. Not knowing is 1, like any other error.
const exitNotClear = 2

const gatePoll = 10 * time.Second

type gate struct {
	cluster        clusterFlags
	work, wait     duration
	allowSimulated bool
	clock          operator.Options
}

func gateCommand() *cobra.Command {
	var options gate
	command := &cobra.Command{
		Use:   "gate FORECAST... --for DURATION",
		Short: "Exit with 0 only if it is all clear for the whole of some planned work",
		Long: "Exit with 0 only if it is all clear for the whole of some planned work.\n\n" +
			"It checks the forecast's times against this machine's clock, so it does not trust the last word of an operator that has died.\n" +
			"The exit status is 0 for all clear, 2 if a flare is too likely or in progress, and 1 if it cannot tell.",
		Example: `  flare gate hourly --for 6h && ./start-manoeuvre
  flare gate hourly --for 2h --wait 1d`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: options.cluster.completeNames(v1alpha1.KindForecast),
		RunE:              options.run,
	}
	options.cluster.add(command)
	command.Flags().Var(&options.work, "for", "how long the work will take, such as 90m or 1d (required)")
	command.Flags().Var(&options.wait, "wait", "keep asking for this long before giving up")
	command.Flags().BoolVar(&options.allowSimulated, "allow-simulated", false, "accept a forecast of a simulated Sun, to rehearse a pipeline")
	command.Flags().StringVar(&options.clock.At, "at", "", "judge as of this past time, for replays")
	_ = command.MarkFlagRequired("for") // defined just above
	return command
}

func (g *gate) run(command *cobra.Command, names []string) error {
	now, clockErr := g.clock.Clock()
	reached, clusterErr := g.cluster.connect()
	if err := errors.Join(clockErr, clusterErr); err != nil {
		return err
	}
	var said string
	for deadline := time.Now().Add(time.Duration(g.wait)); ; {
		verdict, err := g.ask(command.Context(), reached, names, now)
		if err == nil {
			_, err = fmt.Fprint(command.OutOrStdout(), printable(verdict))
			return err
		}
		if !time.Now().Before(deadline) {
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

func (g *gate) ask(ctx context.Context, reached *cluster, names []string, now func() time.Time) (verdict string, err error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	objects, err := reached.find(ctx, v1alpha1.KindForecast, names)
	if err != nil {
		return "", fmt.Errorf("UNKNOWN: %w", err)
	}
	for _, object := range objects {
		forecast, ok := object.(*v1alpha1.FlareForecast)
		if !ok {
			return "", fmt.Errorf("%s is not a forecast", shortName(object))
		}
		err = errors.Join(err, g.judge(forecast, now()))
		verdict += fmt.Sprintf("ALL CLEAR: %s: %s\n", forecast.Name, v1alpha1.Condition(forecast, v1alpha1.ConditionAllClear).Message)
	}
	return verdict, err
}

// judge returns nil only if the forecast clears work that starts now.
func (g *gate) judge(object *v1alpha1.FlareForecast, now time.Time) error {
	switch verdict := allclear.Judge(object, allclear.Question{Now: now, Work: time.Duration(g.work), AllowSimulated: g.allowSimulated}); verdict.Answer {
	case forecast.Clear:
		return nil
	case forecast.NotClear:
		return exitError{fmt.Errorf("NOT CLEAR: %s: %s", object.Name, verdict.Why), exitNotClear}
	default:
		return fmt.Errorf("UNKNOWN: %s: %s", object.Name, verdict.Why)
	}
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/embedded"
	"github.com/flare-operator/flare-operator/internal/forecast/backtest"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

type comparer struct {
	replay
	cluster clusterFlags
}

func compareCommand() *cobra.Command {
	var options comparer
	command := &cobra.Command{
		Use:   "compare [FORECAST | model/NAME[@DIGEST]]...",
		Short: "Set forecasts or models side by side on the same cases, and say whether they differ",
		Long: "Set forecasts or models side by side on the same cases, and say whether they differ.\n\n" +
			"Each is compared with the first. With -f, each is backtested, and a model takes the sources and schedule of the manifests' " +
			"FlareForecast. Without -f, the forecasts' ledgers are read, from the cluster or from --store.",
		Example: `  # Two models, or two revisions of one, in a backtest
  flare compare model/m-class model/challenger -f manifests --data-dir data --from 2015-01-01 --to 2016-01-01
  flare compare model/m-class@38b52da54073 model/m-class -f manifests --data-dir data --store flare-store --from 2015-01-01 --to 2016-01-01

  # What two forecasts really issued
  flare compare hourly shadow`,
		RunE: options.start,
	}
	options.addFlags(command)
	options.cluster.add(command)
	command.Flags().VarP(&options.output, "output", "o", "print the numbers, as json or yaml")
	return command
}

func (c *comparer) start(command *cobra.Command, names []string) error {
	switch {
	case len(names) == 1 || len(names) == 0 && len(c.files) == 0:
		return errors.New("name two or more forecasts, or give manifests, each with its own -f")
	case len(c.files) > 0:
		return c.compareBacktests(command, names)
	case c.delay != 0 || c.forecast != "":
		return errors.New("--delay and --forecast apply only to a backtest; give manifests with -f")
	}
	return c.compare(command, names, c.readLedger)
}

func (c *comparer) compare(command *cobra.Command, names []string, enter func(context.Context, string) (verify.Entrant, error)) error {
	entrants := make([]verify.Entrant, len(names))
	err := parallel.For(command.Context(), len(names), func(i int) (err error) {
		if entrants[i], err = enter(command.Context(), names[i]); err != nil {
			return fmt.Errorf("%s: %w", names[i], err)
		}
		entrants[i].Name = names[i]
		return nil
	})
	if err != nil {
		return err
	}
	compared, err := verify.Compare(entrants)
	if err != nil {
		return err
	}
	return c.output.write(command, compared, describeComparison(compared))
}

// readLedger gives the scored forecasts for a ledger's newest target.
func (c *comparer) readLedger(ctx context.Context, name string) (entrant verify.Entrant, err error) {
	kind, name, err := parseName(v1alpha1.KindForecast, name)
	if err != nil || kind != v1alpha1.KindForecast {
		return entrant, errors.New("only a forecast has a ledger; to backtest models, give manifests with -f")
	}
	cases, seen := map[solar.Target][]verify.Case{}, tally{}
	err = (&exporter{cluster: c.cluster, period: c.period, store: c.Store}).withParts(ctx, name, func(parts export.Parts) error {
		for part, err := range seen.count(name, parts) {
			if err != nil {
				return err
			}
			if len(part.Entries) > 0 {
				entrant.Target = part.Entries[0].Target
				cases[entrant.Target] = append(cases[entrant.Target], part.Outcomes...)
			}
		}
		return nil
	})
	if entrant.Cases = cases[entrant.Target]; len(seen.damaged) > 0 {
		entrant.Notes = []string{fmt.Sprintf("Damaged records left out: %d, such as %s.", len(seen.damaged), seen.damaged[0])}
	}
	return entrant, err
}

func (c *comparer) compareBacktests(command *cobra.Command, names []string) error {
	if c.period.from == "" || c.period.to == "" {
		return errors.New("a backtest needs --from and --to")
	}
	manifests, err := c.manifests(command, nil)
	if err != nil {
		return err
	}
	known := declared{namesOf(manifests, v1alpha1.KindForecast), namesOf(manifests, v1alpha1.KindModel)}
	if len(names) == 0 {
		if names = known.all(); len(names) < 2 {
			return errors.New("the manifests have nothing to compare; add a model, or name two revisions as model/NAME@DIGEST")
		}
	}
	choices := map[string]choice{}
	for _, name := range names { // a misspelt one should not wait for the training
		if choices[name], err = known.choose(name); err != nil {
			return err
		}
	}
	return c.train(command, manifests, func(command *cobra.Command, installation *embedded.Installation, forecasts map[string]*v1alpha1.FlareForecast) error {
		return c.compare(command, names, func(ctx context.Context, name string) (verify.Entrant, error) {
			forecast := forecasts[choices[name].forecast].DeepCopy()
			if other := choices[name].model; other != nil {
				forecast.Spec.ModelRef = *other
			}
			plan, _, err := c.planFor(ctx, installation, forecast)
			if err != nil {
				return verify.Entrant{}, err
			}
			result, err := backtest.Replay(ctx, plan)
			return verify.Entrant{Target: result.Target, Cases: result.Cases, Notes: plan.Notes()}, err
		})
	})
}

// declared are the names of the manifests' objects.
type declared struct{ forecasts, models []string }

// all names the forecasts if there are several, and otherwise the models.
func (d declared) all() (names []string) {
	if len(d.forecasts) > 1 {
		return d.forecasts
	}
	for _, name := range d.models {
		names = append(names, "model/"+name)
	}
	return names
}

// choice is a forecast to replay, with another model than its own unless that is nil.
type choice struct {
	forecast string
	model    *v1alpha1.ModelReference
}

// choose takes a bare name for a forecast's, or else for a model's.
func (d declared) choose(argument string) (choice, error) {
	object, digest, pinned := strings.Cut(argument, "@")
	kind, name, err := parseName("", object)
	switch {
	case err != nil:
		return choice{}, err
	case (kind == "" || kind == v1alpha1.KindForecast) && !pinned && slices.Contains(d.forecasts, name):
		return choice{forecast: name}, nil
	case kind != "" && kind != v1alpha1.KindModel || !slices.Contains(d.models, name):
		return choice{}, fmt.Errorf("%s is not in the manifests, which have the forecasts %v and the models %v", argument, d.forecasts, d.models)
	case pinned && len(strings.TrimPrefix(digest, "sha256:")) < 12:
		return choice{}, fmt.Errorf("%s: give at least 12 digits of the revision's digest", argument)
	case len(d.forecasts) != 1:
		return choice{}, errors.New("models are compared on the sources of exactly one FlareForecast; add one, or choose one with --forecast")
	}
	return choice{d.forecasts[0], &v1alpha1.ModelReference{Reference: v1alpha1.Reference{Name: name}, Digest: v1alpha1.RevisionDigest(digest)}}, nil
}

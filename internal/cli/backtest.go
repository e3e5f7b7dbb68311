package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/embedded"
	"github.com/flare-operator/flare-operator/internal/forecast/backtest"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
)

type replay struct {
	run
	period    periodFlags
	delay     duration
	csv, name string
	outlook   string
	windows   windows
	plan      backtest.Plan
}

func backtestCommand() *cobra.Command {
	var options replay
	command := &cobra.Command{
		Use:   "backtest -f FILE... --from TIME --to TIME",
		Short: "Replay a forecast's schedule over the past, and print its skill",
		Long: "Replay a forecast's schedule over the past, and print its skill.\n\n" +
			"It trains the manifests' model, and then issues every slot with the code that the operator uses.",
		Example: `  flare backtest -f operational.yaml --data-dir data --from 2015-01-01 --to 2016-01-01 --csv 2015.csv

  # With the records as late as the live feed's
  flare backtest -f operational.yaml --data-dir data --from 2015-01-01 --to 2016-01-01 --delay 80m

  # Every class and window, and the UTC day that follows a forecast of 22:00
  flare backtest -f outlook.yaml --data-dir data --from 2020-01-01 --to 2025-01-01 --outlook cells.csv --window 2h..26h`,
		RunE: options.start,
	}
	options.addFlags(command)
	flags := command.Flags()
	flags.StringVar(&options.period.from, "from", "", "the first time to forecast (required)")
	flags.StringVar(&options.period.to, "to", "", "the time before which to stop (required)")
	flags.StringVar(&options.csv, "csv", "", "write issuedAt,harp,noaa,probability,alarm,flared to this file")
	flags.StringVar(&options.outlook, "outlook", "", "write issuedAt,class,fromHours,toHours,probability,flared,basis to this file")
	flags.Var(&options.windows, "window", "a further window for --outlook, such as 2h..26h; may be repeated")
	flags.Var(&options.delay, "delay", "how late each SHARP record arrives; the live feed takes about 80m")
	flags.BoolVar(&options.plan.AllowTrained, "allow-trained", false, "accept a period that the model learnt from, whose scores flatter it")
	flags.StringVar(&options.name, "forecast", "", "which FlareForecast to replay, if the manifests have several")
	_, _ = command.MarkFlagRequired("from"), command.MarkFlagRequired("to") // defined just above
	return command
}

func (r *replay) start(command *cobra.Command, more []string) (err error) {
	if r.plan.Period, err = r.period.period(); err != nil {
		return err
	}
	if err := checkOutput(r.csv); err != nil {
		return fmt.Errorf("--csv: %w", err)
	}
	switch err := checkOutput(r.outlook); {
	case err != nil:
		return fmt.Errorf("--outlook: %w", err)
	case r.outlook == "" && len(r.windows) > 0:
		return errors.New("--window adds rows to the file of --outlook; give that too")
	case r.outlook != "" && r.outlook == r.csv:
		return errors.New("--csv and --outlook name the same file; give each its own")
	}
	r.plan.Delay = time.Duration(r.delay)
	manifests, err := r.manifests(command, more)
	if err != nil {
		return err
	}
	isForecast := func(manifest embedded.Manifest) bool { return manifest.GetKind() == v1alpha1.KindForecast }
	manifests = slices.DeleteFunc(manifests, func(m embedded.Manifest) bool { return isForecast(m) && r.name != "" && m.GetName() != r.name })
	first := slices.IndexFunc(manifests, isForecast)
	if first < 0 || slices.ContainsFunc(manifests[first+1:], isForecast) {
		return errors.New("a backtest needs exactly one FlareForecast; add one, or choose one with --forecast")
	}
	// Suspended, it is checked and given its defaults, but issues nothing.
	if err := unstructured.SetNestedField(manifests[first].Object, true, "spec", "suspend"); err != nil {
		return fmt.Errorf("%s: %w", manifests[first].File, err)
	}
	r.quiet = v1alpha1.KindForecast
	return r.apply(command, manifests, r.replay)
}

func (r *replay) replay(command *cobra.Command, installation *embedded.Installation, objects []v1alpha1.Object) error {
	forecast := objects[len(objects)-1].(*v1alpha1.FlareForecast)
	if err := problems(objects[:len(objects)-1]); err != nil {
		return err
	}
	if err := r.prepare(command.Context(), installation, forecast); err != nil {
		return fmt.Errorf("%s: %w", shortName(forecast), err)
	}
	cells, err := backtest.OutlookCells(r.windows, r.plan.Model.Reach())
	if err != nil {
		return fmt.Errorf("--window: %w", err)
	}
	if r.outlook != "" && !r.plan.Model.HasOutlook() {
		return errors.New("--outlook: the model has none; its notes say why")
	}
	result, err := backtest.Run(command.Context(), r.plan)
	if err != nil {
		return err
	}
	out := command.OutOrStdout()
	for _, table := range []struct {
		path  string
		write func(io.Writer) error
	}{{r.csv, result.WriteCSV}, {r.outlook, func(w io.Writer) error { return result.WriteOutlook(w, cells) }}} {
		if table.path == "" {
			continue
		}
		if err := streamOutput(command, table.path, table.write); err != nil {
			return err
		}
		if table.path == "-" {
			out = command.ErrOrStderr()
		}
	}
	summary := fmt.Sprintf("%s with revision %s: %d slots, %d of them without fresh data",
		result.Summary.Target, result.ModelDigest.Short(), result.Slots, result.NotFresh)
	_, err = fmt.Fprint(out, heading(forecast, result.Summary.Simulated, summary)[1:], describeVerification(convert.Verification(result.Summary, time.Now())))
	return err
}

func (r *replay) prepare(ctx context.Context, installation *embedded.Installation, forecast *v1alpha1.FlareForecast) error {
	spec, trained := forecast.Spec, &v1alpha1.FlareModel{}
	feeds, feedsErr := installation.Env.Sources.Forecast(spec)
	slots, scheduleErr := schedule.Parse(spec.Schedule, spec.TimeZone)
	modelErr := installation.Client.Get(ctx, client.ObjectKey{Namespace: forecast.Namespace, Name: spec.ModelRef.Name}, trained)
	if err := cmp.Or(feedsErr, scheduleErr, modelErr); err != nil {
		return err
	}
	if trained.Status.Serving == nil {
		return fmt.Errorf("%s has no revision to serve", shortName(trained))
	}
	history := registry.Promotions{Space: installation.Env.Store.Namespace(forecast.Namespace), Name: trained.Name}
	promotion, err := history.Find(ctx, store.Digest(cmp.Or(string(spec.ModelRef.Digest), trained.Status.Serving.Digest)))
	if err != nil {
		return err
	}
	r.plan.Feeds, r.plan.Schedule, r.plan.ModelDigest = feeds.Feeds, slots, promotion.Model.Digest
	r.plan.Model, err = store.Load(ctx, history.Space, store.Models, r.plan.ModelDigest, model.Decode)
	return err
}

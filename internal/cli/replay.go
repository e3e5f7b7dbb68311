package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/embedded"
	"github.com/flare-operator/flare-operator/internal/forecast/backtest"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
)

// replay trains the models of some manifests, so that their forecasts can be replayed over the past.
type replay struct {
	run
	period   periodFlags
	delay    duration
	forecast string
	// plan has what all the replays of one command share.
	plan backtest.Plan
}

func (r *replay) addFlags(command *cobra.Command) {
	r.run.addFlags(command)
	flags := command.Flags()
	flags.StringVar(&r.period.from, "from", "", "the time of the first forecast")
	flags.StringVar(&r.period.to, "to", "", "the time before which to stop")
	flags.Var(&r.delay, "delay", "how late each SHARP record arrives; the live feed takes about 80m")
	flags.BoolVar(&r.plan.AllowTrained, "allow-trained", false, "accept a period that the model learnt from, whose scores flatter it")
	flags.StringVar(&r.forecast, "forecast", "", "which FlareForecast to replay, if the manifests have several")
}

// manifests leaves out the forecasts that --forecast does not name, and suspends the others. They are then checked and
// given their defaults, but issue nothing.
func (r *replay) manifests(command *cobra.Command, more []string) (manifests []embedded.Manifest, err error) {
	if r.plan.Period, err = r.period.period(); err != nil {
		return nil, err
	}
	r.plan.Delay, r.quiet = time.Duration(r.delay), v1alpha1.KindForecast
	read, err := r.run.manifests(command, more)
	for _, manifest := range read {
		if manifest.GetKind() == v1alpha1.KindForecast {
			if r.forecast != "" && manifest.GetName() != r.forecast {
				continue
			}
			if err := unstructured.SetNestedField(manifest.Object, true, "spec", "suspend"); err != nil {
				return nil, fmt.Errorf("%s: %w", manifest.File, err)
			}
		}
		manifests = append(manifests, manifest)
	}
	return manifests, err
}

func namesOf(manifests []embedded.Manifest, kind string) (names []string) {
	for _, manifest := range manifests {
		if manifest.GetKind() == kind {
			names = append(names, manifest.GetName())
		}
	}
	return names
}

// useTrained is what a command does with the forecasts, by name, once their models are trained.
type useTrained func(*cobra.Command, *embedded.Installation, map[string]*v1alpha1.FlareForecast) error

func (r *replay) train(command *cobra.Command, manifests []embedded.Manifest, use useTrained) error {
	collectGarbageAt(130) // a replay makes millions of small values, and would spend a fifth of its time collecting
	return r.apply(command, manifests, func(command *cobra.Command, installation *embedded.Installation, objects []v1alpha1.Object) error {
		forecasts := map[string]*v1alpha1.FlareForecast{}
		others := slices.DeleteFunc(objects, func(object v1alpha1.Object) bool {
			forecast, ok := object.(*v1alpha1.FlareForecast)
			if ok {
				forecasts[forecast.Name] = forecast
			}
			return ok
		})
		if err := problems(others); err != nil {
			return err
		}
		return use(command, installation, forecasts)
	})
}

// planFor completes the plan for one forecast, and also returns its model.
func (r *replay) planFor(ctx context.Context, installation *embedded.Installation, forecast *v1alpha1.FlareForecast) (backtest.Plan, *v1alpha1.FlareModel, error) {
	plan, spec, trained := r.plan, forecast.Spec, &v1alpha1.FlareModel{}
	feeds, feedsErr := installation.Env.Sources.Forecast(spec)
	slots, scheduleErr := schedule.Parse(spec.Schedule, spec.TimeZone)
	modelErr := installation.Client.Get(ctx, client.ObjectKey{Namespace: forecast.Namespace, Name: spec.ModelRef.Name}, trained)
	if err := cmp.Or(feedsErr, scheduleErr, modelErr); err != nil {
		return plan, nil, err
	}
	if trained.Status.Serving == nil {
		return plan, nil, fmt.Errorf("%s has no revision to serve", shortName(trained))
	}
	history := registry.Promotions{Space: installation.Env.Store.Namespace(forecast.Namespace), Name: trained.Name}
	wanted := store.Digest(cmp.Or(string(spec.ModelRef.Digest), trained.Status.Serving.Digest))
	plan.Feeds, plan.Schedule = feeds.Feeds, slots
	// The latest revision may be replayed though it lost its challenge.
	if latest := trained.Status.Artifact; latest != nil && registry.Abbreviates(wanted, store.Digest(latest.Digest)) {
		plan.ModelDigest = store.Digest(latest.Digest)
	} else if promotion, err := history.Find(ctx, wanted); err == nil {
		plan.ModelDigest = promotion.Model.Digest
	} else {
		return plan, nil, fmt.Errorf("%w; give the --store that holds it", err)
	}
	var err error
	plan.Model, err = store.Load(ctx, history.Space, store.Models, plan.ModelDigest, model.Decode)
	return plan, trained, err
}

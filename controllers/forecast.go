package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/semaphore"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/notify"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/kube/resolve"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	// firstRunPatience is how long Ready waits for a first forecast. Beyond it, a slow service would block a rollout.
	firstRunPatience = 10 * time.Second
	// answerRules names the version that last changed how an answer is reached. An older one's is issued again.
	answerRules = "0.2.0"
)

type forecastSteps struct {
	Environment
	runs          task.Runner[client.ObjectKey, runResult]
	starting      *semaphore.Weighted
	verifications task.Runner[client.ObjectKey, verify.Summary]
	verifying     *task.Lane
	watchers      *watchers
	courier       *notify.Courier
	models        *registry.Cache
	// pins holds promotions that were looked up in the store. They never change.
	pins task.Cache[pin, v1alpha1.Revision]
}

func newForecastSteps(env Environment) *forecastSteps {
	return &forecastSteps{
		Environment: env, watchers: newWatchers(),
		models: registry.NewCache(256 << 20), pins: task.Cache[pin, v1alpha1.Revision]{Keep: 48 * time.Hour},
		starting: semaphore.NewWeighted(64), verifying: task.NewLane(1, 1),
	}
}

func (s *forecastSteps) Forget(key client.ObjectKey) {
	s.stopWork(key)
	s.courier.Forget(key)
}

func (s *forecastSteps) stopWork(key client.ObjectKey) {
	s.runs.Forget(key)
	s.verifications.Forget(key)
	s.watchers.forget(key)
}

// forecastPass is what one pass over a FlareForecast has found out.
type forecastPass struct {
	*forecastSteps
	key     client.ObjectKey
	object  *v1alpha1.FlareForecast
	now     time.Time
	feeds   resolve.Feeds
	serving v1alpha1.Revision
	target  solar.Target
	news    swpc.News
	// checked is the state of the feeds that the forecast on display is known to agree with.
	checked feedState
	// running is how long a run has been under way, or zero.
	running time.Duration
}

func (p *forecastPass) state() feedState { return feedStateOf(p.news, p.target.Class) }

// Run decides what the status is to say, and then writes it.
func (s *forecastSteps) Run(ctx context.Context, object *v1alpha1.FlareForecast, now time.Time) reconcile.Decision {
	p := &forecastPass{forecastSteps: s, key: client.ObjectKeyFromObject(object), object: object, now: now}
	inheritLimit(object)
	before := displayed(object)
	after, decision := p.decide(ctx, before)
	after, lapsesAt := after.asOf(*object, now)
	after.write(object)

	s.watchers.remember(p.key, after.isClear(), len(object.Spec.Notify) > 0, p.checked)
	if after.allClear.reason != before.allClear.reason && after.allClear.reason != v1alpha1.ReasonProgressing {
		decision = decision.Urgent()
	}
	decision = decision.Announce(after.sourceEvents(before)...).WakeAt(lapsesAt).WakeAt(convert.When(object.Status.NextRunAt))
	return s.courier.Tell(ctx, object, now, decision)
}

func (p *forecastPass) decide(ctx context.Context, d display) (display, reconcile.Decision) {
	if p.object.Spec.Suspend {
		p.stopWork(p.key)
		pause(&p.object.Status.ScheduleStatus)
		return d.suspended(), reconcile.Suspended(true, "Suspended; nothing is issued until spec.suspend is removed")
	}
	if reason, err := p.prepare(ctx); err != nil {
		p.stopWork(p.key)
		return withdrawn(metav1.ConditionUnknown, reason, err.Error()), reconcile.Failed(reason, err)
	}
	events := setLimit(p.object, p.target)
	p.feeds.AllClearBelow = p.object.Status.Limit.Below
	d, decision := p.issueIfDue(ctx, d)
	if p.verifyIfDue(ctx) {
		decision = decision.Busy()
	}
	return p.afterNews(p.outlookAfterNews(d)), decision.Announce(events...)
}

// prepare finds the sources, the model and the news, and moves the schedule on. An error comes with its reason.
func (p *forecastPass) prepare(ctx context.Context) (reason string, err error) {
	spec, status := p.object.Spec, &p.object.Status.ScheduleStatus
	slots, scheduleErr := schedule.Parse(spec.Schedule, spec.TimeZone)
	p.feeds, err = p.Sources.Forecast(spec)
	if err := cmp.Or(scheduleErr, err); err != nil {
		pause(status)
		return v1alpha1.ReasonInvalidInput, err
	}
	if p.serving, err = p.revisionInUse(ctx, p.object); err == nil {
		p.target, err = solar.ParseTarget(p.serving.Target)
		p.target = p.feeds.Asked(p.target)
	}
	if err == nil || status.ObservedSchedule != "" {
		advance(status, slots, spec.Schedule+" in "+spec.TimeZone, p.now)
	}
	if err != nil {
		return v1alpha1.ReasonModelNotServing, err
	}
	p.news, p.checked, err = p.watchers.follow(ctx, p.key, p.feeds.XRays, p.target.Class)
	p.feeds.Heartbeat = forecast.Heartbeat{ByFeed: p.news.Flux.At, ByUs: p.news.MeasuredAt}
	return v1alpha1.ReasonRunFailed, err
}

// nextRun says which run is due, if any.
func (p *forecastPass) nextRun(d display) (next run, due bool) {
	spec, status := p.object.Spec, &p.object.Status
	spec.Schedule, spec.TimeZone, spec.Notify, spec.AllClearBelow = "", "", nil, status.Limit.Below
	next = run{key: p.key, feeds: p.feeds, model: store.Digest(p.serving.Digest), state: p.state(), inputs: hash(spec, p.serving.Digest, answerRules)}
	switch _, requested := v1alpha1.Request(p.object); {
	case status.PendingSlot != nil:
		next.trigger, next.slot = ledger.OnSchedule, status.PendingSlot.UTC()
	case requested:
		next.trigger = ledger.OnRequest
	case d.inputs != next.inputs || convert.When(d.forecast.IssuedAt).After(p.now.Add(punctual)):
		next.trigger = ledger.OnChange
	case d.hasForecast() && (p.checked != next.state || status.ObservedFiles != p.feeds.Fingerprint || unsettled(d.forecast, p.now)):
		next.trigger, next.shown = ledger.OnUpdate, d
	}
	return next, next.trigger != ""
}

func (p *forecastPass) issueIfDue(ctx context.Context, d display) (display, reconcile.Decision) {
	status := &p.object.Status
	ready := reconcile.Ready(v1alpha1.ReasonScheduled, convert.Labelled(p.serving.Simulated,
		fmt.Sprintf("Forecasting with revision %s of FlareModel %s", store.Digest(p.serving.Digest).Short(), p.object.Spec.ModelRef.Name)))
	next, due := p.nextRun(d)
	if !due {
		p.runs.Forget(p.key)
		return d, ready
	}
	token, _ := v1alpha1.Request(p.object)
	job := p.runs.Poll(ctx, p.key, next.name(token), func(ctx context.Context) (runResult, error) { return p.issue(ctx, next) })
	if p.running = job.Running; job.Running > 0 {
		return whileIssuing(d, job, next.inputs, ready)
	}
	status.LastHandledReconcileAt, status.ObservedFiles, p.checked = token, p.feeds.Fingerprint, job.Result.state
	if job.Result.stored || status.LedgerURL == "" {
		status.LedgerURL = p.Links.LedgerLink(p.key.Namespace, p.key.Name, p.now)
	}
	switch {
	case invalid.Is(job.Err):
		return failed(job.Result.Forecast, job.Err), reconcile.Failed(v1alpha1.ReasonRunFailed, job.Err)
	case errors.Is(job.Err, errUnsettled):
		return d, ready.WakeAt(job.RetryAt)
	case job.Err != nil:
		return failed(job.Result.Forecast, job.Err), ready.WakeAt(job.RetryAt)
	case job.Result.stored:
		status.PendingSlot, d = nil, issued(job.Result.Entry)
	default:
		d = p.renewed(d, convert.When(convert.Forecast(job.Result.Entry).WatchedUntil))
	}
	if _, due := p.nextRun(d); due {
		ready = ready.Busy()
	}
	return d, ready
}

// whileIssuing leaves the display as it is while a run is under way, unless it speaks of another spec or model.
func whileIssuing(d display, job task.State[runResult], inputs string, ready reconcile.Decision) (display, reconcile.Decision) {
	if retrying := d.fresh.status == metav1.ConditionFalse && !d.hasForecast(); d.inputs == inputs || retrying {
		return d, reconcile.During(job, ready, "")
	}
	meanwhile := ready
	if job.Running < firstRunPatience {
		meanwhile = reconcile.Working(issuing.fresh.message)
	}
	if d.fresh == issuing.fresh {
		return d, reconcile.During(job, meanwhile, "") // it may tell of a flare
	}
	return issuing, reconcile.During(job, meanwhile, "")
}

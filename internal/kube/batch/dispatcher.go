package batch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/resolve"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task"
)

// abandonedAfter is how long the store keeps the finished parts of work that nobody has come back to.
const abandonedAfter = 7 * 24 * time.Hour

// Options are the settings of a Dispatcher.
type Options struct {
	Policy
	API   kubernetes.Interface
	Store *store.Store
	// Operator differs between operators that share a namespace.
	Operator string
	// Args start a worker's arguments. The flags --namespace, --run and --job follow.
	Args []string
}

// Dispatcher is the operator's side of Jobs. The zero value refuses all work, and says how to enable it.
type Dispatcher struct {
	options Options
	queue   queue
}

// New returns a Dispatcher, which makes no Job until it is started.
func New(options Options) *Dispatcher {
	options.Operator = nameOf(options.Operator)
	return &Dispatcher{options: options, queue: queue{
		api: options.API, namespace: options.Template.Namespace, selector: operatorLabel + "=" + options.Operator,
		room: options.MaxJobs, lane: task.NewLane(options.MaxJobs, max(options.MaxJobs-1, 1)),
		changed: make(chan struct{}, 1), released: map[string]bool{},
	}}
}

// Start manages Jobs until the context ends, and then leaves them for the next operator to adopt.
func (d *Dispatcher) Start(ctx context.Context) error {
	var queue sync.WaitGroup
	defer queue.Wait()
	queue.Go(func() { d.queue.run(ctx) })
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Hour):
		}
		if err := d.clearAbandoned(ctx, time.Now().Add(-abandonedAfter)); err != nil {
			logr.FromContextOrDiscard(ctx).Error(err, "Cannot clear abandoned work from the store")
		}
	}
}

func (d *Dispatcher) clearAbandoned(ctx context.Context, before time.Time) error {
	namespaces, err := d.options.Store.Namespaces(ctx)
	for _, namespace := range namespaces {
		space := d.options.Store.Namespace(namespace)
		names, listErr := space.Folders(ctx, runsFolder)
		err = errors.Join(err, listErr)
		for _, name := range names {
			if !d.queue.has(func(t *ticket) bool { return t.run == name }) {
				err = errors.Join(err, run{space, name}.clear(ctx, before))
			}
		}
	}
	return err
}

// Guard opens the relay only to Jobs that are running, and whose order needs a service.
func (d *Dispatcher) Guard(relay http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !d.queue.hasToken(r.Header.Get("Authorization")) {
			http.Error(w, "this is not the token of a running Job", http.StatusForbidden)
			return
		}
		relay.ServeHTTP(w, r)
	})
}

// Task identifies one build or training.
type Task struct {
	Kind, Namespace, Name string
	// Inputs changes whenever the result could.
	Inputs   string
	Settings v1alpha1.Job
}

// TaskOf describes the work for an object.
func TaskOf(object v1alpha1.Object, inputs string, settings v1alpha1.Job) Task {
	return Task{Kind: v1alpha1.KindOf(object), Namespace: object.GetNamespace(), Name: object.GetName(), Inputs: inputs, Settings: *settings.DeepCopy()}
}

func (t Task) object() string { return t.Kind + "/" + t.Namespace + "/" + t.Name }

func (d *Dispatcher) runOf(task Task) run {
	return run{d.options.Store.Namespace(task.Namespace), nameOf(task.object(), task.Inputs)}
}

// Build builds a dataset in Jobs. Remote says that it needs a service.
func (d *Dispatcher) Build(ctx context.Context, task Task, spec v1alpha1.FlareDatasetSpec, remote bool) (resolve.Built, error) {
	shards := max(spec.Job.Shards, 1)
	spec.Job = nil
	next := order{Stage: stageBuild, Shards: 1, Dataset: &spec}
	runStage := func(records int) (result, error) {
		if remote {
			next.Token = rand.Text()
		}
		return d.runStage(ctx, task, next, records)
	}
	made, err := runStage(0)
	if err == nil && made.Built == nil {
		next.Stage, next.Shards = stageMeasure, min(shards, made.Days)
		if _, err = runStage(made.Records); err == nil {
			next.Stage, next.Shards = stageAssemble, 1
			made, err = runStage(0)
		}
	}
	if err != nil {
		return resolve.Built{}, err
	}
	d.finish(ctx, task)
	return *made.Built, nil
}

// Train is registry.Train in a Job.
func (d *Dispatcher) Train(ctx context.Context, task Task, training registry.Order) (registry.Revision, error) {
	made, err := d.runStage(ctx, task, order{Stage: stageTrain, Shards: 1, Training: &training}, 0)
	if err != nil {
		return registry.Revision{}, err
	}
	d.finish(ctx, task)
	card, err := store.Load(ctx, d.runOf(task).space, store.Reports, made.Files.Report.Digest, registry.DecodeCard)
	return registry.Revision{Files: *made.Files, Card: card, Recipe: training.Recipe}, err
}

// finish clears a run from the store. If that fails, clearAbandoned does it later.
func (d *Dispatcher) finish(ctx context.Context, task Task) {
	r, always := d.runOf(task), time.Now().Add(abandonedAfter)
	if err := r.clear(ctx, always); err != nil {
		logr.FromContextOrDiscard(ctx).Error(err, "Cannot clear finished work from the store")
	}
}

// runStage runs a Job for one stage and waits for it, unless the store has its result. Records is the number that shards measure.
func (d *Dispatcher) runStage(ctx context.Context, task Task, given order, records int) (result, error) {
	pod, err := d.options.pod(task.Settings)
	if err != nil {
		return result{}, err
	}
	r := d.runOf(task)
	if made, err := read[result](ctx, r, resultName(given.Stage)); !store.Lost(err) {
		return made, err
	}

	name := fmt.Sprintf("flare-%s-%s", given.Stage, nameOf(d.options.Operator, r.name, task.Settings, given.Shards))
	earlier, err := read[order](ctx, r, orderName(name))
	if err == nil {
		given.Token = earlier.Token // its Pods may be running
	} else if store.Lost(err) {
		err = write(ctx, r, orderName(name), given)
	}
	if err != nil {
		return result{}, err
	}
	pod.Spec.Containers[0].Args = append(slices.Clone(d.options.Args), "--namespace="+task.Namespace, "--run="+r.name, "--job="+name)
	claimed := &ticket{tenant: task.Namespace, run: r.name, token: given.Token, states: make(chan jobState, 1), wanted: d.options.job(metav1.ObjectMeta{
		Name:        name,
		Labels:      map[string]string{operatorLabel: d.options.Operator, stageLabel: string(given.Stage)},
		Annotations: map[string]string{objectAnnotation: task.object()},
	}, *pod, given.Shards)}
	defer d.queue.claim(claimed)()
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	go d.queue.holdTurn(ctx, claimed)

	if err := (&watch{run: r, job: name, reports: make([]report, given.Shards), records: records}).await(ctx, claimed.states); err != nil {
		return result{}, restartIfListLost(ctx, r, given.Stage, err)
	}
	if given.Stage == stageMeasure {
		return result{}, write(ctx, r, resultName(given.Stage), result{})
	}
	return read[result](ctx, r, resultName(given.Stage))
}

// restartIfListLost makes the next attempt start from the first stage, if the shards failed because their list of
// records is lost.
func restartIfListLost(ctx context.Context, r run, failed stage, failure error) error {
	if failed != stageMeasure || ctx.Err() != nil {
		return failure
	}
	if _, err := read[[]day](ctx, r, recordListName); store.Lost(err) {
		_, err = r.space.Prune(ctx, r.key(resultName(stageBuild)), time.Now().Add(abandonedAfter))
		return errors.Join(failure, err)
	}
	return failure
}

package batch

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/flare-operator/flare-operator/internal/task"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	pollInterval = time.Second
	idleInterval = time.Minute
	// adoptionTime is how long, after a start, objects have to claim the Jobs of an earlier process.
	adoptionTime = 2 * time.Minute
)

// ticket is an object's claim to a Job.
type ticket struct {
	wanted             *batchv1.Job
	tenant, run, token string
	// hasTurn lets the Job be created. One that exists already is adopted without it.
	hasTurn atomic.Bool
	// states holds the latest state of the Job, until it is taken.
	states chan jobState
}

// jobState is how a Job stands. With no job and no error, it is waiting for room.
type jobState struct {
	job  *batchv1.Job
	pods []corev1.Pod
	err  error
}

// queue creates a Job for each ticket, and deletes each Job that has none. It stops before the work does when the
// operator shuts down, so the Jobs keep running for the next operator to adopt.
type queue struct {
	api                 kubernetes.Interface
	namespace, selector string
	room                int
	lane                *task.Lane
	changed             chan struct{}

	mu      sync.Mutex
	tickets []*ticket
	// released names Jobs that need not wait for adoptionTime to pass.
	released map[string]bool
}

func (q *queue) update(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	select {
	case q.changed <- struct{}{}:
	default:
	}
}

func (q *queue) claim(t *ticket) (release func()) {
	q.update(func() { q.tickets = append(q.tickets, t) })
	return func() {
		q.update(func() {
			q.tickets = slices.DeleteFunc(q.tickets, func(other *ticket) bool { return other == t })
			if q.released != nil {
				q.released[t.wanted.Name] = true
			}
		})
	}
}

func (q *queue) has(matches func(*ticket) bool) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.ContainsFunc(q.tickets, matches)
}

func (q *queue) hasToken(token string) bool {
	return token != "" && q.has(func(t *ticket) bool { return subtle.ConstantTimeCompare([]byte(t.token), []byte(token)) == 1 })
}

func (q *queue) run(ctx context.Context) {
	for started := time.Now(); ctx.Err() == nil; {
		q.mu.Lock()
		if time.Since(started) > adoptionTime {
			q.released = nil
		}
		tickets := slices.Clone(q.tickets)
		q.mu.Unlock()

		wait := idleInterval
		err := q.pass(ctx, tickets)
		if len(tickets) > 0 {
			wait = pollInterval
		} else if err != nil && ctx.Err() == nil {
			logr.FromContextOrDiscard(ctx).Error(err, "Cannot collect leftover Jobs")
		}
		select {
		case <-ctx.Done():
		case <-q.changed:
		case <-time.After(wait):
		}
	}
}

func (q *queue) pass(ctx context.Context, tickets []*ticket) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	seen, err := q.survey(ctx)
	if err != nil {
		for _, t := range tickets {
			t.send(jobState{err: err})
		}
		return err
	}
	for name, found := range seen {
		if q.unwanted(name) && found.job.DeletionTimestamp == nil {
			failure := q.api.BatchV1().Jobs(q.namespace).Delete(ctx, name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
			if err = errors.Join(err, failure); failure == nil {
				delete(seen, name)
			}
		}
	}
	for _, t := range tickets {
		found, exists := seen[t.wanted.Name]
		if !exists && t.hasTurn.Load() && len(seen) < q.room {
			if found = q.create(ctx, t.wanted); found.err == nil {
				seen[t.wanted.Name] = found
			}
		}
		t.send(found)
	}
	return err
}

// holdTurn waits for a ticket's turn among the namespaces, and holds it until the context ends.
func (q *queue) holdTurn(ctx context.Context, t *ticket) {
	if leave, err := q.lane.Enter(ctx, t.tenant); err == nil {
		defer leave()
		q.update(func() { t.hasTurn.Store(true) })
		<-ctx.Done()
	}
}

func (q *queue) unwanted(name string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return (q.released == nil || q.released[name]) && !slices.ContainsFunc(q.tickets, func(t *ticket) bool { return t.wanted.Name == name })
}

// survey finds this operator's Jobs, by name.
func (q *queue) survey(ctx context.Context) (map[string]jobState, error) {
	ours := metav1.ListOptions{LabelSelector: q.selector}
	jobs, err := q.api.BatchV1().Jobs(q.namespace).List(ctx, ours)
	pods := &corev1.PodList{}
	if err == nil && len(jobs.Items) > 0 {
		pods, err = q.api.CoreV1().Pods(q.namespace).List(ctx, ours)
	}
	if err != nil {
		return nil, err
	}
	seen := map[string]jobState{}
	for _, job := range jobs.Items {
		found := jobState{job: &job}
		for _, pod := range pods.Items {
			if metav1.IsControlledBy(&pod, &job) {
				found.pods = append(found.pods, pod)
			}
		}
		seen[job.Name] = found
	}
	return seen, nil
}

func (q *queue) create(ctx context.Context, wanted *batchv1.Job) jobState {
	job, err := q.api.BatchV1().Jobs(q.namespace).Create(ctx, wanted, metav1.CreateOptions{})
	switch {
	case apierrors.IsInvalid(err):
		return jobState{err: invalid.Errorf("correct spec.job, or ask the administrator to correct the template: %w", err)}
	case err != nil:
		return jobState{err: fmt.Errorf("creating a Job: %w", err)}
	}
	return jobState{job: job}
}

func (t *ticket) send(latest jobState) {
	select {
	case <-t.states:
	default:
	}
	t.states <- latest
}

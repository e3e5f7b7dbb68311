package notify

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/task"
)

// remindEvery is how often Alertmanager is told again of each concern, as it forgets alerts when it restarts.
const remindEvery = 15 * time.Minute

// Courier delivers outboxes in the background, so that no receiver can delay a forecast or another receiver.
type Courier struct {
	receivers Receivers
	// jobs give the number of the last notice that was accepted.
	jobs task.Runner[route, int64]
}

type route struct {
	client.ObjectKey
	receiver v1alpha1.ReceiverName
}

// NewCourier calls wake when a delivery has ended.
func NewCourier(receivers Receivers, now func() time.Time, wake func(client.ObjectKey)) *Courier {
	c := &Courier{receivers: receivers}
	c.jobs.Now, c.jobs.Finished = now, func(r route) { wake(r.ObjectKey) }
	return c
}

// Tell is the last step of a pass. It delivers what earlier passes wrote, and then observes the status as it now is.
func (c *Courier) Tell(ctx context.Context, object *v1alpha1.FlareForecast, now time.Time, decision reconcile.Decision) reconcile.Decision {
	state := &object.Status.Notifications
	deliveries, oldest := c.deliveries(object), state.Sequence
	for i := range deliveries {
		delivery := &deliveries[i]
		switch job := c.deliver(ctx, object, delivery, now); {
		case job.Running > 0:
			decision = decision.Busy()
		case job.Err != nil:
			decision = decision.WakeAt(job.RetryAt)
		case job.Result > 0 && delivery.Delivered < state.Sequence:
			decision = decision.Soon()
		}
		oldest = min(oldest, delivery.Delivered)
	}
	state.Receivers, state.Outbox = deliveries, slices.Clone(after(state.Outbox, oldest))
	markDeliveries(object)

	written := state.Sequence
	events, again := Observe(object, now)
	if state.Sequence > written && len(deliveries) > 0 {
		decision = decision.Soon()
	}
	return decision.Announce(events...).WakeAt(again)
}

// deliveries follows spec.notify. A new receiver hears only of what comes after it.
func (c *Courier) deliveries(object *v1alpha1.FlareForecast) (deliveries []v1alpha1.Delivery) {
	state := &object.Status.Notifications
	for _, name := range object.Spec.Notify {
		deliveries = append(deliveries, v1alpha1.Delivery{Name: name, Delivered: state.Sequence})
	}
	for _, known := range state.Receivers {
		if i := slices.Index(object.Spec.Notify, known.Name); i >= 0 {
			deliveries[i] = known
		} else {
			c.jobs.Forget(route{client.ObjectKeyFromObject(object), known.Name})
		}
	}
	return deliveries
}

func after(outbox []v1alpha1.Notice, sequence int64) []v1alpha1.Notice {
	if i := slices.IndexFunc(outbox, func(n v1alpha1.Notice) bool { return n.Sequence > sequence }); i >= 0 {
		return outbox[i:]
	}
	return nil
}

// deliver keeps one job going for a receiver, and notes how the last one ended.
func (c *Courier) deliver(ctx context.Context, object *v1alpha1.FlareForecast, delivery *v1alpha1.Delivery, now time.Time) (job task.State[int64]) {
	state, to := &object.Status.Notifications, route{client.ObjectKeyFromObject(object), delivery.Name}
	pending := slices.Clone(after(state.Outbox, delivery.Delivered))
	if len(pending) > 0 {
		missed := pending[0].Sequence - 1 - delivery.Delivered
		delivery.Delivered, delivery.Dropped = delivery.Delivered+missed, delivery.Dropped+missed
	}
	receiver, err := c.receivers.find(delivery.Name, object.Namespace)
	if err != nil {
		delivery.Error = err.Error()
		return job
	}
	var name string
	var standing []v1alpha1.Notice
	if receiver.Type == Alertmanager && len(pending) == 0 {
		standing = reminders(object, now)
	}
	switch {
	case len(pending) > 0 && delivery.Error != "":
		name = fmt.Sprint("up to ", state.Sequence) // so that news waits for no backoff
	case len(pending) > 0:
	case len(standing) > 0:
		name = fmt.Sprint("reminder ", now.Truncate(remindEvery).Unix())
	default:
		c.jobs.Forget(to)
		delivery.Error = ""
		return job
	}
	from := c.receivers.origin(object)
	job = c.jobs.Poll(ctx, to, fmt.Sprint(object.UID, delivery.Delivered, name), func(ctx context.Context) (accepted int64, err error) {
		if len(pending) == 0 {
			return 0, receiver.fire(ctx, from, standing...)
		}
		for _, notice := range pending {
			if err := receiver.send(ctx, from, notice); err != nil {
				return accepted, err
			}
			accepted = notice.Sequence
		}
		return accepted, nil
	})
	if job.Running == 0 {
		if delivery.Delivered, delivery.Error = max(delivery.Delivered, job.Result), ""; job.Err != nil {
			delivery.Error = job.Err.Error()
		}
	}
	return job
}

func markDeliveries(object *v1alpha1.FlareForecast) {
	var failures []string
	for _, delivery := range object.Status.Notifications.Receivers {
		if delivery.Error != "" {
			failures = append(failures, fmt.Sprintf("Receiver %s: %s", delivery.Name, delivery.Error))
		}
	}
	switch {
	case len(object.Spec.Notify) == 0:
		meta.RemoveStatusCondition(&object.Status.Conditions, v1alpha1.ConditionNotified)
	case len(failures) > 0:
		reconcile.Mark(object, v1alpha1.ConditionNotified, metav1.ConditionFalse, v1alpha1.ReasonDeliveryFailed, strings.Join(failures, ". "))
	default:
		reconcile.Mark(object, v1alpha1.ConditionNotified, metav1.ConditionTrue, v1alpha1.ReasonDelivered, "No receiver is failing")
	}
}

// Forget stops the deliveries of an object that is gone.
func (c *Courier) Forget(key client.ObjectKey) {
	for _, receiver := range c.receivers.Receivers {
		c.jobs.Forget(route{key, receiver.Name})
	}
}

// Close stops all deliveries. What was not delivered stays in the outboxes.
func (c *Courier) Close() { c.jobs.Close() }

package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/go-logr/logr"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/progress"
)

// startPatience is how long a Job may hold its place with no Pod running.
const startPatience = 30 * time.Minute

// watch turns what a Job and its Pods say into progress, or into the cause of a failure.
type watch struct {
	run run
	job string
	// reports has each shard's latest.
	reports []report
	// records is how many all shards measure together, or zero in another stage.
	records int
	// idleSince is when the Job was first seen with no Pod running, or zero if one is.
	idleSince time.Time
}

// await waits for the Job to end. It keeps waiting while the API server or store fails, as returning would delete the Job.
func (w *watch) await(ctx context.Context, states <-chan jobState) error {
	for {
		var latest jobState
		select {
		case <-ctx.Done():
			return ctx.Err()
		case latest = <-states:
		}
		switch {
		case invalid.Is(latest.err):
			return latest.err
		case latest.err != nil:
			progress.Report(ctx, fmt.Sprintf("waiting for the cluster: %.300v", latest.err), 0, 0)
		case latest.job == nil:
			progress.Report(ctx, "waiting for other objects' Jobs", 0, 0)
		case holds(latest.job, batchv1.JobComplete):
			return nil
		case holds(latest.job, batchv1.JobFailed):
			w.refresh(ctx, latest.pods)
			return w.failure(ctx, latest.pods)
		default:
			w.refresh(ctx, latest.pods)
			step := w.step(latest.pods)
			if !w.idleSince.IsZero() && time.Since(w.idleSince) > startPatience {
				return fmt.Errorf("after %s %s, it has given its place to others and will try again; check spec.job", startPatience, step.Name)
			}
			progress.Report(ctx, step.Name, step.Done, step.Total)
		}
	}
}

func holds(job *batchv1.Job, condition batchv1.JobConditionType) bool {
	return slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return c.Type == condition && c.Status == corev1.ConditionTrue
	})
}

// refresh reads the reports of shards that have started and not finished.
func (w *watch) refresh(ctx context.Context, pods []corev1.Pod) {
	for shard, known := range w.reports {
		finished := w.records > 0 && known.Step.Total > 0 && known.Step.Done == known.Step.Total && known.Failure == ""
		if finished || !slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
			return pod.Annotations[batchv1.JobCompletionIndexAnnotation] == strconv.Itoa(shard) && pod.Status.Phase != corev1.PodPending
		}) {
			continue
		}
		if latest, err := read[report](ctx, w.run, reportName(w.job, shard)); err == nil {
			w.reports[shard] = latest
		}
	}
}

func (w *watch) step(pods []corev1.Pod) progress.Step {
	step := w.reports[0].Step
	if w.records > 0 {
		step = progress.Step{Name: measureStep, Total: w.records}
		for _, one := range w.reports {
			step.Done += one.Step.Done
		}
	}
	if slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning }) {
		w.idleSince = time.Time{}
	} else {
		w.idleSince = cmp.Or(w.idleSince, time.Now())
		step.Name = "waiting for a Pod"
		if cause := cmp.Or(whyPending(pods), w.reported(), whyFailed(pods)); cause != "" {
			step.Name += fmt.Sprintf(" (%.300s)", cause)
		}
	}
	step.Name = cmp.Or(step.Name, "working") + " in Job " + w.job
	return step
}

// reported is the first failure that a worker has put in words.
func (w *watch) reported() string {
	for _, one := range w.reports {
		if one.Failure != "" {
			return one.Failure
		}
	}
	return ""
}

func (w *watch) failure(ctx context.Context, pods []corev1.Pod) error {
	for _, one := range w.reports {
		if one.Invalid {
			return invalid.Errorf("%s", one.Failure)
		}
	}
	// The Pods' own words go with the Job, and may describe the installation, so only the log has them.
	for _, pod := range pods {
		if end := termination(pod); end != nil {
			logr.FromContextOrDiscard(ctx).Error(errors.New(end.Message), "A Job's Pod failed", "pod", pod.Name, "reason", end.Reason)
		}
	}
	return fmt.Errorf("the Job %s failed, and what it finished is kept: %s", w.job, cmp.Or(w.reported(), whyFailed(pods), "its Pods are gone"))
}

// whyPending says why a Pod cannot start.
func whyPending(pods []corev1.Pod) string {
	for _, pod := range pods {
		for _, condition := range pod.Status.Conditions {
			if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
				return condition.Message
			}
		}
		for _, container := range pod.Status.ContainerStatuses {
			if container.State.Waiting != nil {
				return container.State.Waiting.Reason
			}
		}
	}
	return ""
}

// whyFailed says how a Pod failed.
func whyFailed(pods []corev1.Pod) string {
	for _, pod := range pods {
		switch end := termination(pod); {
		case end != nil && end.Reason == "OOMKilled":
			return "a Pod ran out of memory; raise spec.job.resources.limits.memory"
		case end != nil:
			return fmt.Sprintf("a Pod ended with exit code %d; the administrator can read its log", end.ExitCode)
		}
	}
	return ""
}

func termination(pod corev1.Pod) *corev1.ContainerStateTerminated {
	for _, container := range pod.Status.ContainerStatuses {
		if end := container.State.Terminated; end != nil && end.ExitCode != 0 {
			return end
		}
	}
	return nil
}

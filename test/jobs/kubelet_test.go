package jobs

import (
	"context"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"
)

// noSuchPool is the value of the node label "pool" that no node has.
const noSuchPool = "absent"

// kubelet stands in for the scheduler and the nodes. It runs each Pod's arguments as a process of the
// operator's binary, and reports its status. It mounts nothing, and enforces no limit.
type kubelet struct {
	t       *testing.T
	pods    typedcorev1.PodInterface
	program string
	running sync.WaitGroup

	mu   sync.Mutex
	seen map[types.UID]*container
}

type container struct {
	pod corev1.Pod
	// command is nil for a Pod that fits no node.
	command *exec.Cmd
}

func startKubelet(t *testing.T, pods typedcorev1.PodInterface, program string) *kubelet {
	k := &kubelet{t: t, pods: pods, program: program, seen: map[types.UID]*container{}}
	k.running.Go(func() {
		for ctx := t.Context(); ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			if list, err := pods.List(ctx, metav1.ListOptions{}); err == nil {
				k.sync(ctx, list.Items)
			}
		}
	})
	t.Cleanup(k.running.Wait)
	return k
}

func (k *kubelet) sync(ctx context.Context, pods []corev1.Pod) {
	k.mu.Lock()
	defer k.mu.Unlock()
	wanted := map[types.UID]bool{}
	for _, pod := range pods {
		if wanted[pod.UID] = pod.DeletionTimestamp == nil; wanted[pod.UID] && k.seen[pod.UID] == nil {
			k.seen[pod.UID] = &container{pod: pod, command: k.start(ctx, pod)}
		}
	}
	for uid, known := range k.seen {
		if !wanted[uid] {
			known.signal(syscall.SIGTERM)
		}
	}
}

func (c *container) signal(signal syscall.Signal) {
	if c.command != nil {
		_ = c.command.Process.Signal(signal) // it may have ended
	}
}

func (k *kubelet) start(ctx context.Context, pod corev1.Pod) *exec.Cmd {
	if pod.Spec.NodeSelector["pool"] == noSuchPool {
		k.report(ctx, pod, corev1.PodStatus{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{{
			Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: "0/3 nodes are available",
		}}})
		return nil
	}
	spec := pod.Spec.Containers[0]
	command, printed := exec.CommandContext(ctx, k.program, spec.Args...), &strings.Builder{}
	command.Stderr, command.Env = printed, []string{}
	for _, variable := range spec.Env {
		if from := variable.ValueFrom; from != nil {
			_, label, _ := strings.Cut(from.FieldRef.FieldPath, "metadata.labels['")
			variable.Value = pod.Labels[strings.TrimSuffix(label, "']")]
		}
		command.Env = append(command.Env, variable.Name+"="+variable.Value)
	}
	if err := command.Start(); err != nil {
		if ctx.Err() == nil {
			k.t.Error(err)
		}
		return nil
	}
	k.running.Go(func() {
		k.report(ctx, pod, corev1.PodStatus{Phase: corev1.PodRunning})
		status := corev1.PodStatus{Phase: corev1.PodSucceeded}
		if command.Wait() != nil {
			status.Phase = corev1.PodFailed
			k.t.Logf("Pod %s: %s %s", pod.Name, command.ProcessState, printed)
		}
		end := &corev1.ContainerStateTerminated{ExitCode: int32(command.ProcessState.ExitCode()), Message: printed.String(), FinishedAt: metav1.Now()}
		if end.ExitCode < 0 {
			end.ExitCode = 128 + int32(syscall.SIGKILL)
		}
		status.ContainerStatuses = []corev1.ContainerStatus{{Name: spec.Name, Image: spec.Image, State: corev1.ContainerState{Terminated: end}}}
		k.report(ctx, pod, status)
	})
	return command
}

func (k *kubelet) report(ctx context.Context, pod corev1.Pod, status corev1.PodStatus) {
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		latest, err := k.pods.Get(ctx, pod.Name, metav1.GetOptions{})
		if err == nil {
			status.QOSClass = latest.Status.QOSClass
			latest.Status = status
			_, err = k.pods.UpdateStatus(ctx, latest, metav1.UpdateOptions{})
		}
		return err
	})
	if err != nil && ctx.Err() == nil {
		k.t.Logf("reporting on Pod %s: %v", pod.Name, err)
	}
}

// containers returns all that there have been for Jobs whose names start with a prefix.
func (k *kubelet) containers(prefix string) (found []*container) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, known := range k.seen {
		if strings.HasPrefix(known.pod.Name, prefix) {
			found = append(found, known)
		}
	}
	return found
}

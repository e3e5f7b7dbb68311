package faults

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// replica is one life of one of the operator's two processes.
type replica struct {
	process *os.Process
	ended   chan struct{}

	mu  sync.Mutex
	log bytes.Buffer
}

func (r *replica) Write(text []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(text)
}

func (r *replica) printed() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.String()
}

func (r *replica) alive() bool {
	select {
	case <-r.ended:
		return false
	default:
		return true
	}
}

func (r *replica) leads() bool { return r.alive() && strings.Contains(r.printed(), "acquired lease") }

func (r *replica) signal(signal syscall.Signal) { _ = r.process.Signal(signal) } // it may have ended

func (r *replica) kill() {
	r.signal(syscall.SIGKILL)
	<-r.ended
}

// revive does a kubelet's part, and starts each replica that is not running.
func (w *world) revive() {
	for i, old := range w.replicas {
		if old != nil && old.alive() {
			continue
		}
		if old != nil && (strings.Contains(old.printed(), "panic") || strings.Contains(old.printed(), "fatal error")) {
			w.Fatalf("a replica panicked:\n%s", old.printed())
		}
		next := &replica{ended: make(chan struct{})}
		command := exec.Command(w.command[0], slices.Concat(w.command[1:], []string{"--at", w.now().Format(time.RFC3339Nano)})...)
		command.Stdout, command.Stderr = next, next
		w.must(command.Start())
		next.process = command.Process
		go func() {
			_ = command.Wait() // most are killed
			close(next.ended)
		}()
		w.replicas[i] = next
		w.starts++
	}
}

// leader waits for one.
func (w *world) leader() (found *replica) {
	w.Helper()
	w.eventually("a leader", func() bool {
		for _, candidate := range w.replicas {
			if candidate.leads() {
				found = candidate
			}
		}
		return found != nil
	})
	return found
}

func (w *world) standby(leader *replica) *replica {
	return w.replicas[1-slices.Index(w.replicas[:], leader)]
}

// expireLease saves waiting 15 seconds.
func (w *world) expireLease() {
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: "flare-system", Name: "flare-operator"}}
	w.must(w.api.Patch(w.Context(), lease, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"holderIdentity": ""}}`))))
}

func (w *world) now() time.Time { return time.Now().Add(time.Duration(w.offset.Load())).UTC() }

// jumpTo restarts both replicas with another clock.
func (w *world) jumpTo(at time.Time) {
	for _, running := range w.replicas {
		running.kill()
	}
	w.catchUp()
	w.expireLease()
	w.offset.Store(int64(time.Until(at)))
	w.leader()
}

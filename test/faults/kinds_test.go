package faults

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

// kind is one sort of fault.
type kind struct {
	name string
	// weight is its share of a long run. Those that take 15 seconds have little.
	weight int
	// inject reports whether the fault struck. One that met no work is not counted.
	inject func(*world) bool
}

var kinds = []kind{
	{"SIGKILL at a random moment", 10, (*world).killAtRandom},
	{"SIGKILL in a build", 6, (*world).killInBuild},
	{"SIGKILL in a training", 8, (*world).killInTraining},
	{"SIGKILL as a slot is written", 12, (*world).killAtSlot},
	{"failover, Lease expired by the test", 3, func(w *world) bool { return w.failOver(true) }},
	{"failover, Lease left to expire", 1, func(w *world) bool { return w.failOver(false) }},
	{"leader frozen at a slot, and woken after a failover", 3, (*world).freezeLeader},
	{"API server killed", 1, (*world).restartAPIServer},
	{"store full", 6, func(w *world) bool { return w.failStore(full) }},
	{"store unreachable", 6, func(w *world) bool { return w.failStore(unreachable) }},
	{"store silent, with late writes", 4, func(w *world) bool { return w.failStore(silent) }},
	{"store's replies to writes lost", 4, func(w *world) bool { return w.failStore(forgetful) }},
	{"artifact or promotion corrupted", 8, func(w *world) bool { return w.damage(false) }},
	{"artifact or promotion deleted", 8, func(w *world) bool { return w.damage(true) }},
	{"flare between slots, with the receiver down and the leader killed", 4, (*world).flareUnheard},
	{"clock forwards", 8, (*world).jumpForwards},
	{"clock back", 8, (*world).jumpBack},
	{"objects restored without status", 10, (*world).restore},
	{"spec that passes the gate", 6, func(w *world) bool { return w.changeSpec(passes) }},
	{"spec that fails the gate", 6, func(w *world) bool { return w.changeSpec(fails) }},
}

// aim is how long a fault waits for the work that it is aimed at.
const aim = 15 * time.Second

func pick[T any](w *world, options ...T) T { return options[w.random.IntN(len(options))] }

func (w *world) upTo(longest time.Duration) time.Duration {
	return time.Duration(w.random.Int64N(int64(longest)))
}

func (w *world) pause(longest time.Duration) { w.within(w.upTo(longest), func() bool { return false }) }

func (w *world) rebuild() {
	w.changes++
	w.apply(rows, datasetSpec(w.changes))
}

func (w *world) retrain(minTSS float64) {
	w.changes++
	w.apply(steady, modelSpec(w.changes, minTSS))
}

func (w *world) request() {
	w.changes++
	for _, id := range working {
		patch := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: "%d"}}}`, v1alpha1.ReconcileAnnotation, w.changes)
		w.must(w.api.Patch(w.Context(), object(id), client.RawPatch(types.MergePatchType, patch)))
	}
}

// lead is how long before a slot the replicas are started, so that they are about ready when it comes.
const lead = 700 * time.Millisecond

func (w *world) nextSlot() time.Time { return w.now().Add(lead).Truncate(time.Minute).Add(time.Minute) }

// newSlot is a slot that was never issued, whatever the clock has done.
func (w *world) newSlot() time.Time {
	return slices.MaxFunc(append(w.issuedSlots(), w.now().Truncate(time.Minute)), time.Time.Compare).Add(time.Minute)
}

func (w *world) issuedSlots() (slots []time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, written := range w.history.writes {
		if written.entry.Trigger == ledger.OnSchedule {
			slots = append(slots, written.entry.Slot)
		}
	}
	return slots
}

// stir gives the operator some work for a fault to meet.
func (w *world) stir() {
	pick(w, w.request, w.rebuild, func() { w.retrain(passes) }, func() { w.jumpTo(w.nextSlot().Add(-lead)) })()
}

func (w *world) killAtRandom() bool {
	w.stir()
	w.pause(1500 * time.Millisecond)
	w.leader().kill()
	w.expireLease()
	return true
}

// strike sends a signal to the leader at the moment of a request to the store, and returns it if that came.
// The request is carried out before the signal, or else once release is closed, if its sender still lives.
func (w *world) strike(wire tripwire, signal syscall.Signal, work func()) *replica {
	wire.sprung, wire.release = make(chan struct{}), make(chan struct{})
	w.release = sync.OnceFunc(func() { close(wire.release) })
	w.Cleanup(w.release)
	w.proxy.arm(&wire)
	defer w.proxy.arm(nil)
	work()
	select {
	case <-wire.sprung:
	case <-time.After(aim):
		w.release()
		return nil
	}
	leader := w.leader()
	leader.signal(signal)
	return leader
}

func (w *world) killAt(method, folder string, work func()) bool {
	struck := w.strike(tripwire{method: method, folder: folder, after: pick(w, false, true)}, syscall.SIGKILL, work)
	if struck != nil {
		<-struck.ended
		w.expireLease()
		w.release()
	}
	return struck != nil
}

func (w *world) killInBuild() bool { return w.killAt(http.MethodPut, "datasets/", w.rebuild) }

func (w *world) killInTraining() bool {
	folder, method := pick(w, "datasets/", "models/", "reports/", "trainings/", "promotions/"), http.MethodPut
	if folder == "datasets/" {
		folder, method = "trainings/", http.MethodGet // a training's first step
	}
	return w.killAt(method, folder, func() { w.retrain(passes) })
}

// aimAtSlot gives the key of a slot that was never issued, and the work that brings it about.
func (w *world) aimAtSlot() (key string, work func()) {
	if !v1alpha1.Holds(w.get(steady), v1alpha1.ConditionReady) {
		w.retrain(passes) // in case damage has left nothing to serve
	}
	slot := w.newSlot()
	return "ledger/" + object(working[0]).GetName() + slot.Format("/2006-01/02T150405Z.json"), func() { w.jumpTo(slot.Add(-lead)) }
}

func (w *world) killAtSlot() bool {
	key, work := w.aimAtSlot()
	defer w.awaitSlot()
	return w.killAt(http.MethodPut, key, work)
}

// awaitSlot gives the leader some time to bring the first forecast up to its clock.
func (w *world) awaitSlot() {
	w.leader()
	w.within(aim/3, func() bool {
		status := w.forecast(working[0])
		ahead := convert.When(status.NextRunAt).Sub(w.now())
		return ahead > 0 && ahead <= time.Minute && status.PendingSlot == nil
	})
}

func (w *world) failOver(expire bool) bool {
	w.stir()
	w.pause(time.Second)
	leader := w.leader()
	standby := w.standby(leader)
	leader.kill()
	if expire {
		w.expireLease()
	}
	// The dead replica stays down, so that it is the other one that takes over.
	for deadline := time.Now().Add(time.Minute); standby.alive() && !standby.leads(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatal("the standby did not take over")
		}
	}
	return standby.leads()
}

// freezeLeader makes two leaders, of which the old one wakes in the middle of issuing a slot.
func (w *world) freezeLeader() bool {
	key, work := w.aimAtSlot()
	frozen := w.strike(tripwire{method: http.MethodPut, folder: key}, syscall.SIGSTOP, work)
	if frozen == nil {
		return false
	}
	w.expireLease()
	replaced := w.within(aim, w.standby(frozen).leads)
	w.within(aim/3, func() bool { return len(w.keys(key)) > 0 })
	w.release()
	frozen.signal(syscall.SIGCONT)
	w.request()
	w.within(time.Second, func() bool { return false })
	frozen.kill() // it would end itself within ten seconds
	return replaced
}

func (w *world) restartAPIServer() bool {
	w.stir()
	w.pause(time.Second)
	w.cluster.RestartAPIServer()
	w.catchUp()
	return true
}

func (w *world) failStore(how outage) bool {
	if pick(w, false, true) {
		w.jumpTo(w.newSlot().Add(-2 * lead))
	}
	w.proxy.fail(how)
	defer w.proxy.fail(healthy)
	w.request()
	pick(w, w.rebuild, func() { w.retrain(passes) })()
	struck := w.within(aim, func() bool { _, affected := w.proxy.state(); return affected > 0 })
	w.pause(4 * time.Second)
	return struck
}

// damage spoils something that the statuses rest on.
func (w *world) damage(remove bool) bool {
	var keys []string
	add := func(kind store.Kind, artifact *v1alpha1.Artifact) {
		if artifact != nil {
			keys = append(keys, kind.Key(store.Digest(artifact.Digest)))
		}
	}
	trained := w.model(steady)
	add(store.Datasets, w.get(rows).(*v1alpha1.FlareDataset).Status.Artifact)
	add(store.Reports, trained.Report)
	if trained.Serving != nil {
		add(store.Models, &trained.Serving.Artifact)
	}
	promotions := w.keys("promotions/" + object(steady).GetName() + "/")
	keys = append(keys, promotions[max(0, len(promotions)-1):]...)
	if len(keys) == 0 {
		return false
	}
	key := pick(w, keys...)
	body, err := w.bucket.ReadAll(w.Context(), key)
	if err != nil {
		return false // it has been deleted before
	}
	if remove {
		w.must(w.bucket.Delete(w.Context(), key))
	} else {
		body[w.random.IntN(len(body))]++
		w.must(w.bucket.WriteAll(w.Context(), key, body, nil))
	}
	w.request()
	w.pause(time.Second)
	return true
}

func (w *world) jumpForwards() bool {
	w.jumpTo(w.nextSlot().Add(w.upTo(pick(w, 10*time.Minute, 6*time.Hour, 72*time.Hour))))
	w.awaitSlot()
	return true
}

// jumpBack goes to just before a slot that has been issued, or to hours before that.
func (w *world) jumpBack() bool {
	slots := slices.DeleteFunc(w.issuedSlots(), w.now().Before)
	if len(slots) == 0 {
		return false
	}
	slot := pick(w, slots[max(0, len(slots)-20):]...).Add(-pick(w, 0, 0, 5*time.Hour))
	// While JSOC is down, forecasts from the future stay in the statuses for longer.
	w.services.SetFault(upstream.JSOC, pick(w, fakesun.Healthy, fakesun.Outage))
	w.jumpTo(slot.Add(-2 * lead))
	w.within(aim, func() bool { return w.now().After(slot) })
	w.services.SetFault(upstream.JSOC, fakesun.Healthy)
	w.awaitSlot()
	return true
}

// restore deletes some objects, and applies them again in another order, as a restore from Git does.
func (w *world) restore() bool {
	ids := slices.Sorted(maps.Keys(w.specs))
	w.random.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	ids = ids[:1+w.random.IntN(len(ids))]
	for _, id := range ids {
		w.must(w.api.Delete(w.Context(), object(id)))
	}
	w.pause(300 * time.Millisecond)
	for _, id := range slices.Backward(ids) {
		w.apply(id, w.specs[id])
	}
	w.pause(2 * time.Second)
	return true
}

func (w *world) changeSpec(minTSS float64) bool {
	w.retrain(minTSS)
	judged := w.within(aim, func() bool {
		trained := w.get(steady)
		return v1alpha1.Holds(trained, v1alpha1.ConditionReady) || v1alpha1.Holds(trained, v1alpha1.ConditionStalled)
	})
	if got := v1alpha1.Holds(w.get(steady), v1alpha1.ConditionReady); got && minTSS == fails {
		w.Fatal("a model that cannot pass its gate is Ready")
	}
	w.request()
	return judged
}

package batch

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func named(name string) *batchv1.Job { return &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Name: name}} }

func TestLeftoversGoOnlyAfterTheTimeForAdoption(t *testing.T) {
	changes := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var found batchv1.JobList
		if r.Method != http.MethodGet {
			changes <- r.Method + " " + path.Base(r.URL.Path)
		} else if path.Base(r.URL.Path) == "jobs" {
			found.Items = []batchv1.Job{*named("adopted"), *named("leftover")}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(found)
	}))
	defer server.Close()
	q := &queue{api: kubernetes.NewForConfigOrDie(&rest.Config{Host: server.URL}), namespace: "home", room: 2, released: map[string]bool{}}
	for _, name := range []string{"new", "adopted"} {
		claimed := &ticket{wanted: named(name), states: make(chan jobState, 1)}
		claimed.hasTurn.Store(name == "new")
		q.claim(claimed)
	}
	check(t, q.pass(t.Context(), q.tickets))
	if len(changes) > 0 {
		t.Fatalf("%s, while there was no room and adoption was open", <-changes)
	}
	q.released = nil
	check(t, q.pass(t.Context(), q.tickets))
	close(changes)
	if got := []string{<-changes, <-changes, <-changes}; !slices.Equal(got, []string{"DELETE leftover", "POST jobs", ""}) {
		t.Errorf("the changes were %q", got)
	}
}

func TestATokenLastsAsLongAsItsJob(t *testing.T) {
	var q queue
	q.claim(&ticket{wanted: named("local")})
	release := q.claim(&ticket{wanted: named("remote"), token: "secret"})
	if !q.hasToken("secret") || q.hasToken("") || q.hasToken("other") {
		t.Error("the wrong tokens are honoured")
	}
	if release(); q.hasToken("secret") {
		t.Error("the token outlived its Job")
	}
}

func TestAFailedJobGivesItsCause(t *testing.T) {
	failed := named("job")
	failed.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobFailed, Status: corev1.ConditionTrue}}
	for _, c := range []struct {
		left          report
		reason, cause string
	}{
		{report{Failure: "JSOC is down"}, "Error", "JSOC is down"},
		{report{Failure: "bad.csv has no rows", Invalid: true}, "Error", "bad.csv has no rows"},
		{report{}, "OOMKilled", "raise spec.job.resources.limits.memory"},
		{report{}, "Error", "exit code 137"},
	} {
		w := &watch{run: run{newStore(t).Namespace("a"), "run"}, job: "job", reports: make([]report, 2)}
		check(t, write(t.Context(), w.run, reportName("job", 1), c.left))
		pod := corev1.Pod{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{batchv1.JobCompletionIndexAnnotation: "1"}}}
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{State: corev1.ContainerState{
			Terminated: &corev1.ContainerStateTerminated{ExitCode: 137, Reason: c.reason, Message: "private"},
		}}}
		states := make(chan jobState, 1)
		states <- jobState{job: failed, pods: []corev1.Pod{pod}}
		err := w.await(t.Context(), states)
		if err == nil || !strings.Contains(err.Error(), c.cause) || strings.Contains(err.Error(), "private") || invalid.Is(err) != c.left.Invalid {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestNamespacesTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := &New(Options{Policy: Policy{Template: &corev1.PodTemplate{}, MaxJobs: 2}}).queue
		tickets, end := map[string]*ticket{}, map[string]context.CancelFunc{}
		for _, name := range []string{"a1", "a2", "a3", "b1", "b2", "c1"} {
			ctx, cancel := context.WithCancel(t.Context())
			tickets[name], end[name] = &ticket{tenant: name[:1]}, cancel
			go q.holdTurn(ctx, tickets[name])
			synctest.Wait()
		}
		var order []string
		for ended := range len(tickets) {
			for _, name := range slices.Sorted(maps.Keys(tickets)) {
				if tickets[name].hasTurn.Load() && !slices.Contains(order, name) {
					order = append(order, name)
				}
			}
			end[order[ended]]()
			synctest.Wait()
		}
		if want := []string{"a1", "b1", "c1", "a2", "b2", "a3"}; !slices.Equal(order, want) {
			t.Errorf("the order is %v, want %v", order, want)
		}
	})
}

func TestAJobThatCannotStartGivesWay(t *testing.T) {
	w := &watch{job: "job", reports: make([]report, 1), idleSince: time.Now().Add(-startPatience - time.Second)}
	states := make(chan jobState, 1)
	states <- jobState{job: named("job"), pods: []corev1.Pod{{Status: corev1.PodStatus{
		Phase:             corev1.PodPending,
		ContainerStatuses: []corev1.ContainerStatus{{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}}}},
	}}}}
	if err := w.await(t.Context(), states); invalid.Is(err) || !strings.Contains(err.Error(), "ImagePullBackOff") {
		t.Errorf("the error is %v", err)
	}
}

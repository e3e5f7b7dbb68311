package jobs

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

const (
	datasetKind, modelKind = v1alpha1.KindDataset, v1alpha1.KindModel
	fromFiles              = "sharp: {files: [sharp.csv]}, flares: {files: [flares.csv]}, cadence: 6h"
)

type (
	dataset = v1alpha1.FlareDataset
	model   = v1alpha1.FlareModel
)

func TestJobs(t *testing.T) {
	in := install(t)
	_ = t.Run("shards survive a kill and a restart", in.testShards) &&
		t.Run("training", in.testTraining) &&
		t.Run("refusals", in.testRefusals) &&
		t.Run("waiting and deletion", in.testWaiting) &&
		t.Run("not enabled", in.testDisabled)
}

func (in *installation) testShards(t *testing.T) {
	rows := fmt.Sprintf("start: %q, end: %q, cadence: 12h, target: {class: C1.0}, features: [USFLUX, TOTBSQ, VTWIST, R_VALUE]",
		mapped.Start.Format(time.DateOnly), mapped.End.Format(time.DateOnly))
	in.public.allowance.Store(400)
	in.apply(t, datasetKind, "sharded", rows+", job: {shards: 3}")
	in.apply(t, datasetKind, "whole", rows+fmt.Sprintf(", sharp: {url: %q}, flares: {url: %[1]q}", in.mirror.url))
	await[dataset](t, in, "sharded", func(object v1alpha1.Object) bool {
		return atStep("magnetograms in Job flare-measure-")(object) && object.Common().Progress.Done > 0 && in.public.allowance.Load() < 0
	})
	if reply, err := http.Post("http://"+in.relay, "", nil); err != nil || reply.Body.Close() != nil || reply.StatusCode != http.StatusForbidden {
		t.Errorf("the relay answered a caller with no token: %v, %v", reply, err)
	}
	testcluster.Eventually(t, "three shards", func() bool { return len(in.nodes.containers("flare-measure-")) == 3 })
	for _, shard := range in.nodes.containers("flare-measure-") {
		if shard.pod.Annotations[batchv1.JobCompletionIndexAnnotation] == "1" {
			shard.signal(syscall.SIGKILL)
		}
	}
	in.restart(in.jobArgs...)
	// The operator has work of its own for the same JSOC.
	in.apply(t, datasetKind, "beside", "start: 2022-01-01T00:00:00Z, end: 2022-07-01T00:00:00Z")
	close(in.public.resume)

	sharded, whole := await[dataset](t, in, "sharded", ready), await[dataset](t, in, "whole", ready)
	await[dataset](t, in, "beside", ready)
	if sharded.Status.Artifact.Digest != whole.Status.Artifact.Digest {
		t.Errorf("Jobs built %+v,\nand the operator %+v", sharded.Status, whole.Status)
	}
	for _, reason := range []string{"NoMagnetogram", "MissingValue"} {
		if dropped := fmt.Sprint(sharded.Status.Dropped); !strings.Contains(dropped, reason) {
			t.Errorf("no record was dropped as %s: %s", reason, dropped)
		}
	}
	starts := map[string]int{}
	for _, one := range in.nodes.containers("flare-") {
		starts[one.pod.Labels["flare-operator.io/stage"]+one.pod.Annotations[batchv1.JobCompletionIndexAnnotation]]++
	}
	if want := map[string]int{"build0": 1, "measure0": 1, "measure1": 2, "measure2": 1, "assemble0": 1}; !maps.Equal(starts, want) {
		t.Errorf("Pods started: %v, want %v", starts, want)
	}
	if most := in.public.MostInFlight(upstream.JSOC); most != 1 {
		t.Errorf("JSOC had %d requests at once", most)
	}
	t.Logf("%d rows; %d files fetched by Jobs, and %d by the operator alone", sharded.Status.Rows, files(in.public), files(in.mirror))
	if sharded, alone := files(in.public), files(in.mirror); sharded > alone*5/4 {
		t.Errorf("Jobs fetched %d files where %d would do", sharded, alone)
	}
	in.awaitNoJobs(t)
	kept, err := store.Open(t.Context(), in.store)
	check(t, err)
	defer kept.Close()
	if left, err := kept.Namespace("default").List(t.Context(), "jobs/"); err != nil || len(left) > 0 {
		t.Errorf("the store still has %v, %v", left, err)
	}

	in.apply(t, datasetKind, "sharded", rows+", job: {shards: 2, resources: {limits: {cpu: 1}}}")
	if after := await[dataset](t, in, "sharded", ready); !after.Status.BuiltAt.Equal(sharded.Status.BuiltAt) {
		t.Error("a change of spec.job rebuilt the dataset")
	}
}

func files(of *services) int {
	return len(slices.DeleteFunc(of.Requests(upstream.JSOC), func(request string) bool { return !strings.HasPrefix(request, "/SUM") }))
}

func (in *installation) testTraining(t *testing.T) {
	const spec = "study: true, thresholds: {minTSS: 0.1}, features: [USFLUX, R_VALUE, TOTUSJH], "
	in.apply(t, datasetKind, "here", fromFiles)
	in.apply(t, datasetKind, "there", fromFiles+", job: {shards: 4}")
	in.apply(t, modelKind, "here", spec+"datasetRef: {name: here}")
	in.apply(t, modelKind, "there", spec+`datasetRef: {name: there}, job: {nodeSelector: {pool: big}, `+
		`resources: {requests: {cpu: 3}, limits: {memory: 1000Mi}}, tolerations: [{key: batch, operator: Exists}]}`)
	here, there := await[model](t, in, "here", ready), await[model](t, in, "there", ready)
	if here.Status.Artifact.Digest != there.Status.Artifact.Digest || here.Status.Study.Artifact.Digest != there.Status.Study.Artifact.Digest {
		t.Errorf("a Job made %+v,\nand the operator %+v", there.Status.Attempt, here.Status.Attempt)
	}
	if there.Status.Serving == nil {
		t.Error("the Job's model does not serve")
	}

	in.apply(t, modelKind, "there", spec+"datasetRef: {name: there}, job: {}")
	in.apply(t, modelKind, "here", spec+"datasetRef: {name: here}, job: {}")
	await[model](t, in, "here", ready)
	await[model](t, in, "there", ready)
	trainers := in.nodes.containers("flare-train-")
	if len(trainers) != 1 {
		t.Fatalf("%d Pods trained", len(trainers))
	}
	pod := trainers[0].pod.Spec
	resources := pod.Containers[0].Resources
	got := fmt.Sprintln(pod.NodeSelector, pod.Tolerations[0].Key, resources.Requests.Cpu(), resources.Limits.Memory(), pod.ServiceAccountName, *pod.AutomountServiceAccountToken)
	if want := "map[pool:big] batch 3 1000Mi flare-operator-jobs false\n"; got != want {
		t.Errorf("the Pod has %s, want %s", got, want)
	}
}

func (in *installation) testRefusals(t *testing.T) {
	before := len(in.nodes.containers("flare-"))
	for job, cause := range map[string]string{
		"tolerations: [{key: node-role.kubernetes.io/control-plane}]": "is not among those allowed",
		"resources: {requests: {memory: 1Ti}}":                        "at most 16Gi",
		"resources: {limits: {cpu: 0}}":                               "more than 0",
		"nodeSelector: {'not a label': x}":                            "Correct spec.job",
	} {
		in.apply(t, datasetKind, "refused", fromFiles+", job: {"+job+"}")
		await[dataset](t, in, "refused", stalledOn(cause))
	}

	check(t, os.WriteFile(filepath.Join(in.dataDir, "bad.csv"), []byte("a,b\n1,2\n"), 0o600))
	in.apply(t, datasetKind, "refused", "sharp: {files: [bad.csv]}, flares: {files: [flares.csv]}, job: {}")
	await[dataset](t, in, "refused", stalledOn("bad.csv"))
	if started := len(in.nodes.containers("flare-")) - before; started != 1 {
		t.Errorf("%d Pods ran, want one to find the bad file", started)
	}
	in.awaitNoJobs(t)
	in.Kubectl("delete", "-n", "default", "flaredataset/refused")

	const account = "--as=system:serviceaccount:" + home + ":" + release
	for _, rights := range []string{in.Kubectl("auth", "can-i", "--list", "-n", "default", account), in.Kubectl("auth", "can-i", "--list", "-n", home, account+"-jobs")} {
		if strings.Contains(rights, "jobs.batch") || strings.Contains(rights, "pods") {
			t.Errorf("rights reach too far:\n%s", rights)
		}
	}
}

// Of the three places, one namespace can take two.
func (in *installation) testWaiting(t *testing.T) {
	const stuck = fromFiles + ", job: {nodeSelector: {pool: " + noSuchPool + "}}"
	for _, name := range []string{"first", "second"} {
		in.apply(t, datasetKind, name, stuck)
		await[dataset](t, in, name, atStep("0/3 nodes are available"))
	}
	in.apply(t, datasetKind, "third", stuck)
	await[dataset](t, in, "third", atStep("waiting for other objects' Jobs"))
	if jobs := in.jobs(t); len(jobs) != 2 || jobs[0].Namespace != home || jobs[0].Spec.TTLSecondsAfterFinished == nil {
		t.Errorf("the Jobs are %v", jobs)
	}
	in.Kubectl("delete", "-n", "default", "flaredataset/first")
	await[dataset](t, in, "third", atStep("0/3 nodes are available"))
	in.apply(t, datasetKind, "second", fromFiles+", job: {}")
	in.apply(t, datasetKind, "third", stuck+", suspend: true")
	await[dataset](t, in, "second", ready)
	in.awaitNoJobs(t)
}

func (in *installation) testDisabled(t *testing.T) {
	in.restart()
	in.apply(t, datasetKind, "unwelcome", fromFiles+", job: {}")
	await[dataset](t, in, "unwelcome", stalledOn("jobs.enabled"))
	in.apply(t, datasetKind, "second", fromFiles+", job: {shards: 2}")
	await[dataset](t, in, "second", ready)
}

func TestChartNeedsASharedStore(t *testing.T) {
	for settings, refused := range map[string]bool{
		"store.type=volume":                             true,
		"store.volume.existingClaim=mine":               true,
		"jobs.storeIsReadWriteMany=true":                true,
		"store.type=emptyDir,store.acceptDataLoss=true": true,
		"store.type=s3,store.s3.bucket=flares":          false,
	} {
		if printed, err := render(t, settings); (err != nil) != refused || refused != strings.Contains(printed, "Jobs share the store") {
			t.Errorf("%s: %v\n%.500s", settings, err, printed)
		}
	}
}

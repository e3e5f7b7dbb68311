package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/embedded"
	"github.com/flare-operator/flare-operator/internal/kube/operator"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

var healthComponent = testcluster.Repository("examples", "gitops", "argocd", "health")

// argoHealth runs the health check as Argo CD does: on gopher-lua, with the object in obj, and no string library.
func argoHealth(t *testing.T, object *unstructured.Unstructured) (status, message string) {
	t.Helper()
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, object.Object))
	check(t, state.DoFile(filepath.Join(healthComponent, "health.lua")))
	result := state.ToTable(-1)
	return result.RawGetString("status").String(), result.RawGetString("message").String()
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case string:
		return lua.LString(value)
	case bool:
		return lua.LBool(value)
	case int64:
		return lua.LNumber(value)
	case float64:
		return lua.LNumber(value)
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
	}
	return table
}

// watched is one object of a running installation.
type watched struct {
	t      *testing.T
	api    client.Client
	object *unstructured.Unstructured
}

// is checks the object as it was last read.
func (w watched) is(wantArgo string, wantKstatus kstatus.Status) {
	w.t.Helper()
	argo, message := argoHealth(w.t, w.object)
	result, err := kstatus.Compute(w.object)
	check(w.t, err)
	if argo != wantArgo || result.Status != wantKstatus {
		w.t.Errorf("%s is %s (%s) and %s, want %s and %s", w.object.GetKind(), argo, message, result.Status, wantArgo, wantKstatus)
	}
}

// becomes waits until the health check's message holds some text, and then checks the object.
func (w watched) becomes(text, wantArgo string, wantKstatus kstatus.Status) {
	w.t.Helper()
	testcluster.Eventually(w.t, w.object.GetKind()+" to be "+wantArgo+" with "+text, func() bool {
		check(w.t, w.api.Get(w.t.Context(), client.ObjectKeyFromObject(w.object), w.object))
		argo, message := argoHealth(w.t, w.object)
		return argo == wantArgo && strings.Contains(message, text)
	})
	w.is(wantArgo, wantKstatus)
}

// change edits the spec. The reply holds the new spec with the old status, which must not count.
func (w watched) change(spec string) {
	w.t.Helper()
	check(w.t, w.api.Patch(w.t.Context(), w.object, client.RawPatch(types.MergePatchType, []byte(`{"spec":`+spec+`}`))))
	if argo, _ := argoHealth(w.t, w.object); argo != "Progressing" {
		w.t.Errorf("%s is %s before its new spec was handled", w.object.GetKind(), argo)
	}
}

func (w watched) apply(manifest embedded.Manifest) {
	w.t.Helper()
	manifest.DeepCopyInto(w.object)
	check(w.t, w.api.Apply(w.t.Context(), client.ApplyConfigurationFromUnstructured(w.object), client.FieldOwner("gitops")))
}

func TestHealthAndDriftOfRealObjects(t *testing.T) {
	t.Parallel()
	dataDir, _ := simulateSun(t)
	options := operator.Options{DataDir: dataDir, Store: t.TempDir(), At: forecastTime} // with no service's address
	now, err := options.Clock()
	check(t, err)
	installation, err := embedded.Start(t.Context(), embedded.Options{Options: options, Now: now, Notify: func(v1alpha1.Object, reconcile.Event) {}})
	check(t, err)
	defer func() { check(t, installation.Close()) }()
	manifests, err := embedded.ReadManifests("simulated.yaml", strings.NewReader(read(t, sample("simulated"))))
	check(t, err)

	objects := make([]watched, len(manifests))
	for i, manifest := range slices.Backward(manifests) { // so that each waits for the next
		objects[i] = watched{t, installation.Client, &unstructured.Unstructured{}}
		objects[i].apply(manifest)
		objects[i].is("Progressing", kstatus.InProgressStatus)
		if i > 0 {
			objects[i].becomes("simulated", "Progressing", kstatus.InProgressStatus)
		}
	}
	for i, each := range objects {
		each.becomes("", "Healthy", kstatus.CurrentStatus)
		each.apply(manifests[i])
		if each.object.GetGeneration() != 1 {
			t.Errorf("the operator or a second apply changed the spec of the %s", each.object.GetKind())
		}
		for _, fields := range each.object.GetManagedFields() {
			if fields.Manager != "gitops" && fields.Subresource != "status" {
				t.Errorf("%s wrote to more than the status of the %s", fields.Manager, each.object.GetKind())
			}
		}
	}

	dataset, model, forecast := objects[0], objects[1], objects[2]
	write(t, filepath.Join(dataDir, "old.csv"), strings.Join(strings.SplitN(read(t, filepath.Join(dataDir, "sharp.csv")), "\n", 101)[:100], "\n"))
	forecast.change(`{"sharp":{"files":["old.csv"]}}`)
	forecast.becomes("No fresh data", "Healthy", kstatus.CurrentStatus)
	forecast.change(`{"schedule":"0 0 30 2 *"}`)
	forecast.becomes("", "Degraded", kstatus.FailedStatus)
	model.change(`{"thresholds":{"minTSS":0.999}}`)
	model.becomes("TSS", "Degraded", kstatus.FailedStatus)
	dataset.change(`{"features":["NOSUCH"]}`)
	dataset.becomes("NOSUCH", "Degraded", kstatus.FailedStatus)
	forecast.change(`{"schedule":"@daily"}`)
	for _, each := range objects {
		each.change(`{"suspend":true}`)
		each.becomes("spec.suspend", "Suspended", kstatus.CurrentStatus)
	}
}

func TestTheComponentGivesArgoCDACheckForEachKind(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(filepath.Join(dir, "health"), os.DirFS(healthComponent)))
	write(t, filepath.Join(dir, "argocd.yaml"), `{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {other: kept}}`)
	write(t, filepath.Join(dir, "kustomization.yaml"), `{resources: [argocd.yaml], components: [health]}`)
	want := map[string]string{"other": "kept"}
	for _, kind := range v1alpha1.Kinds {
		want["resource.customizations.health."+v1alpha1.GroupVersion.Group+"_"+kind] = read(t, filepath.Join(healthComponent, "health.lua"))
	}
	settings := first[corev1.ConfigMap](t, kustomize(t, dir), "ConfigMap")
	if difference := cmp.Diff(want, settings.Data); difference != "" || settings.Name != "argocd-cm" {
		t.Error(settings.Name, difference)
	}
}

package tenants

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

func TestAnotherNamespacesArtifactsAreOutOfReach(t *testing.T) {
	s := newSite(t).up()
	dataset(s, "owner/rows", fromFiles+", cadence: 6h")
	theirs := apply[v1alpha1.FlareModel](s, "owner/model", "datasetRef: {name: rows}, tuning: {c: [1]}")
	s.await(forecast(s, "owner/hourly", ""), v1alpha1.ConditionDataFresh) // their model is in the operator's memory
	s.await(theirs, v1alpha1.ConditionServing)
	digest := theirs.Status.Serving.Digest
	mine := apply[v1alpha1.FlareModel](s, "other/model", builtIn)
	s.await(mine, v1alpha1.ConditionServing)

	hex := strings.TrimPrefix(digest, "sha256:")
	for object, want := range map[v1alpha1.Object]string{
		apply[v1alpha1.FlareForecast](s, "other/pinned", fmt.Sprintf("modelRef: {name: model, digest: %q}", digest)):                          "has never promoted",
		apply[v1alpha1.FlareForecast](s, "other/named", "modelRef: {name: owner/model}"):                                                      "does not exist in this namespace",
		apply[v1alpha1.FlareForecast](s, "other/climbing", fmt.Sprintf("modelRef: {name: ../../owner/promotions/model, digest: %q}", digest)): "does not exist in this namespace",
		model(s, "other/trained", "datasetRef: {name: rows}"):                                                                                 "does not exist in this namespace",
		model(s, "other/by-name", fmt.Sprintf("pretrained: {name: M-24h, digest: %q}", digest)):                                               "not the " + digest,
		model(s, "other/by-file", fmt.Sprintf("pretrained: {file: models/%s.json, digest: %q}", hex, digest)):                                 "no such file",
	} {
		s.until(object, "refused with "+want, func() bool {
			ready := v1alpha1.Condition(object, v1alpha1.ConditionReady)
			return ready.Status == "False" && strings.Contains(ready.Message, want)
		})
	}

	link := mine.Status.Serving.URL
	unsigned, _, _ := strings.Cut(theirs.Status.Serving.URL, "?")
	_, mySignature, _ := strings.Cut(link, "?")
	for path, want := range map[string]int{
		link:                         http.StatusOK,
		unsigned:                     http.StatusForbidden,
		unsigned + "?" + mySignature: http.StatusForbidden,
	} {
		if got, _ := s.get(s.config, path); got != want {
			t.Errorf("%s gives HTTP %d, want %d", path, got, want)
		}
	}

	// An object of the same name starts with no history and an empty ledger.
	s.await(forecast(s, "other/hourly", ""), v1alpha1.ConditionDataFresh)
	for namespace, wanted := range map[string]bool{"owner": true, "other": false} {
		if printed, err := s.flare(s.kubeconfig, "export", "forecast/hourly", "-n", namespace); err != nil || strings.Contains(printed, hex) != wanted {
			t.Errorf("the ledger in %s (%v):\n%s", namespace, err, printed)
		}
	}
}

// One tenant reads the same files in another way, and the same period from a mirror that lies. The other's rows
// must be those that it gets in an installation of its own.
func TestOneTenantCannotPoisonAnothersData(t *testing.T) {
	const period = "start: '2024-03-01', end: '2024-07-01', cadence: 6h, "
	honest := []string{period + fromFiles, period}
	digest := func(s *site, id, spec string) string {
		rows := apply[v1alpha1.FlareDataset](s, id, spec)
		s.await(rows, v1alpha1.ConditionReady)
		return rows.Status.Artifact.Digest
	}
	alone := newSite(t).up()
	wanted := []string{digest(alone, "victim/files", honest[0]), digest(alone, "victim/services", honest[1])}

	s := newSite(t)
	lies := fakesun.Data{Definitive: new(*s.sun.Archive), Flares: s.sun.List}
	lies.Definitive.Tracks, lies.Flares.Flares = nil, slices.Clone(lies.Flares.Flares)
	for i, track := range s.sun.Archive.Tracks {
		if i%2 == 0 {
			lies.Definitive.Tracks = append(lies.Definitive.Tracks, track)
		}
	}
	for i := range lies.Flares.Flares {
		lies.Flares.Flares[i].Class /= 2
	}
	mirror := fakesun.Start(t, lies)
	mirror.SetTime(start)
	s.up("--allow-host", mirror.Host)
	for i, spec := range []string{
		"sharp: {files: [sharp.csv]}, flares: {files: [flares.csv], coverage: [{start: '2024-03-01', end: '2024-06-15'}]}",
		fmt.Sprintf("sharp: {url: %q}", mirror.URL),
		fmt.Sprintf("flares: {url: %q}", mirror.URL),
	} {
		if slices.Contains(wanted, digest(s, fmt.Sprint("liar/rows-", i), period+spec)) {
			t.Fatalf("%s changes nothing, so the test would prove nothing", spec)
		}
	}
	for i, spec := range honest {
		if got := digest(s, fmt.Sprint("victim/rows-", i), spec); got != wanted[i] {
			t.Errorf("%s gives %s after another tenant's builds, and %s alone", spec, got, wanted[i])
		}
	}
}

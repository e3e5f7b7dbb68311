package controllers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

func TestBadDatasetStallsAlone(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	whole, err := os.ReadFile(filepath.Join(h.dataDir, "sharp.csv"))
	h.must(err)
	h.write("cut.csv", strings.Join(strings.Split(string(whole), "\n")[:3], "\n")+"\n7,2023.06.01_0")
	h.write("table.csv", "A,B,flared\n1,2,0\n3,4,0\n")
	h.must(os.Symlink(filepath.Join(sunDir, "sharp.csv"), filepath.Join(h.dataDir, "outside.csv")))
	const flares = ", flares: {files: [flares.csv]}"

	cases := map[string]struct {
		spec  string
		words []string
	}{
		"missing-file":    {"sharp: {files: [nothing.csv]}" + flares, []string{"nothing.csv"}},
		"parent":          {"sharp: {files: [../sharp.csv]}" + flares, []string{"../sharp.csv", "data directory"}},
		"absolute":        {"sharp: {files: [" + filepath.Join(sunDir, "sharp.csv") + "]}" + flares, []string{"data directory"}},
		"symlink":         {"sharp: {files: [outside.csv]}" + flares, []string{"outside.csv", "data directory"}},
		"cut-off":         {"sharp: {files: [cut.csv]}" + flares, []string{"cut.csv", "line 4"}},
		"wrong-table":     {"sharp: {files: [table.csv]}" + flares, []string{"table.csv", "HARPNUM"}},
		"unknown-column":  {"table: {files: [table.csv], labelColumn: label}", []string{"table.csv", "label"}},
		"one-class":       {"table: {files: [table.csv], labelColumn: flared}", []string{"class"}},
		"unknown-feature": {fromFiles + ", features: [USFLUXX]", []string{"USFLUXX"}},
		"empty-period":    {fromFiles + ", start: '2012-01-01', end: '2013-01-01'", []string{"period"}},
		"backward-period": {fromFiles + ", start: '2025-01-01', end: '2024-01-01'", []string{"not after its start"}},
		"no-such-date":    {fromFiles + ", start: '2024-02-30'", []string{"spec.start", "2024-02-30"}},
		"long-horizon":    {fromFiles + ", target: {horizon: 90d}", []string{"spec.target.horizon", "14d"}},
		"odd-cadence":     {fromFiles + ", cadence: 50m", []string{"multiple of 12m"}},
		"bad-refresh":     {fromFiles + ", refresh: '0 0 31 4 *'", []string{"never fires"}},
		"host":            {"sharp: {url: 'http://127.0.0.1:1/'}" + flares, []string{"spec.sharp", "allow"}},
	}
	objects := map[string]*v1alpha1.FlareDataset{}
	for name, test := range cases {
		objects[name] = apply[v1alpha1.FlareDataset](h, name, test.spec)
	}
	good := apply[v1alpha1.FlareDataset](h, "good", fromFiles+", cadence: 1d, target: {class: m, horizon: 2d}")
	h.settle()
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			h.on(t).want(objects[name], "Stalled=True/InvalidInput", test.words...)
		})
	}
	h.want(good, "Ready=True/Built", "SIMULATED")
	wantEqual(h, "target", good.Status.Target, "M1.0+/48h")
}

func TestDatasetFollowsItsFiles(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	rows := apply[v1alpha1.FlareDataset](h, "rows", "table: {files: [table.csv], labelColumn: flared}")
	h.settle()
	h.want(rows, "Stalled=True/InvalidInput", "table.csv")

	h.write("table.csv", "A,flared\n1,0\n3,1\n")
	h.settle()
	h.want(rows, "Ready=True/Built", "2 rows")

	h.change(rows, "spec: {suspend: true}")
	h.write("table.csv", "A,flared\n1,0\n3,1\n4,1\n")
	h.settle()
	h.want(rows, "Ready=True/Suspended")
	wantEqual(h, "rows while suspended", rows.Status.Rows, 2)

	h.change(rows, "spec: {suspend: false}")
	h.want(rows, "Ready=True/Built", "3 rows")
}

func TestLostDatasetIsRebuilt(t *testing.T) {
	h := newHarness(t, "2025-06-01")
	rows, _ := h.trainedModel()
	h.settle()
	digest := store.Digest(rows.Status.Artifact.Digest)
	for _, lose := range []func(string){h.damage, func(key string) { h.must(os.Remove(h.stored(key))) }} {
		h.events = nil
		lose(store.Datasets.Key(digest))
		h.settle()
		wantEqual(h, "events", h.events, []string{"FlareDataset Ready ArtifactLost", "FlareDataset Ready Built"})
		_, err := h.env.Store.Namespace(h.namespace).Get(t.Context(), store.Datasets, digest)
		h.must(err)
	}
}

func TestRefreshGrowsADatasetAndOutlastsAnOutage(t *testing.T) {
	h := newHarness(t, "2025-06-01T12:00")
	rows := apply[v1alpha1.FlareDataset](h, "rows", "start: '2024-09-01', refresh: '@daily'")
	h.settle()
	h.want(rows, "Ready=True/Built")
	before, firstBuild := rows.Status.Rows, len(h.services.Requests(upstream.JSOC))

	h.moveTo(at("2025-06-01T23:59"))
	wantEqual(h, "requests before the slot", len(h.services.Requests(upstream.JSOC)), firstBuild)

	h.services.SetFault(upstream.JSOC, fakesun.Outage)
	h.moveTo(at("2025-06-10"))
	h.want(rows, "Reconciling=True/BuildFailed", "503")
	wantEqual(h, "rows during the outage", rows.Status.Rows, before)

	h.services.SetFault(upstream.JSOC, fakesun.Healthy)
	h.restart()
	failed := len(h.services.Requests(upstream.JSOC))
	h.moveTo(h.clock().Add(10 * time.Minute))
	h.want(rows, "Ready=True/Built")
	if again := len(h.services.Requests(upstream.JSOC)) - failed; rows.Status.Rows <= before || again >= firstBuild/2 {
		t.Errorf("the refresh went from %d to %d rows with %d requests; the first build took %d", before, rows.Status.Rows, again, firstBuild)
	}
}

func TestCrossCheckCountsMatches(t *testing.T) {
	h := newHarness(t, "2025-11-01")
	rows := apply[v1alpha1.FlareDataset](h, "rows", fromFiles+", cadence: 1d, end: '2025-06-01', crossCheck: {against: {service: HEK}}")
	h.settle()
	h.want(rows, "Ready=True/Built")
	if counts := rows.Status.CrossCheck; counts.Strict < 100 || counts.Lenient+counts.Unmatched != 0 {
		t.Errorf("a list against itself gave %+v", counts)
	}
}

package e2e

import (
	"fmt"
	"html"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/kube/operator"
)

const bestThenCalibrated = `
apiVersion: flare-operator.io/v1alpha1
kind: FlareDataset
metadata: {name: sampled}
spec: {sharp: {files: [sharp.csv]}, flares: {files: [flares.csv]}, sampling: Sinha2022}
---
apiVersion: flare-operator.io/v1alpha1
kind: FlareDataset
metadata: {name: hourly}
spec: {sharp: {files: [sharp.csv]}, flares: {files: [flares.csv]}, cadence: 12h}
---
apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata: {name: best}
spec:
  datasetRef: {name: sampled}
  calibrationRef: {name: hourly}
  algorithm: Best
  tuning: {folds: 2, c: [1], gamma: [0.1], neighbors: [5], trees: [10]}
  validation: {splits: 2, seed: 42}
  thresholds: {minTSS: 0.1, minBSS: -1}
`

func TestReportNamesItsCandidatesAndCanBeRepeated(t *testing.T) {
	sun, _ := simulatedSun(t)
	path, kept, figures := t.TempDir()+"/report.html", t.TempDir(), t.TempDir()
	first := flareRun(t, "-f", manifest(t, bestThenCalibrated), "--data-dir", sun, "--report", path, "--store", kept).model
	saved, err := os.ReadFile(path)
	must(t, err)
	page := html.UnescapeString(string(saved))
	for _, want := range []string{
		`<th>Logistic regression`, `<th>SVM`, `<th>KNN`, `<th>Random forest`, `on the \d+ rows of sampled, before any calibration`,
		`learnt from \d+ rows of sampled, and was calibrated on [\d,]+ rows of hourly`,
		`Seed</dt><dd>42<`, fmt.Sprintf(`Version</dt><dd>flare-operator %s<`, operator.Version),
	} {
		if !regexp.MustCompile(want).MatchString(page) {
			t.Errorf("the report lacks %s", want)
		}
	}
	if len(first.Status.Candidates) != 4 {
		t.Errorf("the status has %d candidates", len(first.Status.Candidates))
	}

	_, manifests, _ := strings.Cut(page, "<pre>")
	manifests, _, _ = strings.Cut(manifests, "</pre>")
	if again := flareRun(t, "-f", manifest(t, manifests), "--data-dir", sun).model; again.Status.Artifact.Digest != first.Status.Artifact.Digest {
		t.Errorf("another model came of\n%s", manifests)
	}

	flare(t, "export", "model/best", "--store", kept, "--figures", figures)
	_, err = os.Stat(figures + "/confusion-matrix.svg")
	must(t, err)
}

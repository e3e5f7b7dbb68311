package controllers

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

// month runs the real Sun of early 2015 through the controllers: a quiet fortnight, then NOAA 12297.
type month struct {
	*harness
	truth    fakesun.Data
	flareCSV string
	model    *v1alpha1.FlareModel
	forecast *v1alpha1.FlareForecast
	// shown is every scheduled forecast, as the status gave it.
	shown []v1alpha1.Forecast
}

func newMonth(t *testing.T) *month {
	m := &month{harness: newHarness(t, "2015-02-16")}
	dir, err := datadir.Open(realdata.Path(t, "data"))
	m.must(err)
	reader := files.NewReader(dir)
	m.truth.NearRealTime, err = reader.Sharp([]string{"sharp-cycle24/hourly.csv.gz"}).Records(t.Context(), source.Query{})
	m.must(err)
	m.truth.Flares, err = reader.Flares([]string{"flares/goes_events.csv"}, files.FlareOptions{}).Flares(t.Context(), solar.Period{})
	m.must(err)
	m.services.SetData(m.truth)

	read := func(name string) string {
		content, err := os.ReadFile(realdata.Path(t, "data", name))
		m.must(err)
		return string(content)
	}
	m.write("hourly.csv.gz", read("sharp-cycle24/hourly.csv.gz"))
	m.flareCSV = read("flares/goes_events.csv")
	m.keepTrainingFlares(2)
	apply[v1alpha1.FlareDataset](m.harness, "rows",
		"sharp: {files: [hourly.csv.gz]}, flares: {files: [goes.csv]}, end: '2015-02-01', cadence: 3h, target: {scale: AsReported}")
	m.model = apply[v1alpha1.FlareModel](m.harness, "model", "datasetRef: {name: rows}, validation: {testFrom: '2014-01-01'}")
	m.forecast = apply[v1alpha1.FlareForecast](m.harness, "forecast", "modelRef: {name: model}, allClearBelow: 0.1, require: [Magnetograms]")
	m.settle()
	m.remember()
	return m
}

// keepTrainingFlares calls all but one in n of the M flares before 2014 a C9.0. The larger n, the
// more a model learns to under-forecast.
func (m *month) keepTrainingFlares(n int) {
	lines, seen := strings.Split(m.flareCSV, "\n"), 0
	for i, line := range lines {
		if cells := strings.Split(line, ","); line < "2014" && len(cells) > 5 && strings.HasPrefix(cells[3], "M") {
			if seen++; seen%n != 0 {
				cells[3] = "C9.0"
				lines[i] = strings.Join(cells, ",")
			}
		}
	}
	m.write("goes.csv", strings.Join(lines, "\n"))
	m.settle()
}

// runUntil issues every slot up to the given time, and returns how many were an all-clear.
func (m *month) runUntil(end string) (allClears int) {
	for m.clock().Before(at(end)) {
		m.moveTo(m.clock().Add(time.Hour))
		m.remember()
		if v1alpha1.Holds(m.forecast, v1alpha1.ConditionAllClear) {
			allClears++
		}
	}
	return allClears
}

func (m *month) remember() {
	if m.forecast.Status.Slot != nil {
		m.shown = append(m.shown, *m.forecast.Status.Forecast.DeepCopy())
	}
}

// outage fails a service from the slot after an all-clear, for a day or more of the quiet fortnight.
func (m *month) outage(service upstream.Service, until string) {
	m.Helper()
	for !v1alpha1.Holds(m.forecast, v1alpha1.ConditionAllClear) && m.clock().Before(at(until).AddDate(0, 0, -1)) {
		m.runUntil(m.clock().Add(time.Hour).Format(time.RFC3339))
	}
	m.want(m.forecast, "AllClear=True/UnderLimit")
	m.services.SetFault(service, fakesun.Outage)
	wantEqual(m.harness, "all-clears while "+string(service)+" is out", m.runUntil(until), 0)
	m.services.SetFault(service, fakesun.Healthy)
}

func TestAMonthOfRealData(t *testing.T) {
	m := newMonth(t)
	first := m.model.Status.Serving.Digest
	m.runUntil("2015-02-17")
	m.outage(upstream.JSOC, "2015-02-19")
	m.runUntil("2015-02-24")
	m.outage(upstream.SWPC, "2015-02-26")

	m.keepTrainingFlares(4)
	m.want(m.model, "Ready=True/ChallengerLost")
	wantEqual(m.harness, "the model in use after a worse challenger", m.forecast.Status.ModelDigest, first)
	m.runUntil("2015-02-28")
	m.keepTrainingFlares(1)
	m.want(m.model, "Ready=True/GatePassed")
	if challenge := m.model.Status.Verdict.Challenge; challenge == nil || !challenge.Won || m.forecast.Status.ModelDigest != m.model.Status.Artifact.Digest {
		t.Fatalf("the better challenger is not in use: %+v", challenge)
	}

	// The feed gives the flares of 10 to 12 March to the wrong region until days after they have been scored.
	early := m.truth
	early.Flares.Flares = slices.Clone(early.Flares.Flares)
	for i, flare := range early.Flares.Flares {
		if flare.Region == 12297 && (solar.Period{Start: at("2015-03-10"), End: at("2015-03-13")}).Contains(flare.Peak) {
			early.Flares.Flares[i].Region = 12302
		}
	}
	m.services.SetData(early)
	m.runUntil("2015-03-16")
	if m.forecast.Status.Verification.Regions.Confusion == m.count().regions {
		t.Fatal("the wrong region changed nothing, so its correction would test nothing")
	}
	m.services.SetData(m.truth)
	m.runUntil("2015-03-18")

	verified, want := m.forecast.Status.Verification, m.count()
	t.Logf("an independent count gives %+v", want)
	wantEqual(m.harness, "verified forecasts", verified.Forecasts, want.forecasts)
	wantEqual(m.harness, "the confusion matrix", verified.Regions.Confusion, want.regions)
	verified.WholeDisk.BSS, verified.WholeDisk.AUC = nil, nil
	wantEqual(m.harness, "the whole disk", *verified.WholeDisk, want.disk)
	m.want(m.forecast, "Skillful=Unknown/TooFewFlares")
}

type tally struct {
	forecasts int
	regions   v1alpha1.Confusion
	disk      v1alpha1.WholeDisk
}

// count scores what the statuses showed against the true flare list, without the product's own code for it.
func (m *month) count() (counted tally) {
	allClears := v1alpha1.AllClearRecord{Below: 0.1}
	for _, shown := range m.shown {
		if shown.ValidUntil.Add(12 * time.Hour).After(m.forecast.Status.Verification.CheckedAt.Time) {
			break
		}
		counted.forecasts++
		var flaring []int32
		for _, flare := range m.truth.Flares.Flares {
			if flare.Class > 0.999e-5 && flare.Peak.After(shown.IssuedAt.Time) && !flare.Peak.After(shown.ValidUntil.Time) {
				flaring = append(flaring, int32(flare.Region))
			}
		}
		for _, predicted := range shown.Predictions {
			flared := slices.ContainsFunc(predicted.NOAA, func(number int32) bool { return slices.Contains(flaring, number) })
			cells := map[[2]bool]*int{
				{true, true}: &counted.regions.TP, {true, false}: &counted.regions.FN, {false, true}: &counted.regions.FP, {false, false}: &counted.regions.TN,
			}
			*cells[[2]bool{flared, predicted.Alarm}]++
		}
		anywhere := min(len(flaring), 1)
		if shown.Probability != nil {
			counted.disk.Forecasts++
			counted.disk.Flaring += anywhere
		}
		if shown.AllClearUntil != nil {
			allClears.Given++
			allClears.Wrong += anywhere
		}
	}
	counted.disk.AllClear = []v1alpha1.AllClearRecord{allClears}
	return counted
}

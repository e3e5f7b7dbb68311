package cli

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/backtest"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

var midsummer = time.Date(2025, 6, 21, 0, 0, 0, 0, time.UTC)

func simulatedSummer() *simulate.Sun {
	return simulate.New(0, solar.Period{Start: midsummer.AddDate(0, -2, 0), End: midsummer.AddDate(0, 1, 0)})
}

// throughJSON is a forecast as a client gets it from the API server.
func throughJSON(t *testing.T, issued forecast.Forecast) *v1alpha1.FlareForecast {
	var sent, received v1alpha1.FlareForecast
	convert.Show(&sent, ledger.Entry{Forecast: issued})
	text, err := json.Marshal(sent)
	mustSucceed(t, errors.Join(err, json.Unmarshal(text, &received)))
	received.Name = "f"
	return &received
}

func TestTheGatesNumberIsTheBacktests(t *testing.T) {
	dir := t.TempDir()
	mustSucceed(t, simulatedSummer().WriteFiles(dir))
	opened, dirErr := datadir.Open(dir)
	encoded, loadErr := pretrained.Load(pretrained.Main)
	builtIn, decodeErr := model.Decode(encoded)
	slots, scheduleErr := schedule.Parse("0 */7 * * *", "UTC")
	mustSucceed(t, errors.Join(dirErr, loadErr, decodeErr, scheduleErr))
	reader := files.NewReader(opened)
	feeds := forecast.Feeds{MaxDataAge: 3 * time.Hour, Set: source.Set{
		Sharp: reader.Sharp([]string{"sharp.csv"}), Flares: reader.Flares([]string{"flares.csv"}, files.FlareOptions{}), Spots: reader.Spots([]string{"regions.csv"}),
	}}
	result, err := backtest.Run(t.Context(), backtest.Plan{Model: builtIn, Feeds: feeds, Schedule: slots, Period: solar.Period{Start: midsummer, End: midsummer.AddDate(0, 0, 10)}})
	mustSucceed(t, err)

	random := rand.New(rand.NewPCG(1, 2))
	var cells []outlook.Cell
	for range 25 {
		from := random.IntN(90)
		cells = append(cells, outlook.Cell{Class: outlook.Classes[random.IntN(4)], Window: outlook.Hours(from, from+1+random.IntN(96-from))})
	}
	var table bytes.Buffer
	mustSucceed(t, result.WriteOutlook(&table, cells))
	rows, err := csv.NewReader(&table).ReadAll()
	mustSucceed(t, err)
	answers, objects := map[bool]int{}, map[string]*v1alpha1.FlareForecast{}
	for _, row := range rows[1:] {
		issuedAt, _ := time.Parse(time.RFC3339, row[0])
		from, _ := strconv.Atoi(row[2])
		to, _ := strconv.Atoi(row[3])
		want, _ := strconv.ParseFloat(row[4], 64)
		if objects[row[0]] == nil {
			issued, err := forecast.Issue(t.Context(), builtIn, feeds, issuedAt)
			mustSucceed(t, err)
			objects[row[0]] = throughJSON(t, issued)
		}
		limit := want * math.Exp(random.NormFloat64()) / (1 + want*100*random.Float64())
		asked := gate{work: duration(time.Duration(to-from) * time.Hour), class: row[1], start: fmt.Sprint(from, "h"), below: fmt.Sprint(min(limit, 0.99)), allowSimulated: true}
		question, err := asked.question(issuedAt)
		mustSucceed(t, err)
		risk := allclear.Judge(objects[row[0]], question).Risk
		_, refusal := asked.judge(objects[row[0]], issuedAt)
		if risk == nil || math.Abs(risk.Probability/want-1) > 1e-4 || refusal == nil && risk.Probability >= question.Below {
			t.Fatalf("the backtest has %v, and the gate %+v: %v", row, risk, refusal)
		}
		answers[refusal == nil]++
	}
	if answers[true] < 20 || answers[false] < 20 {
		t.Errorf("the answers are too one-sided to test much: %v", answers)
	}
}

// fading is a forecast of M1.0+ that is not clear, with a risk that falls from the time of issue.
func fading(t *testing.T, change func(*forecast.Forecast)) *v1alpha1.FlareForecast {
	issued := forecast.Forecast{
		IssuedAt: midsummer, Target: solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour}, Data: forecast.Fresh, Disk: &forecast.Disk{Probability: 0.5},
		Flux: &solar.XRayFlux{Class: solar.ClassB, At: midsummer},
		Outlook: &forecast.Outlook{
			Curve: outlook.Curve{Fast: 3, Steady: 0.5, CPerM: 8, MPerX: 20, Clustering: 1}, Reach: outlook.Reach,
			Caveats: forecast.Caveats{FreshUntil: midsummer.Add(2 * time.Hour)},
		},
	}
	if change != nil {
		change(&issued)
	}
	var caveats forecast.Caveats
	if issued.Outlook != nil {
		caveats = issued.Outlook.Caveats
	}
	issued.Clearance = caveats.Judge(solar.ClassM, 0.5, 0.05)
	return throughJSON(t, issued)
}

func TestGateForAWindow(t *testing.T) {
	for name, c := range map[string]struct {
		gate
		after  time.Duration
		change func(*forecast.Forecast)
		want   string
	}{
		"too soon":               {gate: gate{class: "R3", below: "0.01"}, want: "NOT CLEAR: f: X1.0+ from 2025-06-21T00:00:00Z to 2025-06-21T06:00:00Z"},
		"tonight":                {gate: gate{class: "X1", below: "1%", start: "22h"}, want: "<nil> X1.0+ from 2025-06-21T22:00:00Z to 2025-06-22T04:00:00Z"},
		"beyond the horizon":     {gate: gate{below: "0.2", start: "2025-06-24T00:00Z"}, want: "<nil> M1.0+ from 2025-06-24T00:00:00Z"},
		"beyond the reach":       {gate: gate{below: "0.2", start: "91h"}, want: "the outlook reaches 96h"},
		"in the past":            {gate: gate{below: "0.9", start: "2025-06-20"}, want: "which is past"},
		"the lease is over":      {gate: gate{below: "0.9"}, after: 15 * time.Minute, want: "UNKNOWN: f: The all-clear lapsed"},
		"the data is stale":      {gate: gate{below: "0.9"}, after: 2 * time.Hour, change: func(f *forecast.Forecast) { f.Flux = nil }, want: "its data grew stale"},
		"issued later":           {gate: gate{below: "0.001"}, after: -time.Hour, want: "UNKNOWN: f: The forecast was issued at"},
		"simulated":              {gate: gate{below: "0.9"}, change: func(f *forecast.Forecast) { f.Simulated = true }, want: "UNKNOWN: f: The forecast is SIMULATED"},
		"a doubt":                {gate: gate{below: "0.9"}, change: func(f *forecast.Forecast) { f.Outlook.Doubt = forecast.FlaresOnly }, want: "UNKNOWN"},
		"a small flare":          {gate: gate{below: "0.99", class: "C2"}, change: func(f *forecast.Forecast) { f.Outlook.Burning = 3 * solar.ClassC }, want: "C3.0 is in progress"},
		"no outlook":             {gate: gate{below: "0.9"}, change: func(f *forecast.Forecast) { f.Outlook = nil }, want: "has no outlook"},
		"a curve without flares": {gate: gate{below: "0.9"}, change: func(f *forecast.Forecast) { f.Outlook.Curve.Steady = 0 }, want: "has no outlook"},
		"a class alone":          {gate: gate{class: "X1"}, want: "need --below"},
		"a limit of five":        {gate: gate{below: "5"}, want: "--below: "},
		"a limit of NaN":         {gate: gate{below: "NaN"}, want: "--below: "},
		"a tiny class":           {gate: gate{below: "0.9", class: "B1"}, want: "outside the outlook's classes"},
		"a vague start":          {gate: gate{below: "0.9", start: "tonight"}, want: "--start: "},
	} {
		c.work = duration(6 * time.Hour)
		why, err := c.judge(fading(t, c.change), midsummer.Add(c.after))
		if got := fmt.Sprint(err, " ", why); !strings.Contains(got, c.want) || (err == nil) != strings.HasPrefix(c.want, "<nil>") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPlan(t *testing.T) {
	const day = duration(24 * time.Hour)
	for name, c := range map[string]struct {
		within duration
		change func(*forecast.Forecast)
		want   []string
	}{
		"fading":   {day, nil, []string{"2025-06-21T00:10:00Z   30%", "Lowest: 11%, starting at 2025-06-21T18:00:00Z", "about as good: 13%, starting at 2025-06-21T08:00:00Z"}},
		"flat":     {day, func(f *forecast.Forecast) { f.Outlook.Curve.Fast = 0.05 }, []string{"too small to matter"}},
		"too far":  {9 * day, nil, []string{"starting at 2025-06-24T18:00:00Z", "would outlast the outlook"}},
		"a doubt":  {day, func(f *forecast.Forecast) { f.Outlook.Doubt, f.Simulated = forecast.FlaresOnly, true }, []string{"f: SIMULATED.", "No start would get an all-clear"}},
		"too long": {day / 6, nil, []string{"give a longer --within"}},
		"expired":  {day, func(f *forecast.Forecast) { f.IssuedAt = f.IssuedAt.AddDate(0, 0, -2) }, []string{"UNKNOWN: f: The last forecast expired"}},
	} {
		object := fading(t, c.change)
		made, err := (&planner{work: day / 4, within: c.within}).plan(object, midsummer.Add(10*time.Minute))
		got := fmt.Sprint(err)
		if err == nil {
			got = describePlan(made, object)
		}
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s: %q is not in\n%s", name, want, got)
			}
		}
	}
}

func TestNow(t *testing.T) {
	sun := simulatedSummer()
	fake := fakesun.Start(t, fakesun.Data{NearRealTime: sun.Archive, Flares: sun.List})
	fake.SetTime(midsummer)
	now := func(more ...string) (string, error) {
		return runFlare(t, slices.Concat([]string{"now", "--at", "2025-06-21"}, fake.Flags(), more)...)
	}
	printed, err := now("--class", "R3", "--for", "6h")
	mustSucceed(t, err)
	for _, want := range []string{
		`^(ALL CLEAR|NOT CLEAR|UNKNOWN): X1\.0\+ within 6 h is \S+% likely\.   X-rays [ABCMX][\d.]+, \dm ago · sunspots \w+ ago · magnetograms \w+ ago\n`,
		`NEXT 1H +NEXT 6H +DAY 1 +DAY 2 +DAY 3\nC1\.0\+( +\S+%){5}\nM1\.0\+  \(R1\)`, `REGION +LOCATION +SPOTS +C +M +X +WHY\n\d{5}`,
	} {
		if !regexp.MustCompile(want).MatchString(printed) {
			t.Errorf("%s is not in\n%s", want, printed)
		}
	}
	if _, err := now("--for", "5d"); err == nil || !strings.Contains(err.Error(), "reaches 96h") {
		t.Errorf("five days give %v", err)
	}

	fake.SetData(fakesun.Data{NearRealTime: &solar.Archive{}, Flares: sun.List, Spots: sun.Reports})
	if printed, err := now(); err != nil || !strings.Contains(printed, "NO FRESH magnetograms") || !strings.Contains(printed, "by its spots") {
		t.Errorf("without magnetograms: %v\n%s", err, printed)
	}
}

package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/kube/artifacts"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

var newYear = time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)

func entryAt(slot time.Time, probability float64) ledger.Entry {
	return ledger.Entry{Trigger: ledger.OnSchedule, Slot: slot, ModelDigest: store.DigestOf(nil), Forecast: forecast.Forecast{
		IssuedAt: slot, Target: solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleCurrent}, Data: forecast.Fresh,
		Disk:      &forecast.Disk{Probability: probability, Inputs: []float64{1.5, 2.5}},
		Clearance: forecast.Caveats{FreshUntil: slot.Add(3 * time.Hour)}.Judge(solar.ClassM, probability, 0.05),
		Features:  []solar.Feature{"TOTUSJH"},
		Predictions: []forecast.Prediction{{
			Region: forecast.Region{HARP: 7, NOAA: []solar.NOAA{14001}, ObservedAt: slot}, Values: []float64{4321}, Probability: &probability,
			Drivers: []forecast.Driver{{Feature: "TOTUSJH", Value: 4321, Effect: 1.2}},
		}},
	}}
}

type eveningFlare struct{}

func (eveningFlare) Flares(_ context.Context, period solar.Period) (solar.FlareList, error) {
	flare := solar.Flare{Peak: newYear.Add(20 * time.Hour), Class: 2 * solar.ClassM, Scale: solar.ScaleCurrent, Region: 14001}
	return solar.FlareList{Flares: solar.Flares{flare}, Coverage: solar.Coverage{period}}, nil
}

// twoForecasts has the ledger hourly: all clear at midnight, and not at noon. The status shows noon's.
func twoForecasts(t *testing.T) (dir, kubeconfig string) {
	dir = t.TempDir()
	kept, err := store.Open(t.Context(), dir)
	mustSucceed(t, err)
	book, noon := ledger.Ledger{Space: kept.Namespace("default"), Name: "hourly"}, entryAt(newYear.Add(12*time.Hour), 0.777)
	for _, entry := range []ledger.Entry{entryAt(newYear, 0.0123), noon} {
		_, err := book.Record(t.Context(), entry)
		mustSucceed(t, err)
	}
	_, err = verify.Update(t.Context(), verify.Job{Ledger: book, Flares: eveningFlare{}, Target: noon.Target, Now: newYear.AddDate(0, 0, 3)})
	mustSucceed(t, err)
	links, err := artifacts.New(t.Context(), kept, "")
	mustSucceed(t, err)
	var object v1alpha1.FlareForecast
	convert.Show(&object, noon)
	object.Namespace, object.Name, object.Status.LedgerURL = "default", "hourly", links.LedgerLink("default", "hourly", noon.IssuedAt)
	return dir, serveObject(t, object, links.Handler())
}

func TestExplain(t *testing.T) {
	dir, kubeconfig := twoForecasts(t)
	printed, err := runFlare(t, "explain", "hourly", "--at", "2025-01-01T01:00", "--store", dir)
	mustSucceed(t, err)
	for _, want := range []string{
		"^hourly: At 2025-01-01T01:00:00Z, ALL CLEAR", `Probability +1\.2% \(0\.0123\)`, `Limit +0\.05`, string(store.DigestOf(nil)),
		`What came +Flared: M2\.0 at 2025-01-01T20:00:00Z from 14001`, `14001 .* Flared +TOTUSJH \+1\.2`, `flareActivity +2\.5`, `INPUT +14001\nTOTUSJH +4321`,
	} {
		if !regexp.MustCompile(want).MatchString(printed) {
			t.Errorf("%s is not in\n%s", want, printed)
		}
	}
	if fromCluster, err := runFlare(t, "explain", "hourly", "--at", "2025-01-01T01:00", "--kubeconfig", kubeconfig); fromCluster != printed {
		t.Errorf("the cluster gives %v\n%s", err, fromCluster)
	}
	for arguments, want := range map[string]string{
		"hourly --at 2025-01-01T11:59":         "UNKNOWN. The all-clear lapsed at 2025-01-01T03:00:00Z",
		"hourly --at 2025-01-01T12:00 -o json": `"answer": "NotClear"`,
		"hourly":                               "expired at 2025-01-02T12:00:00Z",
		"hourly --at 2024-12-31":               "had issued no forecast by",
		"huorly":                               "no ledger named huorly",
		"model/x":                              "is not a forecast",
	} {
		printed, err := runFlare(t, append([]string{"explain", "--store", dir}, strings.Fields(arguments)...)...)
		if got := fmt.Sprint(printed, err); !strings.Contains(got, want) {
			t.Errorf("%s: %q is not in\n%s", arguments, want, got)
		}
	}
}

func TestAReplayQuotesNoLaterForecast(t *testing.T) {
	_, kubeconfig := twoForecasts(t)
	later := regexp.MustCompile(` 0\.777 |78%|01-01 12:00`)
	for at, want := range map[string]string{"2024-12-31T20:00": "No forecast had been issued by", "2025-01-01T01:00": "0.0123", "2025-01-01T13:00": "0.777"} {
		for _, command := range []string{"gate hourly --for 1h", "report forecast/hourly -o -"} {
			printed, err := runFlare(t, append(strings.Fields(command), "--at", at, "--kubeconfig", kubeconfig)...)
			if got := fmt.Sprint(printed, err); !strings.Contains(got, want) || later.MatchString(got) != (want == "0.777") {
				t.Errorf("%s at %s: want %q, and found %q", command, at, want, regexp.MustCompile(".{0,80}("+later.String()+")").FindAllString(got, 3))
			}
		}
	}
}

// startFlare runs a server until the test ends, and returns the address that it prints.
func startFlare(t *testing.T, arguments ...string) string {
	printed, out := io.Pipe()
	command := root()
	command.SetArgs(arguments)
	command.SetOut(out)
	command.SetErr(io.Discard)
	go func() { out.CloseWithError(command.ExecuteContext(t.Context())) }()
	address, err := bufio.NewReader(printed).ReadString('\n')
	mustSucceed(t, err)
	return strings.TrimSpace(address)
}

func TestAReplayServesNoLaterForecast(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	_, kubeconfig := twoForecasts(t)
	later := regexp.MustCompile(`0\.777\b.{0,20}(limit|")|78%`)
	for at, want := range map[string]string{"2025-01-01T01:00": "0.0123", "2025-01-01T13:00": "0.777"} {
		for _, command := range []string{"ui", "serve --listen 127.0.0.1:0"} {
			address := startFlare(t, append(strings.Fields(command), "--at", at, "--kubeconfig", kubeconfig)...)
			for _, path := range []string{"forecast/default/hourly", "api/v1/forecasts", "api/v1/forecasts/default/hourly", "api/v1/forecasts/default/hourly/history"} {
				reply, err := http.Get(address + path)
				mustSucceed(t, err)
				body, err := io.ReadAll(reply.Body)
				mustSucceed(t, errors.Join(err, reply.Body.Close()))
				if got := string(body); !strings.Contains(got, want) || later.MatchString(got) != (want == "0.777") {
					t.Errorf("%s at %s, /%s: want %q, and found %q", command, at, path, want, later.FindAllString(got, 3))
				}
			}
		}
	}
}

// BenchmarkExplain reads one forecast out of ten years of hourly ones. It makes all the keys, but only those of
// that month hold a forecast, so reading any other would fail.
func BenchmarkExplain(b *testing.B) {
	dir := b.TempDir()
	kept, err := store.Open(b.Context(), dir)
	mustSucceed(b, err)
	book := ledger.Ledger{Space: kept.Namespace("default"), Name: "hourly"}
	for slot := newYear; slot.Month() == time.January; slot = slot.Add(time.Hour) {
		_, err := book.Record(b.Context(), entryAt(slot, 0.5))
		mustSucceed(b, err)
	}
	_, err = verify.Update(b.Context(), verify.Job{Ledger: book, Flares: eveningFlare{}, Target: entryAt(newYear, 0).Target, Now: newYear.AddDate(0, 1, 3)})
	mustSucceed(b, err)
	for slot := newYear.AddDate(-10, 0, 0); slot.Before(newYear); slot = slot.Add(time.Hour) {
		path := filepath.Join(dir, "namespaces/default/ledger/hourly", slot.Format("2006-01/02T150405Z.json"))
		mustSucceed(b, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)))
	}
	for b.Loop() {
		_, err := runFlare(b, "explain", "hourly", "--at", "2025-01-31T22:30", "--store", dir)
		mustSucceed(b, err)
	}
}

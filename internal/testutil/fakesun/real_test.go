package fakesun_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/source/hek"
	"github.com/flare-operator/flare-operator/internal/source/jsoc"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/task/progress"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

func sameValues(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) })
}

func TestEveryRegionOfARealLiveTableComesBack(t *testing.T) {
	reader := files.NewReader(must(datadir.Open(realdata.Path(t, "services", "recorded", "jsoc"))))
	table := must(reader.Sharp([]string{"nrt-table.2025-04-24.csv"}).Records(t.Context(), source.Query{}))
	var newest solar.Instant
	for _, track := range table.Tracks {
		newest = max(newest, track.Times[len(track.Times)-1])
	}
	at := newest.Time().Add(time.Hour)
	server := fakesun.Start(t, fakesun.Data{NearRealTime: table})
	server.SetTime(at)
	live := must(jsoc.New(upstream.New(server.Options()), server.URL, jsoc.NearRealTime))
	got, err := live.Records(t.Context(), source.Query{Period: solar.Period{Start: at.Add(-6 * time.Hour), End: at}})
	if err != nil || len(got.Tracks) != 24 || len(server.Requests(upstream.JSOC)) != 1 {
		t.Fatalf("%v after %v", err, server.Requests(upstream.JSOC))
	}
	var inNewestSlot, unnumbered int
	for i, track := range got.Tracks {
		want := table.Tracks[i]
		if !slices.Equal(track.Times, want.Times) || !slices.Equal(track.Quality, want.Quality) ||
			!slices.Equal(track.Positions, want.Positions) || !slices.Equal(track.Numbers, want.Numbers) {
			t.Errorf("HARP %d differs from the table", track.HARP)
		}
		if slices.Contains(track.Times, newest) {
			inNewestSlot++
		}
		if len(track.Numbers) == 0 {
			unnumbered++
		}
	}
	if inNewestSlot != 10 || unnumbered != 20 {
		t.Errorf("%d HARPs in the newest slot and %d without a number; want 10 and 20", inNewestSlot, unnumbered)
	}
}

func TestTwoRealYearsThroughTheServices(t *testing.T) {
	reader := files.NewReader(must(datadir.Open(realdata.Path(t, "data"))))
	sharpFile := reader.Sharp([]string{"sharp-cycle24/hourly.csv.gz"})
	flareFile := reader.Flares([]string{"flares/goes_events.csv"}, files.FlareOptions{})
	archive, list := must(sharpFile.Records(t.Context(), source.Query{})), must(flareFile.Flares(t.Context(), solar.Period{}))
	first := time.Date(2014, time.January, 1, 0, 0, 0, 0, time.UTC)
	period := solar.Period{Start: first, End: first.AddDate(2, 0, 0)}
	server := fakesun.Start(t, fakesun.Data{Definitive: archive, Flares: list})
	server.SetTime(first.AddDate(4, 0, 0))
	options := server.Options()
	options.Cache = new(fakesun.MemoryCache)
	spec := dataset.Spec{
		Sampling: dataset.Operational, Period: period, Cadence: time.Hour, MaxAngle: solar.DefaultMaxAngle, Features: archive.Features,
		Target: solar.Target{Class: solar.ClassM, Horizon: day, Scale: solar.ScaleCurrent},
	}
	build := func(ctx context.Context) (*dataset.Dataset, error) {
		client := upstream.New(options)
		return dataset.Build(ctx, spec, source.Set{Sharp: must(jsoc.New(client, server.URL, "")), Flares: must(hek.New(client, server.URL))})
	}

	// The build is stopped halfway through the keywords, and again halfway through the flares.
	for _, stage := range []string{"fetching SHARP keywords", "fetching flares"} {
		ctx, stop := context.WithCancel(t.Context())
		_, err := build(progress.Listen(ctx, func(step progress.Step) {
			if step.Name == stage && step.Done == step.Total/2 {
				stop()
			}
		}))
		if stop(); !errors.Is(err, context.Canceled) {
			t.Fatalf("a build stopped while %s gave %v", stage, err)
		}
	}
	got, err := build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	want := must(dataset.Build(t.Context(), spec, source.Set{Sharp: sharpFile, Flares: flareFile}))
	if !slices.Equal(got.HARPs, want.HARPs) || !slices.Equal(got.Times, want.Times) || !slices.Equal(got.Labels, want.Labels) ||
		!slices.Equal(got.Groups, want.Groups) || !sameValues(got.Values, want.Values) || want.Positives == 0 {
		t.Errorf("through the services: %+v\nfrom files: %+v", got.Summary, want.Summary)
	}
	t.Logf("%d rows, %d positive", got.Rows, got.Positives)
	for _, service := range []upstream.Service{upstream.JSOC, upstream.HEK} {
		seen := map[string]bool{}
		for _, request := range server.Requests(service) {
			if seen[request] && !strings.Contains(request, "%24") { // asking for the newest slot is no window
				t.Errorf("asked again for %s", request)
			}
			seen[request] = true
		}
		t.Logf("%d requests to %s", len(seen), service)
	}
}

package forecast

import (
	"context"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
)

func year(y int) time.Time { return time.Date(y, time.January, 1, 0, 0, 0, 0, time.UTC) }

// must fails the test on an error, as in must(f())(t).
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

var simulated = sync.OnceValue(func() *simulate.Sun { return simulate.New(1, solar.Period{Start: year(2011), End: year(2014)}) })

var simulatedRows = sync.OnceValues(func() (*dataset.Dataset, error) {
	return dataset.Build(context.Background(), dataset.Spec{
		Sampling: dataset.Operational, Cadence: time.Hour, MaxAngle: 70,
		Target: solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleAsReported},
	}, source.Set{Sharp: simulated(), Flares: simulated(), Spots: simulated()})
})

// trained has been through both stored formats.
var trained = sync.OnceValues(func() (*model.Model, error) {
	rows, err := simulatedRows()
	if err != nil {
		return nil, err
	}
	if rows, err = reload(rows.Encode, dataset.Decode); err != nil {
		return nil, err
	}
	m, err := model.Train(context.Background(), rows, model.Spec{TestFrom: year(2013)})
	if err != nil {
		return nil, err
	}
	return reload(m.Encode, model.Decode)
})

// format1 is the built-in M-24h of release 0.1.0, which has no outlook.
func format1(t testing.TB) *model.Model {
	return must(model.Decode(must(os.ReadFile("testdata/M-24h-format1.json"))(t)))(t)
}

func builtIn(t testing.TB, name string) *model.Model {
	return must(model.Decode(must(pretrained.Load(name))(t)))(t)
}

func reload[T any](encode func() ([]byte, error), decode func([]byte) (*T, error)) (*T, error) {
	stored, err := encode()
	if err != nil {
		return nil, err
	}
	return decode(stored)
}

func feedsOf(sun *simulate.Sun) Feeds {
	return Feeds{Set: source.Set{Sharp: sun, Flares: sun}, MaxDataAge: 3 * time.Hour, AllClearBelow: 0.1}
}

var now = year(2015)

func ago(hours float64) time.Time { return now.Add(-time.Duration(hours * float64(time.Hour))) }

// Keywords in the order of solar.PaperKeywords.
var (
	small = []float64{40, 2e21, 8e11, 5, 2e11, 5e20, 20, 1500, 1, 8}
	large = []float64{5000, 2e24, 9e13, 900, 4e13, 7e22, 2500, 16000, 5.1, 48}
)

// scene is a Sun for one test to alter. At first it has one quiet region, and one faint flare.
type scene struct {
	simulate.Sun
	recordsErr, flaresErr, spotsErr error
	require                         outlook.Basis
}

func newScene() *scene {
	s := &scene{}
	s.Archive, s.List.Coverage = &solar.Archive{Features: solar.PaperKeywords}, solar.Coverage{{Start: ago(720), End: now}}
	s.patch(12001, 0, small, 2, 1)
	s.flare(solar.Flare{Peak: ago(60), Class: solar.ClassB})
	return s
}

// patch adds a track with records of the given ages in hours. A number of zero is none.
func (s *scene) patch(number solar.NOAA, lon float64, values []float64, ages ...float64) *solar.Track {
	track := solar.Track{HARP: solar.HARP(len(s.Archive.Tracks) + 1)}
	for _, age := range ages {
		track.Times, track.Values = append(track.Times, solar.InstantOf(ago(age))), append(track.Values, values...)
		for i := range values {
			track.Row(len(track.Times) - 1)[i] *= 1 + age/10000 // a repeated row would count as frozen
		}
		track.Positions, track.Quality = append(track.Positions, solar.At(0, lon)), append(track.Quality, 0)
	}
	if number != 0 {
		track.Numbers = []solar.Numbering{{Region: number, Since: track.Times[0]}}
	}
	s.Archive.Tracks = append(s.Archive.Tracks, track)
	return &s.Archive.Tracks[len(s.Archive.Tracks)-1]
}

func (s *scene) flare(flare solar.Flare) {
	flare.Scale = solar.ScaleAsReported
	s.List.Flares = append(s.List.Flares, flare)
	slices.SortStableFunc(s.List.Flares, func(a, b solar.Flare) int { return a.Peak.Compare(b.Peak) })
}

// listOld adds M and C flares that are too old to raise the probability.
func (s *scene) listOld(m, c int) {
	for i, class := range slices.Concat(slices.Repeat([]solar.Class{solar.ClassM}, m), slices.Repeat([]solar.Class{solar.ClassC}, c)) {
		s.flare(solar.Flare{Peak: ago(float64(900 - i)), Class: class})
	}
}

// listed adds a sunspot report of the given age in hours. Add the oldest first.
func (s *scene) listed(age float64, groups ...solar.SpotGroup) {
	s.Reports = append(s.Reports, solar.SpotReport{Day: ago(age), Issued: ago(age), Groups: groups})
}

var (
	pore  = &solar.Spots{Area: 10, Count: 1, Extent: 1, McIntosh: "Axx", Magnetic: solar.Alpha}
	giant = &solar.Spots{Area: 2700, Count: 60, Extent: 22, McIntosh: "Fkc", Magnetic: solar.BetaGammaDelta}
)

func group(lon float64, spots *solar.Spots) solar.SpotGroup {
	return solar.SpotGroup{Region: 12002, Position: solar.At(0, lon), Spots: spots}
}

func (s *scene) Records(context.Context, source.Query) (*solar.Archive, error) {
	return s.Archive, s.recordsErr
}

func (s *scene) Flares(context.Context, solar.Period) (solar.FlareList, error) {
	return s.List, s.flaresErr
}

func (s *scene) Spots(context.Context, solar.Period) (solar.SpotReports, error) {
	return s.Reports, s.spotsErr
}

func (s *scene) feeds() Feeds {
	feeds := feedsOf(&s.Sun)
	if feeds.Sharp, feeds.Flares, feeds.Require = s, s, s.require; s.Reports != nil || s.spotsErr != nil {
		feeds.Spots = s
	}
	return feeds
}

func (s *scene) issue(t testing.TB) (Forecast, error) {
	return Issue(t.Context(), must(trained())(t), s.feeds(), now)
}

func with(values []float64, value float64, features ...solar.Feature) []float64 {
	values = slices.Clone(values)
	for _, feature := range features {
		values[slices.Index(solar.PaperKeywords, feature)] = value
	}
	return values
}

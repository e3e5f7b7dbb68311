package forecast

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func TestClearance(t *testing.T) {
	empty := with(make([]float64, len(small)), math.NaN(), "MEANPOT", "SHRGT45")
	holey := with(small, math.NaN(), solar.PaperKeywords[:4]...)
	group := func(lon float64) solar.SpotGroup { return solar.SpotGroup{Region: 12002, Position: solar.At(0, lon)} }
	const under, blind, over = "UnderLimit", "RegionsUnscored", "OverLimit"
	answers := map[string]Answer{under: Clear, over: NotClear, "FlareInProgress": NotClear}
	for name, c := range map[string]struct {
		alter    func(*scene)
		reason   string
		unscored solar.Reason
	}{
		"quiet":                 {func(*scene) {}, under, ""},
		"dangerous region":      {func(s *scene) { s.patch(0, 30, large, 1) }, over, ""},
		"danger just departed":  {func(s *scene) { s.patch(12002, 69, large, 20) }, over, ""},
		"danger lost its data":  {func(s *scene) { s.patch(0, 30, large, 5) }, over, StaleRecord},
		"danger turned to zero": {func(s *scene) { copy(s.patch(0, 30, large, 5, 1).Row(1), empty) }, over, EmptyPatch},
		"at the limb":           {func(s *scene) { s.patch(12002, -80, small, 1) }, under, solar.BeyondAngle},
		"stale":                 {func(s *scene) { s.patch(12002, 30, small, 5) }, blind, StaleRecord},
		"stale, turned away":    {func(s *scene) { s.patch(12002, 69, small, 5) }, under, StaleRecord},
		"stale, turned in":      {func(s *scene) { s.patch(0, -71, small, 5) }, blind, StaleRecord},
		"faded":                 {func(s *scene) { s.patch(0, 30, small, 5) }, under, StaleRecord},
		"empty":                 {func(s *scene) { s.patch(0, math.NaN(), empty, 1) }, under, EmptyPatch},
		"empty with sunspots":   {func(s *scene) { s.patch(12002, 30, empty, 1) }, blind, EmptyPatch},
		"bad quality":           {func(s *scene) { s.patch(0, 30, small, 1).Quality[0] = 0x10000 }, blind, solar.BadQuality},
		"no position":           {func(s *scene) { s.patch(0, math.NaN(), small, 1) }, blind, solar.NoPosition},
		"too many gaps":         {func(s *scene) { s.patch(0, 30, holey, 1) }, blind, solar.MissingValue},
		"only NOAA sees it":     {func(s *scene) { s.listed(24, group(-75)) }, blind, NoRecord},
		"NOAA's is at the limb": {func(s *scene) { s.listed(24, group(65)) }, under, NoRecord},
		"NOAA's is a patch":     {func(s *scene) { s.listed(1, group(5)) }, under, ""},
		"NOAA's has faded":      {func(s *scene) { s.patch(0, 40, small, 5); s.listed(1, group(40)) }, blind, StaleRecord},
		"NOAA's is by the limb": {func(s *scene) { s.patch(0, 74, small, 1); s.listed(1, group(62)) }, blind, solar.BeyondAngle},
		"spotless":              {func(s *scene) { s.Archive.Tracks = nil; s.listed(20) }, under, ""},
		"spotless long ago":     {func(s *scene) { s.Archive.Tracks = nil; s.listed(50) }, "SpotReportOld", ""},
		"outage":                {func(s *scene) { s.Archive.Tracks = nil; s.listed(1, group(0)) }, "Outage", ""},
		"no records":            {func(s *scene) { s.Archive.Tracks = nil }, "NoData", ""},
		"old records":           {func(s *scene) { s.Archive.Tracks = nil; s.patch(0, 0, small, 100) }, "Stale", ""},
		"flares fail":           {func(s *scene) { s.flaresErr = errors.New("503") }, "FlaresUnavailable", ""},
		"flares stale":          {func(s *scene) { s.List.Coverage[0].End = ago(4) }, "FlaresStale", ""},
		"flares uncovered":      {func(s *scene) { s.List.Coverage = nil }, "FlaresStale", ""},
		"flares with a hole":    {func(s *scene) { s.List.Coverage[0].Start = ago(30) }, "FlaresIncomplete", ""},
		"flares from M up":      {func(s *scene) { s.listOld(30, 0) }, "FlaresIncomplete", ""},
		"few C flares":          {func(s *scene) { s.listOld(30, 20) }, "FlaresIncomplete", ""},
		"enough C flares":       {func(s *scene) { s.listOld(30, 60) }, under, ""},
		"flare at the limb":     {func(s *scene) { s.flare(solar.Flare{Peak: ago(3), End: ago(2), Class: 9 * solar.ClassX}) }, over, ""},
		"flare decaying":        {func(s *scene) { s.flare(solar.Flare{Peak: ago(1), End: ago(-1), Class: solar.ClassM}) }, "FlareInProgress", ""},
		"flare with no end":     {func(s *scene) { s.flare(solar.Flare{Peak: ago(0.5), Class: solar.ClassM}) }, "FlareInProgress", ""},
		"live flare":            {func(s *scene) { s.flare(solar.Flare{Peak: ago(2), Ongoing: true, Class: solar.ClassM}) }, "FlareInProgress", ""},
		"live flare, small yet": {func(s *scene) { s.flare(solar.Flare{Peak: now, Ongoing: true, Class: solar.ClassB}) }, "FlareRising", ""},
		"flare rising":          {func(s *scene) { s.flare(solar.Flare{Start: ago(0.1), Peak: ago(-0.1), Class: solar.ClassX}) }, "FlareRising", ""},
		"small flare decaying":  {func(s *scene) { s.flare(solar.Flare{Peak: ago(0.1), End: ago(-1), Class: solar.ClassB}) }, under, ""},
		"flare yet to start":    {func(s *scene) { s.flare(solar.Flare{Start: ago(-0.1), Peak: ago(-1), Class: solar.ClassX}) }, under, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			c.alter(s)
			f, err := s.issue(t)
			if fresh := f.Data == Fresh || f.Data == Spotless; fresh && err != nil || !fresh && !errors.Is(err, ErrNotFresh) {
				t.Fatalf("%s data gives %v", f.Data, err)
			}
			want, decided := answers[c.reason]
			if !decided {
				want = Unknown
			}
			if got := f.Clearance; got.Answer != want || string(got.Reason) != c.reason || got.Until.IsZero() == (want == Clear) {
				t.Errorf("got %+v, want %s for %s", got, want, c.reason)
			}
			if (len(f.Unscored) > 0) != (c.unscored != "") || c.unscored != "" && f.Unscored[0].Reason != c.unscored {
				t.Errorf("unscored are %+v, want %q", f.Unscored, c.unscored)
			}
			if strings.HasPrefix(c.reason, "Flares") && (f.Disk != nil || len(f.Predictions) != 1) {
				t.Errorf("without flares there should be a prediction and no disk, got %+v", f)
			}
			must(json.Marshal(f))(t)
		})
	}
}

func TestAnAllClearLapsesWithTheOlderFeed(t *testing.T) {
	for flaresAge, want := range map[float64]time.Time{0: ago(-2), 2.5: ago(-0.5)} {
		s := newScene()
		s.List.Coverage[0].End = ago(flaresAge)
		if got := must(s.issue(t))(t).Clearance.Until; !got.Equal(want) {
			t.Errorf("with flares %gh old it lapses at %s, want %s", flaresAge, got, want)
		}
	}
}

func TestABadFlareSourceIsTheUsersToFix(t *testing.T) {
	s := newScene()
	s.flaresErr = invalid.Errorf("no such file")
	if f, err := s.issue(t); !invalid.Is(err) || f.Clearance.Answer != Unknown {
		t.Errorf("got %v and %+v", err, f.Clearance)
	}
	stageless := must(model.Train(t.Context(), must(simulatedRows())(t), model.Spec{TestFrom: year(2014).AddDate(0, 0, -6)}))(t)
	if f := must(Issue(t.Context(), stageless, s.feeds(), now))(t); f.Clearance.Reason != "NoDiskStage" || len(f.Predictions) != 1 {
		t.Errorf("a model that needs no flares gives %+v", f)
	}
}

type silentFlares struct{}

func (silentFlares) Flares(ctx context.Context, _ solar.Period) (solar.FlareList, error) {
	<-ctx.Done()
	return solar.FlareList{}, ctx.Err()
}

func TestASilentFlareServiceBlocksNoPrediction(t *testing.T) {
	m, feeds := must(trained())(t), newScene().feeds()
	feeds.Flares = silentFlares{}
	synctest.Test(t, func(t *testing.T) {
		if f := must(Issue(t.Context(), m, feeds, now))(t); f.Clearance.Reason != "FlaresUnavailable" || len(f.Predictions) != 1 {
			t.Errorf("got %+v", f)
		}
	})
}

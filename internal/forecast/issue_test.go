package forecast

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// otherFuture agrees with the Sun on all that was observed by the given time, and on nothing else.
func otherFuture(sun *simulate.Sun, at time.Time, random *rand.Rand) *simulate.Sun {
	other, now := &simulate.Sun{Archive: &solar.Archive{Features: sun.Archive.Features, Simulated: true}}, solar.InstantOf(at)
	later := func() time.Time { return at.Add(time.Duration(1+random.IntN(7200)) * time.Second) }
	for _, track := range sun.Archive.Tracks {
		seen := track.Newest(now) + 1
		if seen == 0 || track.Times[seen-1] < now.Add(-100*time.Hour) {
			continue
		}
		changed := solar.Track{
			HARP: track.HARP, Times: slices.Clip(track.Times[:seen]), Positions: slices.Clip(track.Positions[:seen]),
			Values:  slices.Clip(track.Values[:seen*len(large)]),
			Numbers: slices.DeleteFunc(slices.Clone(track.Numbers), func(n solar.Numbering) bool { return n.Since > now }),
		}
		if track.Quality != nil {
			changed.Quality = append(slices.Clip(track.Quality[:seen]), 0)
		}
		if next := solar.InstantOf(later()); random.IntN(2) == 0 {
			changed.Times, changed.Values = append(changed.Times, next), append(changed.Values, large...)
			changed.Positions, changed.Numbers = append(changed.Positions, solar.At(0, 0)), append(changed.Numbers, solar.Numbering{Region: 19999, Since: next})
		}
		other.Archive.Tracks = append(other.Archive.Tracks, changed)
	}
	for _, flare := range sun.List.Flares {
		if flare.Start.After(at) {
			continue
		}
		if flare.End.After(at) {
			flare.End = later()
		}
		if flare.Peak.After(at) {
			flare.Peak, flare.Class, flare.Region = later(), solar.ClassB*solar.Class(math.Pow10(random.IntN(5))), 19999
		}
		other.List.Flares = append(other.List.Flares, flare)
	}
	next := later()
	other.List.Flares = append(other.List.Flares, solar.Flare{Start: next, Peak: next, Class: solar.ClassX, Scale: solar.ScaleAsReported})
	slices.SortStableFunc(other.List.Flares, func(a, b solar.Flare) int { return a.Peak.Compare(b.Peak) })
	other.Reports = append(slices.Clip(sun.Reports.Within(solar.Period{End: at})), solar.SpotReport{Day: at, Issued: later(), Groups: []solar.SpotGroup{group(0, giant)}})
	other.List.Coverage = solar.Coverage{{Start: sun.List.Coverage[0].Start, End: at}, {Start: later(), End: year(2020)}}
	return other
}

func TestTheFutureChangesNoForecast(t *testing.T) {
	m, sun, random := must(trained())(t), simulated(), rand.New(rand.NewPCG(1, 0))
	reasons := map[Reason]bool{}
	for range 300 {
		// Near a flare's peak is where a list has most to give away.
		at := sun.List.Flares[random.IntN(len(sun.List.Flares))].Peak.Add(time.Duration(random.IntN(40)-20) * time.Minute)
		other := otherFuture(sun, at, random)
		feeds, changed := feedsOf(sun), feedsOf(other)
		if random.IntN(2) == 0 {
			feeds.Spots, changed.Spots = sun, other
		}
		feeds.AllClearBelow, changed.AllClearBelow = 0.6, 0.6
		want, _ := Issue(t.Context(), m, feeds, at)
		got, _ := Issue(t.Context(), m, changed, at)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("at %s (-one future +another):\n%s", at, diff)
		}
		reasons[got.Clearance.Reason] = true
	}
	if !reasons["FlareRising"] || !reasons["FlareInProgress"] || !reasons["UnderLimit"] {
		t.Errorf("the times tried reached only %v", reasons)
	}
}

// A dataset has no records from beyond the angle, which in a forecast help to tie flares and sunspots to regions.
func TestServingRepeatsTheWholeDiskValidation(t *testing.T) {
	// Validation takes values as they stand, while a forecast would estimate a few of this Sun's zeros in R_VALUE.
	features := slices.DeleteFunc(slices.Clone(solar.PaperKeywords), func(f solar.Feature) bool { return f == "R_VALUE" })
	data := must(simulatedRows())(t)
	m, rows := must(model.Train(t.Context(), data, model.Spec{TestFrom: year(2013), Features: features}))(t), data.Sun()
	sun := &simulate.Sun{Archive: rows.Archive, List: rows.Flares, Reports: rows.Reports}
	feeds := feedsOf(sun)
	feeds.Spots = sun
	var outcomes []skill.Trial
	record := model.AllClears{Below: feeds.AllClearBelow}
	for at := m.Disk.Tested.Start; !m.Target.Window(at).End.After(m.Disk.Tested.End); at = at.Add(6 * time.Hour) {
		f := must(Issue(t.Context(), m, feeds, at))(t)
		flared := slices.ContainsFunc(sun.List.Flares.Within(m.Target.Window(at)), m.Target.Includes)
		outcomes = append(outcomes, skill.Trial{Probability: f.Disk.Probability, Flared: flared})
		if f.Clearance.Answer == Clear {
			if record.Given++; flared {
				record.Wrong++
			}
		}
	}
	if diff := cmp.Diff(m.Disk.Reliability, skill.Reliability(outcomes), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Errorf("(-validated +served):\n%s", diff)
	}
	if !slices.Contains(m.Disk.AllClears, record) || record.Given == 0 {
		t.Errorf("the all-clears were %+v, and validation has %+v", record, m.Disk.AllClears)
	}
}

func TestWhichRecordIsScored(t *testing.T) {
	gapped := with(large, math.NaN(), "TOTPOT")
	for name, c := range map[string]struct {
		alter     func(*solar.Track)
		age       float64
		estimated []solar.Feature
	}{
		"the newest":            {func(*solar.Track) {}, 1, nil},
		"not a bad one":         {func(k *solar.Track) { k.Quality[2] = 0x10000 }, 2, nil},
		"a complete one":        {func(k *solar.Track) { copy(k.Row(2), gapped) }, 2, nil},
		"a fresh one with gaps": {func(k *solar.Track) { copy(k.Row(1), gapped); copy(k.Row(2), with(k.Row(2), math.NaN(), "TOTPOT")) }, 1, []solar.Feature{"TOTPOT"}},
	} {
		s := newScene()
		c.alter(s.patch(0, 30, large, 4, 2, 1, -1))
		top := must(s.issue(t))(t).Predictions[0]
		if !top.ObservedAt.Equal(ago(c.age)) || !slices.Equal(top.Estimated, c.estimated) || !top.Alarm || *top.Probability < 0.3 {
			t.Errorf("%s: got %+v", name, top)
		}
		if d := top.Drivers; len(d) != 3 || d[0].Effect <= 0 || math.Abs(d[1].Effect) < math.Abs(d[2].Effect) {
			t.Errorf("%s: the drivers are %+v", name, d)
		}
	}
}

func TestASourceThatLacksColumns(t *testing.T) {
	for _, kept := range []int{9, 5} {
		s := newScene()
		s.Archive = &solar.Archive{Features: solar.PaperKeywords[10-kept:]}
		s.patch(0, 0, large[10-kept:], 1)
		f, err := s.issue(t)
		if kept == 5 && !invalid.Is(err) || kept == 9 && (err != nil || !f.Predictions[0].Alarm || len(f.Predictions[0].Estimated) != 1) {
			t.Errorf("%d columns give %v and %+v", kept, err, f.Predictions)
		}
	}
}

func TestARegionsHistoryIsUnknownRatherThanQuiet(t *testing.T) {
	for name, c := range map[string]struct {
		flare                solar.Flare
		numbered, unnumbered *bool
	}{
		"by number":     {solar.Flare{Region: 12001}, new(true), new(false)},
		"from anywhere": {solar.Flare{}, new(false), nil},
		"by position":   {solar.Flare{Position: solar.At(0, 37)}, new(false), new(true)},
		"elsewhere":     {solar.Flare{Position: solar.At(0, -85)}, new(false), new(false)},
	} {
		s := newScene()
		s.patch(0, 40, small, 1)
		c.flare.Peak, c.flare.Class = ago(6), solar.ClassM
		s.flare(c.flare)
		f := must(s.issue(t))(t)
		slices.SortFunc(f.Predictions, func(a, b Prediction) int { return int(a.HARP - b.HARP) })
		got := []*bool{f.Predictions[0].JustFlared, f.Predictions[1].JustFlared, &f.Disk.JustFlared}
		if diff := cmp.Diff([]*bool{c.numbered, c.unnumbered, new(true)}, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestSimulatedFlaresAloneMakeAForecastSimulated(t *testing.T) {
	sun, archive := *simulated(), *simulated().Archive
	sun.Archive, archive.Simulated = &archive, false
	feeds := Feeds{Set: source.Set{Sharp: &sun, Flares: &sun}, MaxDataAge: 3 * time.Hour}
	for _, sun.List.Simulated = range []bool{false, true} {
		if f := must(Issue(t.Context(), format1(t), feeds, year(2013)))(t); f.Simulated != sun.List.Simulated {
			t.Errorf("a list with Simulated %v gives a forecast with %v", sun.List.Simulated, f.Simulated)
		}
	}
}

package verify_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestWhoseFlare(t *testing.T) {
	region := func(harp solar.HARP, days, lat float64, numbers ...solar.NOAA) forecast.Region {
		return forecast.Region{HARP: harp, NOAA: numbers, Position: solar.At(lat, 0).After(on(days).Sub(start)), ObservedAt: on(days)}
	}
	const q, f, u = verify.Quiet, verify.Flared, verify.Uncertain
	for name, c := range map[string]struct {
		flare solar.Flare
		disk  verify.Outcome
		want  []verify.Outcome
	}{
		"by number":                 {solar.Flare{Region: 12001}, f, []verify.Outcome{f, q, q, q, q}},
		"by a later number":         {solar.Flare{Region: 12002}, f, []verify.Outcome{q, f, q, q, q}},
		"by an unscored one's":      {solar.Flare{Region: 12003, Position: solar.At(0, 6)}, f, []verify.Outcome{q, q, q, q, q}},
		"by position":               {solar.Flare{Position: solar.At(1, 6)}, f, []verify.Outcome{q, q, f, q, q}},
		"between two":               {solar.Flare{Position: solar.At(-25, 6)}, f, []verify.Outcome{q, q, q, u, u}},
		"far from all":              {solar.Flare{Position: solar.At(0, -85)}, f, []verify.Outcome{q, q, q, q, q}},
		"a number that nobody has":  {solar.Flare{Region: 12009}, f, []verify.Outcome{q, q, u, u, u}},
		"a reused HARP's number":    {solar.Flare{Region: 12040}, f, []verify.Outcome{q, q, u, u, u}},
		"too small":                 {solar.Flare{Region: 12001, Class: 9.9 * solar.ClassC}, q, []verify.Outcome{q, q, q, q, q}},
		"at the time of issue":      {solar.Flare{Region: 12001, Peak: start}, q, []verify.Outcome{q, q, q, q, q}},
		"at the end of the horizon": {solar.Flare{Region: 12001, Peak: on(1)}, f, []verify.Outcome{f, q, q, q, q}},
	} {
		cases := []verify.Case{
			{IssuedAt: start, Unscored: []forecast.Region{region(6, 0, 70, 12003)}, Regions: []verify.RegionCase{
				{Region: region(1, 0, 45, 12001)}, {Region: region(2, 0, 25)}, {Region: region(3, 0, 0)}, {Region: region(4, 0, -20)}, {Region: region(5, 0, -30)},
			}},
			{IssuedAt: on(2), Unscored: []forecast.Region{region(2, 2, 25, 12002)}},
			{IssuedAt: on(60), Unscored: []forecast.Region{region(3, 60, 0, 12040)}},
		}
		if c.flare.Scale = solar.ScaleAsReported; c.flare.Class == 0 {
			c.flare.Class = solar.ClassM
		}
		if c.flare.Peak.IsZero() {
			c.flare.Peak = on(0.5)
		}
		verify.Label(cases, mClass, solar.FlareList{Flares: solar.Flares{c.flare}, Coverage: solar.Coverage{{Start: start, End: on(9)}}}, on(9))
		var got []verify.Outcome
		for _, region := range cases[0].Regions {
			got = append(got, region.Outcome)
		}
		if cases[0].Outcome != c.disk || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %s and %v, want %s and %v", name, cases[0].Outcome, got, c.disk, c.want)
		}
	}
}

func TestUnknownIsNeverQuiet(t *testing.T) {
	settled := on(1).Add(verify.Settling)
	for _, c := range []struct {
		coverage solar.Coverage
		now      time.Time
		want     verify.Outcome
	}{
		{solar.Coverage{{Start: start, End: on(1)}}, settled, verify.Quiet},
		{solar.Coverage{{Start: start, End: on(1)}}, settled.Add(-time.Second), verify.Waiting},
		{nil, settled, verify.Unverifiable},
		{solar.Coverage{{Start: start, End: on(0.99)}}, settled, verify.Unverifiable},
		{solar.Coverage{{Start: on(-1), End: on(0.4)}, {Start: on(0.5), End: on(2)}}, settled, verify.Unverifiable},
	} {
		cases := []verify.Case{{IssuedAt: start, Regions: make([]verify.RegionCase, 1)}}
		verify.Label(cases, mClass, solar.FlareList{Coverage: c.coverage}, c.now)
		if cases[0].Outcome != c.want || cases[0].Regions[0].Outcome != c.want {
			t.Errorf("%v at %v: got %+v, want %s", c.coverage, c.now, cases[0], c.want)
		}
	}
}

func TestHARPsThatShareANumberAreOneRegion(t *testing.T) {
	only := verify.Case{IssuedAt: start, Outcome: verify.Flared}
	for harp, numbers := range [][]solar.NOAA{{12001}, {12002}, {12001, 12002}, {12003}} {
		only.Regions = append(only.Regions, verify.RegionCase{Region: forecast.Region{HARP: solar.HARP(harp), NOAA: numbers, ObservedAt: start}, Outcome: verify.Flared})
	}
	got := verify.Summarize([]verify.Case{only}, mClass, solar.FlareList{}, nil)
	if got.Regions.FlaringTestRegions != 2 || got.Regions.BSS != nil || got.Disk != nil || got.Baselines != nil {
		t.Errorf("got %+v with %+v", got, got.Regions)
	}
}

func TestJudge(t *testing.T) {
	gate := model.Gate{MinTSS: 0.5}
	for _, c := range []struct {
		flaring  int
		tss      skill.Estimate
		bss      *skill.Estimate
		want     verify.Standing
		mentions string
	}{
		{9, skill.Estimate{High: 0.1}, nil, verify.TooFewFlares, "have 9"},
		{10, skill.Estimate{Value: 0.3, Low: 0.1, High: 0.5}, nil, verify.Holds, "TSS 0.30 (0.10 to 0.50)"},
		{10, skill.Estimate{Value: 0.3, Low: 0.1, High: 0.49}, nil, verify.Lost, "below minTSS 0.5"},
		{10, skill.Estimate{High: 0.9}, &skill.Estimate{Value: -1, Low: -2, High: -0.1}, verify.Lost, "below minBSS 0"},
	} {
		scores := skill.Scores{TSS: c.tss, BSS: c.bss, Confusion: skill.Confusion{TP: 10, TN: 10}}
		got := verify.Summary{Regions: &model.Validation{Scores: scores, FlaringTestRegions: c.flaring}}.Judge(gate)
		if got.Standing != c.want || !strings.Contains(got.Message, c.mentions) {
			t.Errorf("got %+v, want %s with %q", got, c.want, c.mentions)
		}
	}
	if got := (verify.Summary{}).Judge(gate); got.Standing != verify.TooFewFlares {
		t.Errorf("with no forecasts: %+v", got)
	}
}

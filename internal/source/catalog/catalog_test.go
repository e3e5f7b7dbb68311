package catalog

import (
	"context"
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/flare-operator/flare-operator/internal/solar"
)

func at(minutes int) time.Time { return time.Date(2014, time.October, 24, 0, minutes, 0, 0, time.UTC) }

func between(from, to int) solar.Period { return solar.Period{Start: at(from), End: at(to)} }

func flare(minutes int, class solar.Class, region solar.NOAA) solar.Flare {
	return solar.Flare{Peak: at(minutes), Class: class, Scale: solar.ScaleAsReported, Region: region}
}

func placed(f solar.Flare, lon float64) solar.Flare {
	f.Position = solar.At(10, lon)
	return f
}

func TestMerge(t *testing.T) {
	const m = solar.ClassM
	ongoing := flare(0, m, 0)
	ongoing.Ongoing = true
	for name, test := range map[string]struct{ in, want solar.Flares }{
		"first copy wins and gains the rest": {
			solar.Flares{flare(2, 1.9e-5, 0), placed(flare(0, 2e-5, 1), 5)}, solar.Flares{placed(flare(2, 1.9e-5, 1), 5)},
		},
		"two regions":         {solar.Flares{flare(1, m, 2), flare(0, m, 1)}, solar.Flares{flare(0, m, 1), flare(1, m, 2)}},
		"no bridge":           {solar.Flares{flare(0, m, 0), flare(0, m, 1), flare(0, m, 2)}, solar.Flares{flare(0, m, 1), flare(0, m, 2)}},
		"three minutes apart": {solar.Flares{flare(0, m, 1), flare(3, m, 1)}, solar.Flares{flare(0, m, 1), flare(3, m, 1)}},
		"unlike classes":      {solar.Flares{flare(0, m, 1), flare(1, 3e-5, 1)}, solar.Flares{flare(0, m, 1), flare(1, 3e-5, 1)}},
		"opposite limbs": {
			solar.Flares{placed(flare(0, m, 0), -70), placed(flare(0, m, 0), 70)}, solar.Flares{placed(flare(0, m, 0), -70), placed(flare(0, m, 0), 70)},
		},
		"a finished copy ends a flare": {solar.Flares{ongoing, flare(1, 1.2e-5, 0)}, solar.Flares{flare(0, 1.2e-5, 0)}},
	} {
		got, repeats := Merge(test.in)
		if diff := cmp.Diff(test.want, got); diff != "" || repeats != len(test.in)-len(test.want) {
			t.Errorf("%s: %d repeats\n%s", name, repeats, diff)
		}
	}
}

func TestMergeLosesNoRegion(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		in := rapid.SliceOf(rapid.Custom(func(t *rapid.T) solar.Flare {
			return flare(rapid.IntRange(0, 12).Draw(t, "peak"), solar.Class(rapid.Float64Range(1e-5, 3e-5).Draw(t, "flux")),
				solar.NOAA(rapid.IntRange(0, 3).Draw(t, "region")))
		})).Draw(t, "flares")
		before := slices.Clone(in)
		out, repeats := Merge(in)
		if !slices.Equal(before, in) || len(out)+repeats != len(in) || !slices.IsSortedFunc(out, func(a, b solar.Flare) int { return a.Peak.Compare(b.Peak) }) {
			t.Fatalf("merged %v into %v with %d repeats", before, out, repeats)
		}
		for _, f := range in {
			if !slices.ContainsFunc(out, func(o solar.Flare) bool {
				return o.Peak.Sub(f.Peak).Abs() <= repeatGap && (f.Region == 0 || o.Region == f.Region)
			}) {
				t.Fatalf("%v is lost", f)
			}
		}
	})
}

type fixed struct{ list solar.FlareList }

func (f fixed) Flares(context.Context, solar.Period) (solar.FlareList, error) {
	return f.list, nil
}

func TestCrossCheck(t *testing.T) {
	const m = solar.ClassM
	rescaled := flare(600, 1.4e-5, 1)
	rescaled.Scale = solar.ScaleCurrent
	primary := solar.FlareList{Coverage: solar.Cover(between(-100, 2000)), Flares: solar.Flares{
		flare(-50, m, 1),                   // before the period asked for
		flare(0, m, 1),                     // strict, at the limit
		flare(100, m, 1),                   // lenient, at the limit
		flare(200, m, 1),                   // too far
		flare(300, m, 1),                   // another region
		flare(400, m, 1),                   // another class
		flare(495, m, 1), flare(500, m, 1), // one partner, which the nearer takes
		flare(600, m, 1),    // strict, on another scale
		flare(700, m, 1),    // partner without a number
		flare(800, 1e-6, 1), // below the minimum
		flare(1500, m, 1),   // outside the reference's coverage
	}}
	reference := solar.FlareList{Coverage: solar.Cover(between(-100, 1000)), Flares: solar.Flares{
		flare(2, m, 1), flare(115, m, 1), flare(216, m, 1), flare(300, m, 2), flare(400, 1.1e-5, 1), flare(500, m, 1), rescaled, flare(700, m, 0),
	}}
	for matchedOnly, kept := range map[bool]int{false: 12, true: 8} {
		check := CrossCheck{Primary: fixed{primary}, Reference: fixed{reference}, MatchedOnly: matchedOnly, Minimum: solar.Target{Class: m, Scale: solar.ScaleAsReported}}
		list, err := check.Flares(t.Context(), between(0, 2000))
		if err != nil {
			t.Fatal(err)
		}
		if want := (Counts{Strict: 3, Lenient: 1, Unnumbered: 1, Unmatched: 4, Unchecked: 1}); check.Counts() != want {
			t.Errorf("counts %+v, want %+v", check.Counts(), want)
		}
		if len(list.Flares) != kept || list.Dropped[Unconfirmed] != 12-kept {
			t.Errorf("matched only %t: kept %d, dropped %v", matchedOnly, len(list.Flares), list.Dropped)
		}
		if list.Coverage.Covers(between(199, 201)) == matchedOnly || !list.Coverage.Covers(between(0, 199)) {
			t.Errorf("matched only %t: coverage %v", matchedOnly, list.Coverage)
		}
	}
}

func TestReadingCoversOnlyWhatItKnows(t *testing.T) {
	const month = 30 * 24 * 60
	var r Reading
	for _, f := range []solar.Flare{
		flare(0, 1e-6, 0), flare(100, 0, 0), flare(200, 1e-6, 0), flare(201, 0, 0), {Class: 1e-6}, flare(500, 1e-6, 0),
		{Start: at(600), Class: 1e-6}, flare(month, 1e-6, 0), flare(month+100, 1e-6, 0),
	} {
		r.Add(f, between(300, 400))
	}
	list := r.List(between(10, month+50))
	s := time.Second
	want := solar.Coverage{
		{Start: at(10), End: at(100).Add(-s)}, {Start: at(100).Add(s), End: at(300).Add(-s)}, {Start: at(400).Add(s), End: at(600)}, between(month, month+50),
	}
	if diff := cmp.Diff(want, list.Coverage); diff != "" || len(list.Flares) != 4 || list.Dropped[solar.Malformed] != 3 {
		t.Errorf("%d flares, dropped %v\n%s", len(list.Flares), list.Dropped, diff)
	}
}

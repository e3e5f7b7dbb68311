package solar_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// build gathers each part in a builder of its own, and joins them.
func build(parts ...[]solar.Record) (*solar.Archive, error) {
	builders := make([]solar.ArchiveBuilder, len(parts))
	for i, part := range parts {
		builders[i] = solar.ArchiveBuilder{Features: []solar.Feature{"USFLUX", "TOTPOT"}, HasPositions: true, HasQuality: true}
		for _, record := range part {
			builders[i].Add(&record)
		}
		if i > 0 {
			builders[0].Absorb(&builders[i])
		}
	}
	return builders[0].Archive()
}

func TestOrderAndRepeatsMakeNoDifference(t *testing.T) {
	const length = 5000 // more than the builder gathers in one piece
	var records []solar.Record
	var want []solar.Track
	for _, harp := range []solar.HARP{0, 7, 377} {
		track := solar.Track{HARP: harp, Numbers: []solar.Numbering{{Region: 11160, Since: 10}, {Region: 11158, Since: 4500}}}
		for i := range solar.Instant(length) {
			record := solar.Record{HARP: harp, Time: i, Position: solar.At(1, float64(i%90)), Quality: solar.Quality(i), Values: []float64{float64(harp), float64(i)}}
			for _, number := range track.Numbers {
				if i >= number.Since {
					record.Regions = append(record.Regions, number.Region)
				}
			}
			records = append(records, record)
			track.Times, track.Values = append(track.Times, i), append(track.Values, record.Values...)
			track.Positions, track.Quality = append(track.Positions, record.Position), append(track.Quality, record.Quality)
		}
		want = append(want, track)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for repeats := range 3 {
		cut := random.IntN(len(records))
		got, err := build(records[:cut], nil, records[cut:])
		if err != nil || !cmp.Equal(got.Tracks, want) || got.Dropped[solar.Duplicate] != repeats {
			t.Fatalf("with %d repeats, the archive differs (%v)", repeats, err)
		}
		records = append(records, records[cut])
		random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	}
}

func TestRepeatFillsGapsAndKeepsTheWorseQuality(t *testing.T) {
	got, err := build([]solar.Record{
		{Values: []float64{1.23456, math.NaN()}},
		{Values: []float64{1.2346, 2}, Position: solar.At(3, 4), Quality: 0x10000},
	})
	want := []solar.Track{{Times: []solar.Instant{0}, Values: []float64{1.23456, 2}, Positions: []solar.Position{solar.At(3, 4)}, Quality: []solar.Quality{0x10000}}}
	if err != nil || !cmp.Equal(got.Tracks, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBuilderRefusals(t *testing.T) {
	crowded := solar.Record{Values: []float64{1, 2}}
	for region := range solar.NOAA(65) {
		crowded.Regions = append(crowded.Regions, 11000+region)
	}
	for want, records := range map[string][]solar.Record{
		"disagree on TOTPOT":        {{Values: []float64{1, 2}}, {Values: []float64{1, 2.001}}},
		"more than 64 NOAA regions": {crowded},
	} {
		if _, err := build(records); !invalid.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an invalid error with %q", err, want)
		}
	}
}

func TestTrackDoesNotLookAhead(t *testing.T) {
	track := solar.Track{Times: []solar.Instant{10, 20}, Numbers: []solar.Numbering{{Region: 11160, Since: 10}, {Region: 11158, Since: 20}}}
	for by, want := range map[solar.Instant][]solar.NOAA{9: nil, 10: {11160}, 19: {11160}, 20: {11158, 11160}} {
		if regions, newest := track.Regions(by), track.Newest(by); !slices.Equal(regions, want) || newest != len(want)-1 {
			t.Errorf("by %d: got %v and record %d", by, regions, newest)
		}
	}
}

func TestFlaws(t *testing.T) {
	track := solar.Track{
		Times:     make([]solar.Instant, 4),
		Positions: []solar.Position{solar.At(0, 69), solar.At(0, 0), {}, solar.At(0, -71)},
		Quality:   []solar.Quality{0xffff, 0x10000, 0, 0},
	}
	for i, want := range []solar.Reason{"", solar.BadQuality, solar.NoPosition, solar.BeyondAngle} {
		if got := track.Flaw(i, solar.DefaultMaxAngle); got != want {
			t.Errorf("record %d: got %q, want %q", i, got, want)
		}
	}
}

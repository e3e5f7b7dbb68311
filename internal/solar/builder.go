package solar

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/invalid"
)

// Record is one row of a SHARP series on its way into an archive.
type Record struct {
	HARP     HARP
	Time     Instant
	Regions  []NOAA
	Position Position
	Quality  Quality
	Values   []float64
}

// ArchiveBuilder gathers records in any order. Set the exported fields before the first Add.
type ArchiveBuilder struct {
	Features                 []Feature
	HasPositions, HasQuality bool

	tracks map[HARP]*Track
	last   *Track
}

// Add copies a record, whose values follow the builder's features.
func (b *ArchiveBuilder) Add(record *Record) {
	track := b.track(record.HARP)
	track.Times = append(track.Times, record.Time)
	track.Values = append(track.Values, record.Values...)
	if b.HasPositions {
		track.Positions = append(track.Positions, record.Position)
	}
	if b.HasQuality {
		track.Quality = append(track.Quality, record.Quality)
	}
	for _, region := range record.Regions {
		track.number(Numbering{Region: region, Since: record.Time})
	}
}

func (b *ArchiveBuilder) track(harp HARP) *Track {
	if b.last != nil && b.last.HARP == harp {
		return b.last
	}
	if b.tracks == nil {
		b.tracks = map[HARP]*Track{}
	}
	if b.tracks[harp] == nil {
		b.tracks[harp] = &Track{HARP: harp}
	}
	b.last = b.tracks[harp]
	return b.last
}

func (t *Track) number(numbering Numbering) {
	for i, known := range t.Numbers {
		if known.Region == numbering.Region {
			t.Numbers[i].Since = min(known.Since, numbering.Since)
			return
		}
	}
	t.Numbers = append(t.Numbers, numbering)
}

// Archive sorts the records and drops repeats. Two records of one HARP and time that disagree are an error.
func (b *ArchiveBuilder) Archive() (*Archive, error) {
	archive := &Archive{Features: b.Features}
	for _, harp := range slices.Sorted(maps.Keys(b.tracks)) {
		track := b.tracks[harp]
		gathered := len(track.Times)
		if err := track.tidy(b.Features); err != nil {
			return nil, err
		}
		archive.Dropped.Add(Duplicate, gathered-len(track.Times))
		archive.Tracks = append(archive.Tracks, *track)
	}
	return archive, nil
}

func (t *Track) tidy(features []Feature) error {
	slices.SortFunc(t.Numbers, func(a, b Numbering) int {
		return cmp.Or(cmp.Compare(a.Since, b.Since), cmp.Compare(a.Region, b.Region))
	})
	if strictlyRising(t.Times) {
		return nil
	}
	order := make([]int, len(t.Times))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(t.Times[a], t.Times[b]) })

	tidy := Track{HARP: t.HARP, Numbers: t.Numbers}
	for n, i := range order {
		if n > 0 && t.Times[i] == t.Times[order[n-1]] {
			if column := firstDifference(t.Row(order[n-1]), t.Row(i)); column >= 0 {
				return invalid.Errorf("HARP %d has two records for %s that disagree on %s; keep one, and do not mix the definitive and near-real-time series",
					t.HARP, t.Times[i].TAI(), features[column])
			}
			continue
		}
		tidy.Times = append(tidy.Times, t.Times[i])
		tidy.Values = append(tidy.Values, t.Row(i)...)
		if t.Positions != nil {
			tidy.Positions = append(tidy.Positions, t.Positions[i])
		}
		if t.Quality != nil {
			tidy.Quality = append(tidy.Quality, t.Quality[i])
		}
	}
	*t = tidy
	return nil
}

func strictlyRising(times []Instant) bool {
	for i := 1; i < len(times); i++ {
		if times[i] <= times[i-1] {
			return false
		}
	}
	return true
}

// firstDifference allows for one record having been saved with different numbers of digits.
func firstDifference(a, b []float64) int {
	for i := range a {
		if math.Abs(a[i]-b[i]) > 1e-4*math.Abs(a[i]) {
			return i
		}
	}
	return -1
}

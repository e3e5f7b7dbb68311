package solar

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Record is one row of a SHARP series on its way into an archive.
type Record struct {
	HARP     HARP
	Time     Instant
	Regions  []NOAA
	Position Position
	Quality  Quality
	// Values is empty if they were left unread.
	Values []float64
}

// ArchiveBuilder gathers records in any order. Set the exported fields before the first Add.
type ArchiveBuilder struct {
	Features                 []Feature
	HasPositions, HasQuality bool

	tracks map[HARP]*Track
	// run holds the latest records while they are of one HARP, so that a track read in one piece is
	// allocated once, at its exact size.
	run   Track
	bytes int
}

// maxNumbers is far more NOAA regions than any patch has held.
const maxNumbers = 64

// Add copies a record, whose values follow the builder's features. An impossible value becomes a missing one.
func (b *ArchiveBuilder) Add(record *Record) {
	const longestRun = 4096
	run := &b.run
	if run.HARP != record.HARP || len(run.Times) == longestRun {
		b.endRun()
		run.HARP = record.HARP
	}
	b.bytes += 28 + 8*len(record.Values)
	run.Times = append(run.Times, record.Time)
	run.Values = append(run.Values, record.Values...)
	for i, value := range record.Values {
		if b.missing(i, value) {
			run.Values[len(run.Values)-len(record.Values)+i] = math.NaN()
		}
	}
	run.Ends = append(run.Ends, int32(len(run.Values)))
	if b.HasPositions {
		run.Positions = append(run.Positions, record.Position)
	}
	if b.HasQuality {
		run.Quality = append(run.Quality, record.Quality)
	}
	for _, region := range record.Regions {
		run.number(Numbering{Region: region, Since: record.Time})
	}
}

// Bytes is about what the records that were added take.
func (b *ArchiveBuilder) Bytes() int { return b.bytes }

// missing takes in fill values such as -9999, which would otherwise pass for a very quiet region.
func (b *ArchiveBuilder) missing(feature int, value float64) bool {
	return math.IsNaN(value) || value < 0 && slices.Contains(unsigned, b.Features[feature])
}

// Usable reports whether a record is whole and has no flaw, so that any dataset would take it.
func (b *ArchiveBuilder) Usable(record *Record, maxAngle float64) bool {
	for i, value := range record.Values {
		if b.missing(i, value) {
			return false
		}
	}
	alone := Track{Times: []Instant{record.Time}, Quality: []Quality{record.Quality}}
	if b.HasPositions {
		alone.Positions = []Position{record.Position}
	}
	return alone.Flaw(0, maxAngle) == ""
}

// Absorb moves in the records of a builder with the same features, as if they were added now.
// Only one of the two need have positions or quality.
func (b *ArchiveBuilder) Absorb(other *ArchiveBuilder) {
	b.endRun()
	other.endRun()
	for harp, track := range other.tracks {
		if own := b.tracks[harp]; own != nil {
			own.extend(track)
		} else {
			b.tracks[harp] = track
		}
	}
	other.tracks = nil
}

func (b *ArchiveBuilder) endRun() {
	if b.tracks == nil {
		b.tracks = map[HARP]*Track{}
	}
	run := &b.run
	if len(run.Times) == 0 {
		return
	}
	track := b.tracks[run.HARP]
	if track == nil {
		track = &Track{HARP: run.HARP}
		b.tracks[run.HARP] = track
		b.bytes += 512
	}
	track.extend(run)
	*run = Track{Times: run.Times[:0], Values: run.Values[:0], Ends: run.Ends[:0], Positions: run.Positions[:0], Quality: run.Quality[:0], Numbers: run.Numbers[:0]}
}

func (t *Track) extend(more *Track) {
	t.Positions = joinColumn(t.Positions, len(t.Times), more.Positions, len(more.Times), unstated)
	t.Quality = joinColumn(t.Quality, len(t.Times), more.Quality, len(more.Times), 0)
	t.Times = append(t.Times, more.Times...)
	t.Ends = slices.Grow(t.Ends, len(more.Ends))
	for _, end := range more.Ends {
		t.Ends = append(t.Ends, int32(len(t.Values))+end)
	}
	t.Values = append(t.Values, more.Values...)
	for _, numbering := range more.Numbers {
		t.number(numbering)
	}
}

// joinColumn appends b to a. If only one of them has the column, the other's rows get the filler.
func joinColumn[T any](a []T, rowsA int, b []T, rowsB int, filler T) []T {
	if len(a)+len(b) == 0 {
		return nil
	}
	a = append(append(a, slices.Repeat([]T{filler}, rowsA-len(a))...), b...)
	return append(a, slices.Repeat([]T{filler}, rowsB-len(b))...)
}

// unstated marks a record from a source without positions, in a track that has positions from another.
var unstated = Position{Lat: 1}

// placeUnstated carries a known position along with the Sun's rotation, from an earlier record if there is one.
func (t *Track) placeUnstated() {
	const passage = 16 * 24 * time.Hour
	from := slices.IndexFunc(t.Positions, func(p Position) bool { return p.Known })
	for i, position := range t.Positions {
		if position.Known {
			from = i
		} else if position == unstated {
			t.Positions[i] = Position{}
			if elapsed := t.Times[i].Time().Sub(t.Times[max(from, 0)].Time()); from >= 0 && elapsed.Abs() <= passage {
				t.Positions[i] = t.Positions[from].After(elapsed)
			}
		}
	}
}

func (t *Track) number(numbering Numbering) {
	for i, known := range t.Numbers {
		if known.Region == numbering.Region {
			t.Numbers[i].Since = min(known.Since, numbering.Since)
			return
		}
	}
	if len(t.Numbers) <= maxNumbers {
		t.Numbers = append(t.Numbers, numbering)
	}
}

// Archive sorts the records and drops repeats. Two records of one HARP and time that disagree are an error.
func (b *ArchiveBuilder) Archive() (*Archive, error) {
	b.endRun()
	archive := &Archive{Features: b.Features, Tracks: make([]Track, 0, len(b.tracks))}
	for _, harp := range slices.Sorted(maps.Keys(b.tracks)) {
		track := b.tracks[harp]
		gathered := len(track.Times)
		if err := track.tidy(b.Features); err != nil {
			return nil, err
		}
		track.placeUnstated()
		if len(track.Values) == len(track.Times)*len(b.Features) {
			track.Ends = nil
		}
		archive.Dropped.Add(Duplicate, gathered-len(track.Times))
		archive.Tracks = append(archive.Tracks, *track)
	}
	return archive, nil
}

func (t *Track) tidy(features []Feature) error {
	if len(t.Numbers) > maxNumbers {
		return invalid.Errorf("HARP %d names more than %d NOAA regions; check the columns HARPNUM and NOAA_ARS", t.HARP, maxNumbers)
	}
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

	tidy := Track{HARP: t.HARP, Numbers: t.Numbers, Times: make([]Instant, 0, len(t.Times)), Values: make([]float64, 0, len(t.Values))}
	for n, i := range order {
		if n > 0 && t.Times[i] == t.Times[order[n-1]] {
			if column := tidy.mergeRepeat(t, i); column >= 0 {
				return invalid.Errorf("HARP %d has two records for %s that disagree on %s; keep one, and do not mix the definitive and near-real-time series",
					t.HARP, t.Times[i].TAI(), features[column])
			}
			continue
		}
		tidy.Times = append(tidy.Times, t.Times[i])
		tidy.Values = append(tidy.Values, t.Row(i)...)
		tidy.Ends = append(tidy.Ends, int32(len(tidy.Values)))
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

// mergeRepeat folds record i of another track into t's last record, which takes the values it lacks and
// the worse quality. It returns the first column on which the two disagree, or -1.
func (t *Track) mergeRepeat(other *Track, i int) int {
	const digitsLost = 1e-4 // one copy may have been saved with fewer digits
	last := len(t.Times) - 1
	if len(t.Row(last)) == 0 {
		t.Values = append(t.Values, other.Row(i)...)
		t.Ends[last] = int32(len(t.Values))
	}
	kept := t.Row(last)
	for column, value := range other.Row(i) {
		if math.IsNaN(kept[column]) {
			kept[column] = value
		} else if math.Abs(kept[column]-value) > digitsLost*math.Abs(kept[column]) {
			return column
		}
	}
	if t.Quality != nil {
		t.Quality[last] |= other.Quality[i]
	}
	if t.Positions != nil && !t.Positions[last].Known {
		t.Positions[last] = cmp.Or(other.Positions[i], t.Positions[last])
	}
	return -1
}

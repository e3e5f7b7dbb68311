package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const day = 24 * time.Hour

func (b *builder) summarise(d *Dataset) {
	d.Sampling, d.Target, d.MaxAngle, d.Simulated = b.spec.Sampling, b.spec.Target, b.spec.MaxAngle, b.archive.Simulated
	d.Simulated = d.Simulated || b.sun.Flares.Simulated || slices.ContainsFunc(b.sun.Reports, func(report solar.SpotReport) bool { return report.Simulated })
	if b.lackPositions() != "" {
		// The rows may reach further than was asked, and a model that scored fewer regions than it learnt from would under-forecast.
		d.MaxAngle = max(d.MaxAngle, solar.DefaultMaxAngle)
	}
	if d.Sampling == Operational {
		d.Cadence = b.spec.Cadence
	}
	d.Dropped.Merge(b.archive.Dropped)
	d.Flares.Dropped.Merge(b.sun.Flares.Dropped)
	d.Rows, d.Positives = len(d.Labels), countTrue(d.Labels)
	d.Groups, d.Numbers = make([]solar.HARP, d.Rows), map[solar.HARP][]solar.NOAA{}

	groups := solar.GroupTracks(b.archive.Tracks)
	start := 0
	for t, r := range b.regions {
		d.Dropped.Merge(r.dropped)
		end := start
		for ; end < d.Rows && d.HARPs[end] == r.track.HARP; end++ {
			d.Groups[end] = b.archive.Tracks[groups[t]].HARP
		}
		if end == start {
			continue
		}
		d.Regions++
		if slices.Contains(d.Labels[start:end], true) {
			d.FlaringRegions++
		}
		if numbers := r.track.Regions(solar.EndOfTime); numbers != nil {
			d.Numbers[r.track.HARP] = numbers
		}
		start = end
	}
	if d.Rows > 0 {
		d.Period = solar.Span(d.Times)
		d.Gaps = b.gaps(d.Period)
		b.countFlares(d)
		d.Notes = b.notes(d)
	}
}

func countTrue(labels []bool) (n int) {
	for _, label := range labels {
		if label {
			n++
		}
	}
	return n
}

func (b *builder) gaps(within solar.Period) []solar.Period {
	var observed []solar.Period
	for _, r := range b.regions {
		times := r.track.Times
		for start, i := r.first, r.first; i < r.end; i++ {
			if i+1 == r.end || times[i+1] > times[i].Add(day) {
				observed = append(observed, solar.Period{Start: times[start].Time(), End: times[i].Time()})
				start = i + 1
			}
		}
	}
	return solar.Cover(slices.Concat(holes(solar.Cover(observed...), within), holes(b.sun.Flares.Coverage, within))...)
}

// holes returns the stretches of more than a day that the coverage leaves open within a period.
func holes(coverage solar.Coverage, within solar.Period) []solar.Period {
	var found []solar.Period
	from := within.Start.UTC()
	for _, covered := range append(slices.Clip(coverage), solar.Period{Start: within.End, End: within.End}) {
		if until := solar.Earlier(covered.Start, within.End); until.Sub(from) > day {
			found = append(found, solar.Period{Start: from, End: until})
		}
		from = solar.Later(from, covered.End)
	}
	return found
}

// targetsOf returns the target flares that peak within the reach of the rows.
func (b *builder) targetsOf(d *Dataset) []tiedFlare {
	end := d.Period.End.Add(d.Target.Horizon)
	return slices.DeleteFunc(slices.Clone(b.targets), func(target tiedFlare) bool {
		return !target.flare.Peak.After(d.Period.Start) || target.flare.Peak.After(end)
	})
}

func (b *builder) countFlares(d *Dataset) {
	for _, target := range b.targetsOf(d) {
		d.Flares.Target++
		if target.tie.ByPosition {
			d.Flares.ByPosition++
		} else if len(target.tie.Sources) == 0 {
			d.Flares.Unassigned++
		}
	}
}

// whichTracks says "The" if all tracks match, "Some" if some do, and else nothing.
func (b *builder) whichTracks(matches func(solar.Track) bool) string {
	switch {
	case !slices.ContainsFunc(b.archive.Tracks, matches):
		return ""
	case slices.ContainsFunc(b.archive.Tracks, func(track solar.Track) bool { return !matches(track) }):
		return "Some"
	}
	return "The"
}

func (b *builder) lackPositions() string {
	return b.whichTracks(func(track solar.Track) bool { return track.Positions == nil })
}

func (b *builder) notes(d *Dataset) []string {
	var notes []string
	if which := b.lackPositions(); which != "" {
		notes = append(notes, which+" SHARP records have no positions: they count as filtered by angle already, and flares are tied to them by NOAA number alone.")
	}
	if which := b.whichTracks(func(track solar.Track) bool { return track.Quality == nil }); which != "" {
		notes = append(notes, which+" SHARP records have no QUALITY: they count as good.")
	}
	if unnumbered := d.Regions - len(d.Numbers); unnumbered > 0 {
		notes = append(notes, fmt.Sprintf("%d regions have no NOAA number: they give negative rows only while every target flare is known to be elsewhere.", unnumbered))
	}
	if d.Flares.Unassigned*4 > d.Flares.Target {
		notes = append(notes, fmt.Sprintf("%d of the %d target flares could be tied to no region, so some negative rows may be wrong.", d.Flares.Unassigned, d.Flares.Target))
	}
	const longSilence = 90 * day
	flares := b.sun.Flares.Flares.Within(d.Period)
	for i := 1; i < len(flares); i++ {
		silence := solar.Period{Start: flares[i-1].Peak, End: flares[i].Peak}
		if silence.End.Sub(silence.Start) > longSilence && b.sun.Flares.Coverage.Covers(silence) {
			return append(notes, fmt.Sprintf("The flare list has no event from %s, which counts as quiet. If that is a hole in the list, declare its coverage.", silence.Dates()))
		}
	}
	return notes
}

// checkOutcome explains a dataset that nothing could be learned from.
func (b *builder) checkOutcome(d *Dataset) error {
	const widen = "widen the period, or change the target"
	switch blank := d.Flares.Dropped[files.NoClass]; {
	case d.Rows == 0 && d.Dropped[NoCoverage] > 0 && blank > 0:
		return invalid.Errorf("no row could be labelled (%s), and %d entries of the flare list have a blank class, which could be any flare; "+
			"if they are other events, name the column of their types with `columns: {type: TITLE}`, or use a list that covers the records", describeTally(d.Dropped), blank)
	case d.Rows == 0 && d.Dropped[NoCoverage] > 0:
		return invalid.Errorf("no row could be labelled (%s); use a flare list that covers the SHARP records and the horizon after them, or declare its coverage. %s",
			describeTally(d.Dropped), b.describeList())
	case d.Rows > 0 && d.Positives > 0:
		return cmp.Or(b.checkOrigins(d), d.checkClasses(widen))
	case len(b.targets) > 0 && !slices.ContainsFunc(b.targets, func(t tiedFlare) bool { return len(t.tie.Sources) > 0 }):
		return invalid.Errorf("none of the %d flares of %s or above could be tied to a region, so no row is positive; the SHARP records need NOAA_ARS and the flare list region numbers, or both need positions",
			len(b.targets), d.Target.Class)
	}
	return d.checkClasses(widen)
}

func (b *builder) describeList() string {
	covered := "none of that time"
	if coverage := b.sun.Flares.Coverage; len(coverage) > 0 {
		covered = coverage[0].Start.Format(time.RFC3339) + " to " + coverage[len(coverage)-1].End.Format(time.RFC3339)
	}
	return fmt.Sprintf("This one covers %s, with %s", covered, catalog.Describe(b.sun.Flares.Flares))
}

func (d *Dataset) checkClasses(cure string) error {
	switch d.Positives {
	case 0:
		if d.Rows == 0 {
			return invalid.Errorf("no row is left (%s); check the data, or choose other features", describeTally(d.Dropped))
		}
		return invalid.Errorf("all %d rows are negative, and a model needs both classes; %s", d.Rows, cure)
	case d.Rows:
		return invalid.Errorf("all %d rows are positive, and a model needs both classes; %s", d.Rows, cure)
	}
	return nil
}

func describeTally(tally solar.Tally) string {
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(tally)) {
		parts = append(parts, fmt.Sprintf("%s %d", reason, tally[reason]))
	}
	return "dropped: " + strings.Join(parts, ", ")
}

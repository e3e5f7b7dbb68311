package dataset

import (
	"cmp"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// unlabelled says why a record with each unknown outcome gives no row.
var unlabelled = map[solar.Outcome]solar.Reason{solar.Unverifiable: NoCoverage, solar.Uncertain: UncertainLabel}

// sampleOperational takes, for each TAI multiple of the cadence, the newest usable record in the
// interval that ends there.
func (b *builder) sampleOperational(r *region) {
	cadence := solar.TAI(b.spec.Cadence / time.Second)
	taken, passed := solar.TAI(-1<<63), 0
	for i := r.end - 1; i >= r.first; i-- {
		tick := (r.track.Times[i].TAI() + cadence - 1) / cadence
		if tick == taken {
			passed++
			continue
		}
		if flaw := b.columns.flaw(r.track, i, b.spec.MaxAngle); flaw != "" {
			r.dropped.Add(flaw, 1)
			continue
		}
		taken = tick
		if outcome := r.Label(b.spec.Target, b.spec.Target.Window(r.track.Times[i].Time()), b.sun.Flares.Coverage); outcome.Known() {
			r.samples = append(r.samples, sample{int32(i), outcome == solar.Flared})
		} else {
			r.dropped.Add(unlabelled[outcome], 1)
		}
	}
	r.dropped.Add(NotSampled, passed)
	slices.Reverse(r.samples)
}

// paperSlack is how far a record may lie from the time that the paper's rule names for a flare.
const paperSlack = time.Hour

// sampleFlares gives each target flare the record of its region one horizon before the peak.
func (b *builder) sampleFlares() {
	for _, target := range b.targets {
		wanted := solar.InstantOf(target.flare.Peak.Add(-b.spec.Target.Horizon))
		for _, t := range target.tie.Sources {
			r := &b.regions[t]
			i := b.nearestSound(r, wanted, min(paperSlack, b.spec.Target.Horizon/2))
			if i >= 0 {
				r.samples = append(r.samples, sample{int32(i), true})
				break
			}
		}
	}
}

// nearestSound finds the record nearest to a time among those of good quality and with every required
// value, or returns -1. The angle plays no part, because the paper applies that filter last.
func (b *builder) nearestSound(r *region, at solar.Instant, slack time.Duration) int {
	const anyAngle = 180
	times, best := r.track.Times, -1
	for i := r.track.Newest(at.Add(-slack)-1) + 1; i < len(times) && times[i] <= at.Add(slack); i++ {
		if b.columns.flaw(r.track, i, anyAngle) == "" && (best < 0 || times[i].Gap(at) <= times[best].Gap(at)) {
			best = i
		}
	}
	return best
}

// sampleSinha adds the middle of a quiet region's life to the samples of sampleFlares, and then
// applies the filters.
func (b *builder) sampleSinha(r *region) {
	times := r.track.Times
	first, last := times[0], times[len(times)-1]
	life := solar.Period{Start: first.Time(), End: last.Time()}
	if len(r.Own) == 0 && r.first < r.end {
		if i := b.nearestSound(r, first+(last-first)/2, life.End.Sub(life.Start)/2+time.Second); i >= 0 {
			r.samples = append(r.samples, sample{int32(i), false})
			life.End = solar.Later(life.End, times[i].Time().Add(b.spec.Target.Horizon))
		}
	}
	// Flares minutes apart can name one record, which must not land on both sides of a split.
	slices.SortFunc(r.samples, func(a, b sample) int { return cmp.Compare(a.record, b.record) })
	r.samples = slices.DeleteFunc(slices.Compact(r.samples), func(s sample) bool { return int(s.record) < r.first || int(s.record) >= r.end })
	r.dropped.Add(NotSampled, r.end-r.first-len(r.samples))
	r.samples = slices.DeleteFunc(r.samples, func(s sample) bool {
		reason := r.track.Flaw(int(s.record), b.spec.MaxAngle)
		if reason == "" && !s.label {
			reason = unlabelled[r.Label(b.spec.Target, life, b.sun.Flares.Coverage)]
		}
		if reason != "" {
			r.dropped.Add(reason, 1)
		}
		return reason != ""
	})
}

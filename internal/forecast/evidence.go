package forecast

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// judgeRecords says whether the SHARP records can be forecast from, and why.
func (d *draft) judgeRecords() {
	f, maxAge, report := &d.f, d.feeds.MaxDataAge, d.moment.Report
	var newest solar.Instant
	for _, r := range d.readings {
		newest = max(newest, r.newestGood)
	}
	if newest == 0 && !d.replay {
		newest = newestGood(d.Sun.Archive, solar.InstantOf(f.IssuedAt))
	}
	found := "There is no good SHARP record"
	if d.failed.records != nil {
		f.Data, f.Evidence = Outage, fmt.Sprintf("The SHARP records could not be read: %v", d.failed.records)
		return
	} else if newest != 0 {
		f.ObservedAt = newest.Time()
		age := f.IssuedAt.Sub(f.ObservedAt)
		if found = "The newest good SHARP record is " + solar.FormatDuration(age) + " old"; age <= maxAge {
			f.Data, f.Evidence = Fresh, found
			return
		}
		found += ", past the limit of " + solar.FormatDuration(maxAge)
	}
	if slices.ContainsFunc(d.readings, func(r reading) bool { return r.repeats }) {
		found += "; later ones repeat earlier values"
	}
	const unknownCause = ". Whether the Sun is spotless or the feed is out is unknown"
	switch {
	case report != nil && len(report.Groups) > 0:
		f.Data, f.Evidence = Outage, fmt.Sprintf("%s, although NOAA lists %d regions with spots: the feed is out", found, len(report.Groups))
	case report != nil && !report.Presumed:
		f.Data, f.Evidence = Spotless, found+", and NOAA reports a Sun without spots"
	case newest == 0:
		f.Data, f.Evidence = NoData, found+unknownCause
	default:
		f.Data, f.Evidence = Stale, found+unknownCause
	}
}

// newestGood searches all the past, for a message to quote.
func newestGood(archive *solar.Archive, now solar.Instant) (newest solar.Instant) {
	for i := range archive.Tracks {
		track := &archive.Tracks[i]
		for record := track.Newest(now); record >= 0 && track.Times[record] > newest; record-- {
			if !track.Flagged(record) {
				newest = track.Times[record]
			}
		}
	}
	return newest
}

// flaresFault says why the flare list cannot be forecast from, or returns "".
func (d *draft) flaresFault() (Reason, string) {
	at, until, maxAge := d.f.IssuedAt, d.f.FlaresKnownUntil, d.feeds.MaxDataAge
	switch {
	case !d.model.Calibrated():
		return NotCalibrated, "The model gives no probabilities; calibrate it on an operational dataset"
	case d.model.Disk == nil:
		return NoDiskStage, "The model does not forecast the whole disk; its notes say why"
	case d.failed.flares != nil:
		return FlaresUnavailable, fmt.Sprintf("The flare list could not be read: %v", d.failed.flares)
	case until.IsZero():
		return FlaresStale, "The flare list covers no time up to now"
	case at.Sub(until) > maxAge:
		return FlaresStale, fmt.Sprintf("The flare list ends %s ago, past the limit of %s", solar.FormatDuration(at.Sub(until)), solar.FormatDuration(maxAge))
	case at.Sub(d.flaresFrom) < outlook.CompleteFlares:
		return FlaresIncomplete, fmt.Sprintf("The flare list is complete for only the last %s, and a whole-disk forecast needs %gh",
			solar.FormatDuration(at.Sub(d.flaresFrom)), outlook.CompleteFlares.Hours())
	}
	if omission := d.omission(at); omission != nil {
		return FlaresIncomplete, fmt.Sprintf("A whole-disk forecast needs every C flare, but %s; use a complete list", omission)
	}
	return "", ""
}

// omission judges weeks of the list at once, since the glare of a great storm hides C flares for days. A live list
// is checked against the X-ray flux instead.
func (fc *Forecaster) omission(at time.Time) *solar.Omission {
	if fc.Sun.Flares.Flux != nil {
		return nil
	}
	midnight := at.Truncate(24 * time.Hour)
	found, judged := fc.omissions.Load(midnight.Unix())
	if !judged {
		found = fc.Sun.Flares.Flares.Omission(outlook.NeededFlares, solar.Period{Start: midnight.Add(-feature.FlareHistory{}.Memory()), End: midnight})
		fc.omissions.Store(midnight.Unix(), found)
	}
	return found.(*solar.Omission)
}

// spotsFault says why a source of sunspot reports cannot support an all-clear, or returns "".
func (d *draft) spotsFault() (Reason, string) {
	switch report := d.moment.Report; {
	case d.feeds.Spots == nil || d.moment.ReportIsCurrent():
		return "", ""
	case d.failed.spots != nil:
		return SunspotsUnavailable, fmt.Sprintf("NOAA's sunspot reports could not be read, so a region may be missed: %v", d.failed.spots)
	case report == nil:
		return SpotReportOld, "There is no recent sunspot report, so a region may be missed"
	default:
		return SpotReportOld, fmt.Sprintf("NOAA's newest sunspot report is %s old, so a region may be missed", solar.FormatDuration(d.f.IssuedAt.Sub(report.Day)))
	}
}

// hasRecords reports that the SHARP records are fresh, or absent only because the Sun is spotless.
func (d *draft) hasRecords() bool { return d.f.Data == Fresh || d.f.Data == Spotless }

// freshEvidence is what a forecast could rest on, if the flare list is sound.
func (d *draft) freshEvidence() outlook.Basis {
	available := d.moment.Available()
	others := available &^ outlook.Magnetograms
	if !d.hasRecords() {
		return others
	}
	// Where nothing else can stand in, a Sun without a scored patch is forecast as such, and doubts guard the answer.
	if fallback := d.outlook.Richest(others); fallback == 0 || fallback == outlook.Flares && !d.anyFault() {
		return others | outlook.Magnetograms
	}
	return available
}

// chooseBasis takes the richest evidence that is fresh and that the model was validated on. Without a forecast of
// the whole Sun, the clearance says why, and the basis is that of the patches alone.
func (d *draft) chooseBasis() {
	f, fresh := &d.f, d.freshEvidence()
	f.Basis = d.outlook.Richest(fresh)
	if d.model.DiskStage() != nil && d.hasRecords() {
		f.Basis = outlook.Flares | outlook.Magnetograms
	}
	fault, message := d.flaresFault()
	f.Lost = d.lost(fault)
	if fault == "" && f.Basis == 0 {
		fault, message = NoDiskStage, fmt.Sprintf("The model has no outlook from %s; its notes say why", fresh)
	}
	if fault != "" {
		f.Basis = outlook.Magnetograms
		d.answerWithoutDisk(fault, message)
	}
}

// checkRequired refuses a forecast that has nothing to rest on, or lacks evidence that its spec requires.
func (d *draft) checkRequired() error {
	f, require := &d.f, d.feeds.Require
	wholeSun := f.Basis.Has(outlook.Flares)
	switch {
	case !d.hasRecords() && (require.Has(outlook.Magnetograms) || !wholeSun):
		d.answerWithoutDisk(Reason(f.Data), f.Evidence)
	case require.Has(outlook.Sunspots) && d.moment.Report == nil:
		d.answerWithoutDisk(d.spotsFault())
	case require.Has(outlook.Flares) && !wholeSun: // chooseBasis has said why
	default:
		return nil
	}
	f.Basis = 0
	return cmp.Or(d.failed.records, ErrNotFresh)
}

func (d *draft) lost(flaresFault Reason) (lost outlook.Basis) {
	// A live list that froze hours ago is complete only as far back as the flux reaches.
	if flaresFault == FlaresUnavailable || flaresFault == FlaresStale || flaresFault == FlaresIncomplete && d.Sun.Flares.Flux != nil {
		lost |= outlook.Flares
	}
	if d.feeds.Spots != nil && !d.moment.ReportIsCurrent() {
		lost |= outlook.Sunspots
	}
	if !d.hasRecords() {
		lost |= outlook.Magnetograms
	}
	return lost
}

// anyFault reports a fresh record within the angle that could not be scored.
func (d *draft) anyFault() bool {
	return slices.ContainsFunc(d.moment.Patches, func(p outlook.Patch) bool {
		return !slices.Contains([]solar.Reason{"", outlook.StaleRecord, outlook.EmptyPatch, solar.BeyondAngle}, p.Flaw)
	})
}

// answerWithoutDisk needs no probability to tell that a flare in progress is no all-clear.
func (d *draft) answerWithoutDisk(reason Reason, message string) {
	burning, _ := d.Sun.InProgress(d.f.IssuedAt)
	d.f.Clearance = Caveats{Burning: burning, Doubt: reason, Message: message}.Judge(d.Target.Class, 0, d.feeds.AllClearBelow)
}

// showsRegions reports whether the patches or the flares give any sign of a region that NOAA would list.
func (d *draft) showsRegions() bool {
	at := d.f.IssuedAt
	return slices.ContainsFunc(d.moment.Patches, func(p outlook.Patch) bool {
		return len(p.Track.Regions(p.Observed())) > 0 || !d.outlook.Patches.Negligible(p.Probability) || p.Flaw == solar.BeyondAngle && !p.Small
	}) || slices.ContainsFunc(d.Sun.Flares.Flares.Within(solar.Period{Start: at.Add(-outlook.CompleteFlares), End: at}), func(flare solar.Flare) bool {
		return flare.Region != 0 || flare.Class.AtLeast(solar.ClassC)
	})
}

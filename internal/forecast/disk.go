package forecast

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// addDisk forecasts the whole Sun, and gives the answer. It returns the regions that rule out an all-clear.
func (d *draft) addDisk(scene *outlook.Scene, regions []outlook.RegionOutlook) (blind []int) {
	f, doubts := &d.f, d.outlook.Doubts(scene, regions)
	caveats := Caveats{Burning: doubts.Burning, FreshUntil: d.freshUntil()}
	caveats.Doubt, caveats.Message = d.firstDoubt(scene, doubts)
	f.Disk = &Disk{JustFlared: slices.ContainsFunc(d.flaresBefore(), d.Target.Includes), Unheard: doubts.Silence > 0}
	if stage := d.model.DiskStage(); stage != nil {
		f.Disk.Probability, f.Disk.Inputs = stage.Forecast(scene, d.Sun.Flares.Flares, d.Target.Scale)
		f.Disk.Rate = stage.Rate
	} else {
		f.Outlook = &Outlook{Reach: d.model.Reach(), Caveats: caveats}
		f.Outlook.Curve, f.Disk.Inputs = d.outlook.ScoreDisk(scene, regions)
		f.Disk.Probability, f.Disk.Rate = f.Outlook.Curve.Answer(d.question), d.outlook.Climate.Answer(d.question)
	}
	if f.Clearance = caveats.Judge(d.Target.Class, f.Disk.Probability, d.feeds.AllClearBelow); f.Clearance.Answer == Clear {
		f.Clearance.Until = solar.Earlier(f.Clearance.Until, f.IssuedAt.Add(d.Target.Horizon))
	}
	if doubts.Silence > 0 || len(doubts.Blind) > 0 {
		f.Notes = append(f.Notes, "A region is not fully scored or flares may be missing, so the whole-disk probability may be too low.")
	}
	return doubts.Blind
}

// flaresBefore are those of the horizon that ends at the time of issue.
func (d *draft) flaresBefore() solar.Flares {
	return d.Sun.Flares.Flares.Within(solar.Period{Start: d.f.IssuedAt.Add(-d.Target.Horizon), End: d.f.IssuedAt})
}

func (d *draft) freshUntil() time.Time {
	until := d.f.FlaresKnownUntil.Add(d.feeds.MaxDataAge)
	if d.f.Data == Fresh && d.f.Basis.Has(outlook.Magnetograms) {
		until = solar.Earlier(until, d.f.ObservedAt.Add(d.feeds.MaxDataAge))
	}
	if d.moment.Report != nil {
		until = solar.Earlier(until, d.moment.Report.Day.Add(outlook.ReportTrust))
	}
	return until
}

// firstDoubt words the most telling reason why no answer can be Clear, or returns "".
func (d *draft) firstDoubt(scene *outlook.Scene, doubts outlook.Doubts) (Reason, string) {
	if reason, message := d.spotsFault(); reason != "" {
		return reason, message
	}
	switch {
	case doubts.Silence > 0:
		return FlaresIncomplete, fmt.Sprintf("The flare list has too few flares in the last %s for the active regions; use a complete list, and check its units",
			solar.FormatDuration(doubts.Silence))
	case doubts.Rising:
		return FlareRising, "A flare has begun, and its class is not known yet"
	case scene.Basis == outlook.Flares && d.f.Data != Fresh:
		return FlaresOnly, d.f.Evidence + ". Flares alone give no all-clear"
	case len(doubts.Blind) > 0:
		first := d.unscored(scene, doubts.Blind[0])
		return RegionsUnscored, fmt.Sprintf("Regions that are not fully scored, and not known to be small: %d, the first being %s (%s)",
			len(doubts.Blind), first.Name(), strings.TrimSpace(string(first.Reason)+" "+joined(first.Implausible)))
	case d.hasNameless():
		return RegionsUnscored, "A recent SHARP record has no HARP number, so its region is not scored; add the column HARPNUM, or fill it in"
	case scene.Basis == outlook.Flares:
		return FlaresOnly, "The model has no outlook from the other evidence at hand, and flares alone give no all-clear"
	case doubts.Unwitnessed:
		return SpotReportOld, "There are no fresh SHARP records, and no report that confirms a spotless Sun"
	}
	return "", ""
}

// hasNameless reports a record that would be fresh, had it named its patch.
func (d *draft) hasNameless() bool {
	times, now := d.Sun.Archive.Nameless, solar.InstantOf(d.f.IssuedAt)
	i, _ := slices.BinarySearch(times, now.Add(-d.feeds.MaxDataAge))
	return i < len(times) && times[i] <= now.Add(-d.Sun.RecordDelay)
}

func joined(features []solar.Feature) string {
	names := make([]string, len(features))
	for i, feature := range features {
		names[i] = string(feature)
	}
	return strings.Join(names, ", ")
}

func (d *draft) addNotes() {
	f := &d.f
	if f.Outlook != nil && !d.hasRecords() {
		f.Notes = append(f.Notes, "There are no fresh magnetograms, so the forecast rests on "+strings.ToLower(strings.Join(f.Basis.Names(), " and "))+".")
	}
	if f.Basis.Has(outlook.Sunspots) && d.anyFault() {
		f.Notes = append(f.Notes, "A patch within the model's angle has no usable record, so its region is judged by its sunspots, if it has any.")
	}
	var implausible []solar.Feature
	for _, r := range d.readings {
		implausible = append(implausible, r.implausible...)
	}
	if slices.Sort(implausible); len(implausible) > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("Values of %s are far from what the model learnt from, or at odds with their record, and were not used. "+
			"Check those columns and their units.", joined(slices.Compact(implausible))))
	}
	if !d.model.Calibrated() {
		f.Notes = append(f.Notes, "The model was validated under the paper's protocol, so it gives scores and not probabilities. "+
			"Expect far more false alarms than its skill suggests.")
	}
	if f.Target.Scale == solar.ScaleAsReported && !f.IssuedAt.Before(solar.ScaleChange) {
		f.Notes = append(f.Notes, fmt.Sprintf("The model's classes are on the AsReported scale. If it learnt from flares before December 2019, "+
			"its %s is today's %s, so it under-forecasts; use target.scale: Current.",
			f.Target.Class, f.Target.Class.Convert(solar.ScaleAsReported, solar.ScaleCurrent, time.Time{})))
	}
}

package forecast

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const maxDrivers = 3

// patchScorer puts patches to the classifier, through the same feature code that built its training rows.
type patchScorer struct {
	model   *model.Model
	sun     *feature.Sun
	columns *feature.Columns
	screen  *model.Screen
	// flux is the archive's column of USFLUX, or -1.
	flux int
	// measured are the archive's columns that change with every new record.
	measured []int
	// unfit is set if the records lack too many of the model's features.
	unfit error
	// classified has the outcome for each feature.Patch, since a replay meets a record in many forecasts.
	classified sync.Map
}

// reading is the classifier's word on one record.
type reading struct {
	model.Classification
	record                 int
	values                 []float64
	estimated, implausible []solar.Feature
	// small says that no value of the record is large, whichever of them are right.
	small bool

	// newestGood is the time of the track's newest record that is of good quality and new, and repeats says that a later one is not new.
	newestGood solar.Instant
	repeats    bool
}

func newPatchScorer(serving *model.Model, sun *feature.Sun, feeds Feeds) *patchScorer {
	s := &patchScorer{
		model: serving, sun: sun, columns: feature.NewColumns(serving.Features, sun.Archive, feeds.Maps), screen: serving.NewScreen(),
		flux: slices.Index(sun.Archive.Features, "USFLUX"), measured: measuredColumns(sun.Archive.Features),
	}
	probe := make([]float64, len(serving.Features))
	for _, i := range solar.Indexes(s.columns.Lacking, serving.Features) {
		probe[i] = math.NaN()
	}
	if _, ok := serving.Estimate(probe); !ok {
		s.unfit = invalid.Errorf("the model needs %v, which the SHARP records lack and it cannot estimate from the rest; "+
			"add the columns or a source of magnetograms, or train on features among %v", s.columns.Lacking, sun.Archive.Features)
	}
	return s
}

// score returns the patches of a time, and a reading for each.
func (s *patchScorer) score(ctx context.Context, at time.Time) (patches []outlook.Patch, readings []reading, err error) {
	newest := s.sun.Patches(at)
	if len(newest) > 0 && s.unfit != nil {
		return nil, nil, s.unfit
	}
	patches, readings = make([]outlook.Patch, len(newest)), make([]reading, len(newest))
	for i := 0; i < len(newest) && err == nil; i++ {
		patches[i], readings[i], err = s.scoreTrack(ctx, newest[i], solar.InstantOf(at))
	}
	distrustTable(patches)
	return patches, readings, err
}

// distrustTable leaves every patch unscored if most are implausible, since the fault then lies with the whole table.
func distrustTable(patches []outlook.Patch) {
	var implausible, scored int
	for _, patch := range patches {
		switch patch.Flaw {
		case outlook.ImplausibleValue:
			implausible++
		case "":
			scored++
		}
	}
	for i := 0; i < len(patches) && implausible > scored; i++ {
		if patches[i].Flaw == "" {
			patches[i].Flaw, patches[i].Suspect = outlook.ImplausibleValue, true
		}
	}
}

// scoreTrack uses a fresh record if it can. Failing that it says why, and gives the last score that the patch had.
func (s *patchScorer) scoreTrack(ctx context.Context, newest feature.Patch, now solar.Instant) (outlook.Patch, reading, error) {
	track := newest.Track
	remembered := track.Newest(now.Add(-s.sun.PatchMemory())-1) + 1
	last := s.lastNew(newest, remembered)
	fresh := track.Newest(now.Add(-s.sun.MaxRecordAge)-1) + 1
	r, flaw, err := s.best(ctx, track, fresh, last)
	patch := outlook.Patch{Patch: feature.Patch{Track: track, Record: r.record}, Flaw: flaw, Suspect: len(r.implausible) > 0 && (!r.small || flaw != "")}
	if flaw != "" && err == nil {
		implausible := r.implausible
		patch.Record = lastGood(track, remembered, last)
		if patch.Small, err = s.looksSmall(ctx, patch.Patch); err == nil && s.model.Disk != nil {
			r, _, err = s.best(ctx, track, remembered, min(fresh-1, last))
		}
		r.implausible = implausible
	}
	if r.Probability != nil {
		patch.Probability, patch.Scored = s.model.PatchProbability(r.Score), track.Times[r.record]
	}
	if good := lastGood(track, remembered, last); !track.Flagged(good) {
		r.newestGood = track.Times[good]
	}
	r.repeats = last < newest.Record
	return patch, r, err
}

// lastNew passes over the records that only repeat an earlier one, as those of a frozen feed do.
func (s *patchScorer) lastNew(newest feature.Patch, first int) int {
	last := newest.Record
	for s.repeats(newest.Track, first, last) {
		last--
	}
	return last
}

// repeats reports whether over two thirds of a record's measurements are those of one earlier record, since a feed
// can freeze while a column or two move on. The Sun never gives the same values twice, but an empty patch's zeros repeat.
func (s *patchScorer) repeats(track *solar.Track, first, record int) bool {
	row, filled := track.Row(record), 0
	for _, column := range s.measured {
		if math.Abs(row[column]) > 0 {
			filled++
		}
	}
	for earlier := record - 1; earlier >= first && filled > 0; earlier-- {
		other, changed := track.Row(earlier), 0
		for i := 0; i < len(s.measured) && 3*changed < filled; i++ {
			if value := row[s.measured[i]]; value != other[s.measured[i]] && math.Abs(value) > 0 {
				changed++
			}
		}
		if 3*changed < filled {
			return true
		}
	}
	return false
}

// measuredColumns are the keywords, or all columns if there is none. A user's own may well stay the same for a day.
func measuredColumns(features []solar.Feature) []int {
	if keywords := slices.DeleteFunc(solar.Indexes(solar.Keywords, features), func(i int) bool { return i < 0 }); len(keywords) > 0 {
		return keywords
	}
	return solar.Indexes(features, features)
}

// lastGood returns the last record of good quality between two, or else the last.
func lastGood(track *solar.Track, first, last int) int {
	for record := last; record >= first; record-- {
		if !track.Flagged(record) {
			return record
		}
	}
	return last
}

// best reads the newest complete record between two, or else the newest whose gaps can be estimated. Failing both, it says why.
func (s *patchScorer) best(ctx context.Context, track *solar.Track, first, last int) (best reading, why solar.Reason, err error) {
	var failed reading
	for record := last; record >= first; record-- {
		r, flaw, err := s.read(ctx, feature.Patch{Track: track, Record: record})
		switch {
		case err != nil:
			return reading{}, "", err
		case flaw == "" && len(r.estimated) == len(s.columns.Lacking):
			return r, "", nil // as complete as this source can be
		case flaw == "" && best.values == nil:
			best = r
		case flaw != "" && (why == "" || why == solar.BadQuality): // a bad slot says nothing about the region itself
			failed, why = reading{implausible: r.implausible}, flaw
		}
	}
	if best.values != nil {
		return best, "", nil
	}
	return failed, cmp.Or(why, outlook.StaleRecord), nil
}

// read scores one record, or names its flaw.
func (s *patchScorer) read(ctx context.Context, patch feature.Patch) (r reading, flaw solar.Reason, err error) {
	flaw = patch.Track.Flaw(patch.Record, s.model.MaxAngle)
	if (flaw == "" || flaw == solar.NoPosition) && s.empty(patch) {
		flaw = outlook.EmptyPatch
	}
	if flaw != "" {
		return r, flaw, nil
	}
	return s.classify(ctx, patch)
}

type classified struct {
	reading
	flaw solar.Reason
}

func (s *patchScorer) classify(ctx context.Context, patch feature.Patch) (reading, solar.Reason, error) {
	if kept, found := s.classified.Load(patch); found {
		return kept.(*classified).reading, kept.(*classified).flaw, nil
	}
	r, flaw, err := s.classifyAfresh(ctx, patch)
	if err == nil {
		s.classified.Store(patch, &classified{r, flaw})
	}
	return r, flaw, err
}

func (s *patchScorer) classifyAfresh(ctx context.Context, patch feature.Patch) (r reading, flaw solar.Reason, err error) {
	r = reading{record: patch.Record, values: make([]float64, len(s.model.Features))}
	if flaw, err = s.columns.Fill(ctx, r.values, new(s.columns.Region(s.sun, patch))); flaw != "" || err != nil {
		return r, flaw, err
	}
	r.implausible, r.small = s.screen.Remove(r.values)
	r.estimated, _ = s.model.Estimate(r.values)
	switch r.Classification = s.model.Predict(r.values); {
	case r.Unknown && len(r.implausible) > 0:
		return r, outlook.ImplausibleValue, nil
	case r.Unknown:
		return r, solar.MissingValue, nil
	}
	return r, "", nil
}

// empty reports a record without one strong pixel. Its zeros are not scored, as they may be a fault's. One whose
// flux is zero while other keywords are large is left for the screen to find.
func (s *patchScorer) empty(patch feature.Patch) bool {
	row := patch.Track.Row(patch.Record)
	if s.flux < 0 || s.flux >= len(row) || row[s.flux] != 0 {
		return false
	}
	currents := slices.IndexFunc(s.sun.Archive.Features, func(name solar.Feature) bool { return name == "TOTUSJH" || name == "TOTUSJZ" })
	return currents < 0 || !(row[currents] > 0)
}

// looksSmall scores a record as it stands, even at the limb, where noise inflates its keywords.
func (s *patchScorer) looksSmall(ctx context.Context, patch feature.Patch) (bool, error) {
	switch {
	case s.model.Disk == nil || patch.Track.Flagged(patch.Record):
		return false, nil
	case s.empty(patch):
		return true, nil
	}
	r, flaw, err := s.classify(ctx, patch)
	return flaw == "" && err == nil && s.model.Outlook().Patches.Negligible(s.model.PatchProbability(r.Score)), err
}

func (s *patchScorer) drivers(values []float64) []Driver {
	drivers := make([]Driver, len(values))
	for i, effect := range s.model.Effects(values) {
		drivers[i] = Driver{Feature: s.model.Features[i], Value: values[i], Effect: effect}
	}
	slices.SortStableFunc(drivers, func(a, b Driver) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return slices.Clone(drivers[:min(maxDrivers, len(drivers))])
}

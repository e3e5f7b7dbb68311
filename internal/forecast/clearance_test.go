package forecast

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

var (
	empty = with(make([]float64, len(small)), math.NaN(), "MEANPOT", "SHRGT45")
	holey = with(small, math.NaN(), solar.PaperKeywords[:4]...)
)

const under, blind, over = UnderLimit, RegionsUnscored, OverLimit

// clearanceCase is a change to the quiet scene, the reason that it gives, and why the first unscored region is so.
type clearanceCase struct {
	alter    func(*scene)
	reason   Reason
	unscored solar.Reason
}

func (c clearanceCase) check(t *testing.T, serving *model.Model) Forecast {
	t.Helper()
	s := newScene()
	c.alter(s)
	f, err := Issue(t.Context(), serving, s.feeds(), now)
	if silent := slices.Contains([]Reason{"Outage", "NoData", "Stale"}, c.reason); silent != errors.Is(err, ErrNotFresh) || !silent && err != nil {
		t.Fatalf("%s data gives %v", f.Data, err)
	}
	want := cmp.Or(map[Reason]Answer{under: Clear, over: NotClear, FlareInProgress: NotClear}[c.reason], Unknown)
	if got := f.Clearance; got.Answer != want || got.Reason != c.reason || got.Until.IsZero() == (want == Clear) {
		t.Errorf("got %+v, want %s for %s", got, want, c.reason)
	}
	if (len(f.Unscored) > 0) != (c.unscored != "") || c.unscored != "" && f.Unscored[0].Reason != c.unscored {
		t.Errorf("unscored are %+v, want %q", f.Unscored, c.unscored)
	}
	must(json.Marshal(f))(t)
	return f
}

func TestClearance(t *testing.T) {
	const stale, beyond = outlook.StaleRecord, solar.BeyondAngle
	for name, c := range map[string]clearanceCase{
		"quiet":                 {func(*scene) {}, under, ""},
		"dangerous region":      {func(s *scene) { s.patch(0, 30, large, 1) }, over, ""},
		"danger just departed":  {func(s *scene) { s.patch(12002, 69, large, 20) }, over, stale},
		"danger at the limb":    {func(s *scene) { s.patch(12002, 69, large, 30) }, blind, stale},
		"danger behind it":      {func(s *scene) { s.patch(12002, 70, large, 47) }, under, ""},
		"danger lost its data":  {func(s *scene) { s.patch(0, 30, large, 5) }, over, stale},
		"danger turned to zero": {func(s *scene) { copy(s.patch(0, 30, large, 5, 1).Row(1), empty) }, over, outlook.EmptyPatch},
		"danger is frozen":      {func(s *scene) { k := s.patch(0, 30, large, 30, 1); copy(k.Row(1), k.Row(0)) }, blind, stale},
		"small at the limb":     {func(s *scene) { s.patch(12002, -80, small, 1) }, under, beyond},
		"large at the limb":     {func(s *scene) { s.patch(0, -80, large, 1) }, blind, beyond},
		"stale":                 {func(s *scene) { s.patch(12002, 30, small, 5) }, blind, stale},
		"stale, turned away":    {func(s *scene) { s.patch(12002, 69, small, 5) }, under, stale},
		"stale, turned in":      {func(s *scene) { s.patch(0, -71, large, 5) }, blind, stale},
		"faded":                 {func(s *scene) { s.patch(0, 30, small, 5) }, under, stale},
		"empty":                 {func(s *scene) { s.patch(0, math.NaN(), empty, 1) }, under, outlook.EmptyPatch},
		"empty with sunspots":   {func(s *scene) { s.patch(12002, 30, empty, 1) }, blind, outlook.EmptyPatch},
		"bad quality":           {func(s *scene) { s.patch(0, 30, small, 1).Quality[0] = 0x10000 }, blind, solar.BadQuality},
		"no position":           {func(s *scene) { s.patch(0, math.NaN(), small, 1) }, blind, solar.NoPosition},
		"too many gaps":         {func(s *scene) { s.patch(0, 30, holey, 1) }, blind, solar.MissingValue},
		"a group of no size":    {func(s *scene) { s.listed(24, group(-75, nil)) }, blind, NoRecord},
		"the same at the limb":  {func(s *scene) { s.listed(24, group(65, nil)) }, blind, NoRecord},
		"the same behind it":    {func(s *scene) { s.listed(24, group(85, nil)) }, under, NoRecord},
		"NOAA's is a patch":     {func(s *scene) { s.patch(0, 40, small, 1); s.listed(1, group(45, nil)) }, under, ""},
		"NOAA's is by the limb": {func(s *scene) { s.patch(0, 74, small, 1); s.listed(1, group(62, nil)) }, blind, beyond},
		"spotless":              {func(s *scene) { s.Archive.Tracks = nil; s.listed(20) }, under, ""},
		"spotless long ago":     {func(s *scene) { s.Archive.Tracks = nil; s.listed(50) }, SpotReportOld, ""},
		"NOAA's list stopped":   {func(s *scene) { s.listed(1); s.Reports[0].Presumed = true }, SpotReportOld, ""},
		"NOAA's list is old":    {func(s *scene) { s.listed(100) }, SpotReportOld, ""},
		"NOAA's list fails":     {func(s *scene) { s.spotsErr = errors.New("503") }, SunspotsUnavailable, ""},
		"flares fail":           {func(s *scene) { s.flaresErr = errors.New("503") }, FlaresUnavailable, ""},
		"flares stale":          {func(s *scene) { s.List.Coverage[0].End = ago(4) }, FlaresStale, ""},
		"flares uncovered":      {func(s *scene) { s.List.Coverage = nil }, FlaresStale, ""},
		"flares with a hole":    {func(s *scene) { s.List.Coverage[0].Start = ago(30) }, FlaresIncomplete, ""},
		"flares from M up":      {func(s *scene) { s.listOld(30, 0) }, FlaresIncomplete, ""},
		"few C flares":          {func(s *scene) { s.listOld(30, 20) }, FlaresIncomplete, ""},
		"enough C flares":       {func(s *scene) { s.listOld(30, 60) }, under, ""},
		"flare at the limb":     {func(s *scene) { s.flare(solar.Flare{Peak: ago(3), End: ago(2), Class: 9 * solar.ClassX}) }, over, ""},
		"flare decaying":        {func(s *scene) { s.flare(solar.Flare{Peak: ago(1), End: ago(-1), Class: solar.ClassM}) }, FlareInProgress, ""},
		"flare with no end":     {func(s *scene) { s.flare(solar.Flare{Peak: ago(0.5), Class: solar.ClassM}) }, FlareInProgress, ""},
		"live flare":            {func(s *scene) { s.flare(solar.Flare{Peak: ago(2), Ongoing: true, Class: solar.ClassM}) }, FlareInProgress, ""},
		"live flare, small yet": {func(s *scene) { s.flare(solar.Flare{Peak: now, Ongoing: true, Class: solar.ClassB}) }, FlareRising, ""},
		"flare rising":          {func(s *scene) { s.flare(solar.Flare{Start: ago(0.1), Peak: ago(-0.1), Class: solar.ClassX}) }, FlareRising, ""},
		"small flare decaying":  {func(s *scene) { s.flare(solar.Flare{Peak: ago(0.1), End: ago(-1), Class: solar.ClassB}) }, under, ""},
		"flare yet to start":    {func(s *scene) { s.flare(solar.Flare{Start: ago(-0.1), Peak: ago(-1), Class: solar.ClassX}) }, under, ""},
	} {
		for format, serving := range map[string]*model.Model{"outlook": builtIn(t, pretrained.Main), "format 1": format1(t)} {
			t.Run(name+", "+format, func(t *testing.T) {
				if f := c.check(t, serving); strings.HasPrefix(string(c.reason), "Flares") && (f.Disk != nil || len(f.Predictions) != 1) {
					t.Errorf("without flares there should be a prediction and no disk, got %+v", f)
				}
			})
		}
	}
}

func TestAnOutlookGoesOnWhereFormat1CannotOrDoubts(t *testing.T) {
	noRecords := func(s *scene) { s.Archive.Tracks = nil }
	for name, c := range map[string]struct {
		alter           func(*scene)
		reason, earlier Reason
		unscored        solar.Reason
		basis           outlook.Basis
	}{
		"a giant in the east": {func(s *scene) { s.listed(1, group(-76, giant)) }, over, blind, NoRecord, outlook.Bases[0]},
		"a giant in the west": {func(s *scene) { s.listed(1, group(71, giant)) }, over, blind, NoRecord, outlook.Bases[0]},
		"a pore at the limb":  {func(s *scene) { s.listed(1, group(-76, pore)) }, under, under, NoRecord, outlook.Bases[0]},
		"a pore in sight":     {func(s *scene) { s.listed(1, group(40, pore)) }, under, blind, NoRecord, outlook.Bases[0]},
		"a report cut short":  {func(s *scene) { s.listed(25, group(-80, giant)); s.listed(1) }, over, blind, NoRecord, outlook.Bases[0]},
		"outage":              {func(s *scene) { noRecords(s); s.listed(1, group(0, pore)) }, under, "Outage", "", outlook.Flares | outlook.Sunspots},
		"outage with a giant": {func(s *scene) { noRecords(s); s.listed(1, group(0, giant)) }, over, "Outage", "", outlook.Flares | outlook.Sunspots},
		"no records":          {noRecords, FlaresOnly, "NoData", "", outlook.Flares},
		"old records":         {func(s *scene) { noRecords(s); s.patch(0, 0, small, 100) }, FlaresOnly, "Stale", "", outlook.Flares},
		"frozen records": {func(s *scene) {
			noRecords(s)
			k := s.patch(0, 0, small, 9, 8, 2, 1)
			copy(k.Values[20:], k.Values[:20])
		},
			FlaresOnly, "Stale", "", outlook.Flares},
		"frozen but for two columns": {func(s *scene) {
			noRecords(s)
			k := s.patch(0, 0, small, 9, 1)
			copy(k.Row(1)[2:], k.Row(0)[2:])
		},
			FlaresOnly, "Stale", "", outlook.Flares},
		"presumed spotless": {func(s *scene) { noRecords(s); s.listed(1); s.Reports[0].Presumed = true },
			SpotReportOld, "NoData", "", outlook.Flares | outlook.Sunspots},
	} {
		t.Run(name, func(t *testing.T) {
			if f := (clearanceCase{c.alter, c.reason, ""}).check(t, builtIn(t, pretrained.Main)); f.Basis != c.basis || f.Outlook == nil {
				t.Errorf("the basis is %s, want %s", f.Basis, c.basis)
			}
			if f := (clearanceCase{c.alter, c.earlier, c.unscored}).check(t, format1(t)); f.Outlook != nil {
				t.Errorf("format 1 has the outlook %+v", f.Outlook)
			}
		})
	}
}

func TestOneAlarmingSignIsNeverOverruled(t *testing.T) {
	for name, alter := range map[string]func(*scene){
		"an X flare out of the blue":  func(s *scene) { s.flare(solar.Flare{Peak: ago(0.4), End: ago(0.1), Class: 9.3 * solar.ClassX}) },
		"the same, half a day ago":    func(s *scene) { s.flare(solar.Flare{Peak: ago(12), Class: 9.3 * solar.ClassX}) },
		"a giant that has not flared": func(s *scene) { s.listed(1, group(75, giant)) },
		"the same over a tiny patch":  func(s *scene) { s.patch(0, 40, small, 1); s.listed(1, group(40, giant)) },
	} {
		for _, view := range pretrained.Names {
			s := newScene()
			alter(s)
			feeds := s.feeds()
			feeds.AllClearBelow = 0
			if f := must(Issue(t.Context(), builtIn(t, view), feeds, now))(t); f.Clearance.Reason != OverLimit {
				t.Errorf("%s, for %s: %s", name, view, f.Clearance.Message)
			}
		}
	}
}

func TestSunspotsDoNotExcuseAnEmptyRecord(t *testing.T) {
	s := newScene()
	s.patch(12002, 40, empty, 1)
	s.listed(1, group(40, pore))
	if got := must(Issue(t.Context(), builtIn(t, pretrained.Main), s.feeds(), now))(t).Clearance; got.Reason != blind || !strings.Contains(got.Message, "EmptyPatch") {
		t.Errorf("got %+v", got)
	}
}

func TestRequiredEvidence(t *testing.T) {
	down := errors.New("503")
	for name, c := range map[string]struct {
		require outlook.Basis
		alter   func(*scene)
		err     error
	}{
		"nothing, JSOC down":      {0, func(s *scene) { s.recordsErr = down }, nil},
		"magnetograms, JSOC down": {outlook.Magnetograms, func(s *scene) { s.recordsErr = down }, down},
		"magnetograms, stale":     {outlook.Magnetograms, func(s *scene) { s.Archive.Tracks = nil }, ErrNotFresh},
		"magnetograms, spotless":  {outlook.Magnetograms, func(s *scene) { s.Archive.Tracks, s.Reports[0].Groups = nil, nil }, nil},
		"sunspots, JSOC down":     {outlook.Sunspots, func(s *scene) { s.recordsErr = down }, nil},
		"sunspots, NOAA down":     {outlook.Sunspots, func(s *scene) { s.spotsErr = down }, ErrNotFresh},
		"flares, list down":       {outlook.Flares, func(s *scene) { s.flaresErr = down }, ErrNotFresh},
		"nothing, all down":       {0, func(s *scene) { s.recordsErr, s.flaresErr = down, down }, down},
	} {
		s := newScene()
		s.require = c.require
		s.listed(1, group(40, pore))
		c.alter(s)
		f, err := Issue(t.Context(), builtIn(t, pretrained.Main), s.feeds(), now)
		if !errors.Is(err, c.err) || (err == nil) != (f.Clearance.Answer == Clear) || (err == nil) != (f.Disk != nil) {
			t.Errorf("%s: got %v and %+v, want %v", name, err, f.Clearance, c.err)
		}
	}
	s := newScene()
	s.require = outlook.Sunspots
	if _, err := s.issue(t); !invalid.Is(err) || !strings.Contains(err.Error(), "spec.regions") {
		t.Errorf("requiring sunspots without a source gives %v", err)
	}
}

func TestAnAllClearLapsesWithTheOlderFeed(t *testing.T) {
	for flaresAge, want := range map[float64]time.Time{0: ago(-2), 2.5: ago(-0.5)} {
		s := newScene()
		s.List.Coverage[0].End = ago(flaresAge)
		if got := must(s.issue(t))(t).Clearance.Until; !got.Equal(want) {
			t.Errorf("with flares %gh old it lapses at %s, want %s", flaresAge, got, want)
		}
	}
}

func TestABadFlareSourceIsTheUsersToFix(t *testing.T) {
	s := newScene()
	s.flaresErr = invalid.Errorf("no such file")
	if f, err := s.issue(t); !invalid.Is(err) || f.Clearance.Answer != Unknown {
		t.Errorf("got %v and %+v", err, f.Clearance)
	}
	stageless := must(model.Train(t.Context(), must(simulatedRows())(t), model.Spec{TestFrom: year(2014).AddDate(0, 0, -6)}))(t)
	if f := must(Issue(t.Context(), stageless, s.feeds(), now))(t); f.Clearance.Reason != "NoDiskStage" || len(f.Predictions) != 1 {
		t.Errorf("a model that needs no flares gives %+v", f)
	}
}

type silentFlares struct{}

func (silentFlares) Flares(ctx context.Context, _ solar.Period) (solar.FlareList, error) {
	<-ctx.Done()
	return solar.FlareList{}, ctx.Err()
}

func TestASilentFlareServiceBlocksNoPrediction(t *testing.T) {
	m, feeds := must(trained())(t), newScene().feeds()
	feeds.Flares = silentFlares{}
	synctest.Test(t, func(t *testing.T) {
		if f := must(Issue(t.Context(), m, feeds, now))(t); f.Clearance.Reason != "FlaresUnavailable" || len(f.Predictions) != 1 {
			t.Errorf("got %+v", f)
		}
	})
}

type silentRecords struct{}

func (silentRecords) Records(ctx context.Context, _ source.Query) (*solar.Archive, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestASilentJSOCBlocksNoOutlook(t *testing.T) {
	m, s := builtIn(t, pretrained.Main), newScene()
	s.listed(1, group(40, pore))
	feeds := s.feeds()
	feeds.Sharp = silentRecords{}
	synctest.Test(t, func(t *testing.T) {
		if f := must(Issue(t.Context(), m, feeds, now))(t); f.Data != Outage || f.Basis != outlook.Flares|outlook.Sunspots || len(f.Notes) == 0 {
			t.Errorf("got %+v", f)
		}
	})
}

func TestANearCertaintyIsNotCalledOne(t *testing.T) {
	if message := (Caveats{}).Judge(solar.ClassC, 0.9996, 0.05).Message; !strings.Contains(message, "of 0.999 is") {
		t.Error(message)
	}
}

package forecast

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

// realSun is the archive of 2010 to 2015.
type realSun struct {
	archive *solar.Archive
	list    solar.FlareList
	reports solar.SpotReports
}

func readRealSun(t *testing.T) realSun {
	reader := files.NewReader(must(datadir.Open(realdata.Path(t, "data")))(t))
	return realSun{
		must(reader.Sharp([]string{pretrained.SharpFile}).Records(t.Context(), source.Query{}))(t),
		must(reader.Flares([]string{pretrained.FlaresFile}, files.FlareOptions{}).Flares(t.Context(), solar.Period{}))(t),
		must(reader.Spots([]string{pretrained.RegionsFile}).Spots(t.Context(), solar.Period{}))(t),
	}
}

// damaged is a private copy of the feeds at one time, and the most dangerous region then.
type damaged struct {
	scene
	at     time.Time
	victim Region
	random *rand.Rand
}

func (r realSun) copyAt(at time.Time) *damaged {
	d := &damaged{at: at}
	d.Archive = &solar.Archive{Features: r.archive.Features}
	for _, track := range r.archive.Tracks {
		first, end := track.Newest(solar.InstantOf(at.Add(-72*time.Hour)))+1, track.Newest(solar.InstantOf(at))+1
		if width := len(r.archive.Features); first < end {
			track.Times, track.Values = track.Times[first:end], slices.Clone(track.Values[first*width:end*width])
			track.Quality = make([]solar.Quality, end-first)
			d.Archive.Tracks = append(d.Archive.Tracks, track)
		}
	}
	month := solar.Period{Start: at.AddDate(0, -1, 0), End: at.AddDate(0, 0, 1)}
	d.List = solar.FlareList{Flares: slices.Clone(r.list.Flares.Within(month)), Coverage: solar.Coverage{month}}
	d.Reports = slices.Clone(r.reports.Within(solar.Period{Start: month.Start, End: at}))
	return d
}

// eachRow visits the records of the last hours, of all patches or of the victim's alone.
func (d *damaged) eachRow(visit func(track *solar.Track, record int)) {
	all, since := d.random.IntN(2) == 0, solar.InstantOf(d.at.Add(-time.Duration(4+d.random.IntN(70))*time.Hour))
	for i := range d.Archive.Tracks {
		track := &d.Archive.Tracks[i]
		for record := track.Newest(since) + 1; record < len(track.Times) && (all || track.HARP == d.victim.HARP); record++ {
			visit(track, record)
		}
	}
}

func (d *damaged) alterColumn(alter func(float64) float64) {
	column := slices.Index(d.Archive.Features, solar.PaperKeywords[d.random.IntN(len(solar.PaperKeywords))])
	d.eachRow(func(track *solar.Track, record int) { track.Row(record)[column] = alter(track.Row(record)[column]) })
}

var sizes = []solar.Feature{"TOTUSJH", "TOTPOT", "TOTUSJZ", "ABSNJZH", "SAVNCPP", "USFLUX", "AREA_ACR"}

func (d *damaged) scale(row []float64, columns []solar.Feature, factor float64) {
	for _, column := range solar.Indexes(columns, d.Archive.Features) {
		row[column] *= factor
	}
}

func (d *damaged) shrink(columns []solar.Feature) {
	d.eachRow(func(track *solar.Track, record int) { d.scale(track.Row(record), columns, 0.1) })
}

func (d *damaged) scaleAll(columns []solar.Feature, factor float64) {
	for _, track := range d.Archive.Tracks {
		for record := range track.Times {
			d.scale(track.Row(record), columns, factor)
		}
	}
}

func (d *damaged) alterReports(days int, alter func(groups []solar.SpotGroup) []solar.SpotGroup) {
	for i := max(0, len(d.Reports)-days); i < len(d.Reports); i++ {
		d.Reports[i].Groups = alter(slices.Clone(d.Reports[i].Groups))
	}
}

var errDown = errors.New("503")

// faults are those that leave some trace in a feed. A live flare list that drops a flare is caught by the X-ray flux,
// and is tested with that source.
var faults = map[string]func(d *damaged){
	"SHARP is down":  func(d *damaged) { d.recordsErr = errDown },
	"SHARP is empty": func(d *damaged) { d.Archive.Tracks = nil },
	"SHARP drops the region": func(d *damaged) {
		d.Archive.Tracks = slices.DeleteFunc(d.Archive.Tracks, func(track solar.Track) bool { return track.HARP == d.victim.HARP })
	},
	"SHARP repeats its rows": func(d *damaged) {
		d.eachRow(func(track *solar.Track, record int) { copy(track.Row(record), track.Row(max(record-1, 0))) })
	},
	"SHARP is flagged bad": func(d *damaged) { d.eachRow(func(track *solar.Track, record int) { track.Quality[record] = 0x10000 }) },
	"SHARP is all zeros":   func(d *damaged) { d.eachRow(func(track *solar.Track, record int) { clear(track.Row(record)) }) },
	"SHARP is scaled to 0..1": func(d *damaged) {
		d.eachRow(func(track *solar.Track, record int) {
			for i := range track.Row(record) {
				track.Row(record)[i] = d.random.Float64()
			}
		})
	},
	"all sizes are a tenth":    func(d *damaged) { d.shrink(sizes) },
	"all keywords are a tenth": func(d *damaged) { d.shrink(solar.PaperKeywords) },
	"SHARP has no numbers":     func(d *damaged) { d.eachRow(func(track *solar.Track, _ int) { track.Numbers = nil }) },
	"a column is zero":         func(d *damaged) { d.alterColumn(func(float64) float64 { return 0 }) },
	"a column is blank":        func(d *damaged) { d.alterColumn(func(float64) float64 { return math.NaN() }) },
	"a column is -9999":        func(d *damaged) { d.alterColumn(func(float64) float64 { return -9999 }) },
	"a column is in kilos":     func(d *damaged) { d.alterColumn(func(value float64) float64 { return value / 1000 }) },
	"a column is in milli":     func(d *damaged) { d.alterColumn(func(value float64) float64 { return value * 1000 }) },
	"flares are down":          func(d *damaged) { d.flaresErr = errDown },
	"flares are empty":         func(d *damaged) { d.List.Flares = nil },
	"flares are frozen": func(d *damaged) {
		d.List.Coverage[0].End = d.at.Add(-time.Duration(4+d.random.IntN(40)) * time.Hour)
		d.List.Flares = d.List.Flares.Within(d.List.Coverage[0])
	},
	"flares have no origin": func(d *damaged) {
		for i := range d.List.Flares {
			d.List.Flares[i].Region, d.List.Flares[i].Position = 0, solar.Position{}
		}
	},
	"reports are down":   func(d *damaged) { d.spotsErr = errDown },
	"reports are frozen": func(d *damaged) { d.Reports = d.Reports[:max(0, len(d.Reports)-2)] },
	"a report is cut off": func(d *damaged) {
		d.alterReports(1, func(groups []solar.SpotGroup) []solar.SpotGroup { return groups[:d.random.IntN(len(groups)+1)] })
	},
	"reports drop the region": func(d *damaged) {
		d.alterReports(9, func(groups []solar.SpotGroup) []solar.SpotGroup {
			return slices.DeleteFunc(groups, func(group solar.SpotGroup) bool { return slices.Contains(d.victim.NOAA, group.Region) })
		})
	},
	"reports have no sizes": func(d *damaged) {
		d.alterReports(9, func(groups []solar.SpotGroup) []solar.SpotGroup {
			for i := range groups {
				groups[i].Spots = nil
			}
			return groups
		})
	},
}

func (d *damaged) issueBy(t *testing.T, serving *model.Model) Forecast {
	feeds := d.feeds()
	feeds.AllClearBelow = 0
	f, _ := Issue(t.Context(), serving, feeds, d.at) // an error comes with an answer too
	return f
}

func TestNoTwoFaultsClearADangerousMoment(t *testing.T) {
	sun, random, names := readRealSun(t), rand.New(rand.NewPCG(1, 0)), slices.Sorted(maps.Keys(faults))
	large := slices.DeleteFunc(slices.Clone(sun.list.Flares.Within(solar.Period{Start: year(2011), End: year(2016)})),
		func(flare solar.Flare) bool { return !flare.Class.AtLeast(solar.ClassM) })
	for format, serving := range map[string]*model.Model{"outlook": builtIn(t, pretrained.Main), "format 1": format1(t)} {
		for tried := 0; tried < 2000; {
			// Half of the times lie within a flare. The others are anywhere, so that most have no flare to give them away.
			at := year(2011).Add(time.Duration(random.IntN(5*8760)) * time.Hour)
			if tried%200 < 100 {
				at = large[random.IntN(len(large))].Peak
			}
			sound := sun.copyAt(at).issueBy(t, serving)
			if len(sound.Predictions) == 0 || sound.Clearance.Reason != FlareInProgress && *sound.Predictions[0].Probability <= 0.3 {
				continue
			}
			for range 10 {
				d, first, second := sun.copyAt(at), names[random.IntN(len(names))], names[random.IntN(len(names))]
				d.victim, d.random, tried = sound.Predictions[0].Region, random, tried+1
				if faults[first](d); second != first {
					faults[second](d)
				}
				if f := d.issueBy(t, serving); f.Clearance.Answer == Clear {
					t.Errorf("%s, at %s, when %s and %s: %s", format, at, first, second, f.Clearance.Message)
				}
			}
		}
	}
}

func TestImplausibleValuesAreNamedAndNotScored(t *testing.T) {
	sun, at := readRealSun(t), time.Date(2011, time.February, 13, 12, 0, 0, 0, time.UTC)
	for _, serving := range []*model.Model{builtIn(t, pretrained.Main), format1(t)} {
		sound := sun.copyAt(at).issueBy(t, serving).Predictions[0]
		for column, factor := range map[solar.Feature]float64{"TOTUSJH": 0, "R_VALUE": 0, "TOTUSJZ": 1000, "USFLUX": 1e-8, "ABSNJZH": -1} {
			d := sun.copyAt(at)
			d.scaleAll([]solar.Feature{column}, factor)
			f := d.issueBy(t, serving)
			top := f.Predictions[0]
			if f.Clearance.Answer != NotClear || top.HARP != sound.HARP || *top.Probability < *sound.Probability/3 ||
				!slices.Equal(top.Implausible, []solar.Feature{column}) || !strings.Contains(strings.Join(f.Notes, ""), string(column)) {
				t.Errorf("with %s times %g: %+v, %v, and %+v", column, factor, f.Clearance, f.Notes, top)
			}
		}
	}
}

func TestZerosAndShrunkenSizesAddNoWrongAllClears(t *testing.T) {
	sun, serving := readRealSun(t), builtIn(t, pretrained.Main)
	wrong := func(columns []solar.Feature, factor float64) (count int) {
		for at := year(2010).AddDate(0, 5, 0); at.Before(year(2012)); at = at.Add(3 * time.Hour) {
			if !sun.list.Flares.Any(serving.Target, serving.Target.Window(at)) {
				continue
			}
			d := sun.copyAt(at)
			d.scaleAll(columns, factor)
			if d.Reports = nil; d.issueBy(t, serving).Clearance.Answer == Clear {
				count++
			}
		}
		return count
	}
	sound := wrong(nil, 1)
	check := func(columns []solar.Feature, factor float64) {
		if got := wrong(columns, factor); got > sound+sound/10 {
			t.Errorf("with %s times %g, %d all-clears are wrong, and otherwise %d", columns, factor, got, sound)
		}
	}
	for _, column := range solar.PaperKeywords {
		check([]solar.Feature{column}, 0)
	}
	for _, factor := range []float64{0.2, 0.1, 0.001} {
		check(sizes, factor)
		check(solar.PaperKeywords, factor)
	}
}

func TestExtremeRegionsAreScoredAsTheyStand(t *testing.T) {
	sun := readRealSun(t)
	for _, serving := range []*model.Model{builtIn(t, pretrained.Main), format1(t)} {
		for day := 19; day <= 27; day++ {
			top := sun.copyAt(time.Date(2014, time.October, day, 12, 0, 0, 0, time.UTC)).issueBy(t, serving).Predictions[0]
			if !slices.Contains(top.NOAA, 12192) || top.Values == nil || top.Estimated != nil || *top.Probability < 0.4 {
				t.Errorf("on October %d the top region is %+v", day, top)
			}
		}
		// These are about the keywords of NOAA 12673 on 2017-09-06, which had the strongest twist on record.
		s := newScene()
		s.patch(12673, 30, []float64{6500, 2.3e24, 9.5e13, 3300, 1.3e14, 4.3e22, 1300, 25000, 5.45, 62}, 1)
		if top := must(Issue(t.Context(), serving, s.feeds(), now))(t).Predictions[0]; top.Estimated != nil || !top.Alarm {
			t.Errorf("got %+v", top)
		}
	}
}

func TestRealRecordsAreSeldomImplausible(t *testing.T) {
	serving := builtIn(t, pretrained.Main)
	archive, screen := readRealSun(t).archive, serving.NewScreen()
	columns := solar.Indexes(serving.Features, archive.Features)
	var records, doubted int
	for _, track := range archive.Tracks {
		for record := range track.Times {
			values := make([]float64, len(columns))
			for i, column := range columns {
				values[i] = track.Row(record)[column]
			}
			if implausible, small := screen.Remove(values); len(implausible) > 0 && !small {
				doubted++
			}
			records++
		}
	}
	if t.Logf("%d of %d records", doubted, records); doubted*200 > records {
		t.Error("want at most one in 200")
	}
}

func TestQuietHoursOf2015AreStillCleared(t *testing.T) {
	m, feeds := benchmark2015(t)
	forecaster := must(Replay(t.Context(), m, feeds, solar.Period{Start: year(2015), End: year(2016)}, 0))(t)
	var given, wrong int
	for at := year(2015); at.Before(year(2016)); at = at.Add(time.Hour) {
		if must(forecaster.Issue(t.Context(), at))(t).Clearance.Answer == Clear {
			if given++; slices.ContainsFunc(forecaster.Sun.Flares.Flares.Within(m.Target.Window(at)), m.Target.Includes) {
				wrong++
			}
		}
	}
	// Release 0.1.0 gave 1,420, of which 9 were wrong.
	if t.Logf("%d all-clears, %d of them wrong", given, wrong); given*10 < 1420*8 || wrong > 9 {
		t.Error("want at least 80% as many as release 0.1.0, and no more wrong ones")
	}
}

package forecast

import (
	"encoding/csv"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

func fileFeeds(t testing.TB, sharp, flares string) Feeds {
	reader := files.NewReader(must(datadir.Open(realdata.Path(t, "data")))(t))
	return Feeds{
		Set:        source.Set{Sharp: reader.Sharp([]string{sharp}), Flares: reader.Flares([]string{flares}, files.FlareOptions{})},
		MaxDataAge: 3 * time.Hour, AllClearBelow: 0.05,
	}
}

// benchmark2015 is the model that was trained up to 2014, and the archive.
func benchmark2015(t testing.TB) (*model.Model, Feeds) {
	feeds := fileFeeds(t, pretrained.SharpFile, pretrained.FlaresFile)
	data := must(dataset.Build(t.Context(), dataset.Spec{
		Sampling: dataset.Operational, Cadence: time.Hour, MaxAngle: 70,
		Target: solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleAsReported},
	}, feeds.Set))(t)
	spec := model.Spec{TestFrom: year(2015), Gate: model.Gate{MinTSS: 0.75, MinSSW: 0.6, MinCSW: 0.6}}
	return must(model.Train(t.Context(), data, spec))(t), feeds
}

// swpcDayOne reads SWPC's probabilities of an M flare, by date.
func swpcDayOne(t *testing.T) map[string]float64 {
	file := must(os.Open(realdata.Path(t, "data/swpc-forecasts/swpc_daily.csv")))(t)
	defer file.Close()
	probabilities := map[string]float64{}
	for _, row := range must(csv.NewReader(file).ReadAll())(t)[1:] {
		probabilities[row[0]] = must(strconv.ParseFloat(row[2], 64))(t)
	}
	return probabilities
}

func TestWholeDiskOn2015(t *testing.T) {
	m, feeds := benchmark2015(t)
	flares, theirs := must(feeds.Flares.Flares(t.Context(), solar.Period{}))(t).Flares, swpcDayOne(t)
	outcomes, answers := map[string][]skill.Trial{}, map[Reason][2]int{}
	var swpc float64
	for at := year(2015); at.Before(year(2016)); at = at.AddDate(0, 0, 1) {
		if p, issued := theirs[at.Format(time.DateOnly)]; issued {
			swpc = p
		}
		f, err := Issue(t.Context(), m, feeds, at)
		if f.Disk == nil {
			t.Fatalf("%s has no whole-disk forecast: %v, %+v", at, err, f.Clearance)
		}
		flared := slices.ContainsFunc(flares.Within(m.Target.Window(at)), m.Target.Includes)
		early, _ := Issue(t.Context(), m, feeds, at.Add(-2*time.Hour))
		probabilities := map[string]float64{"ours": f.Disk.Probability, "SWPC": swpc, "ours at 22:00": f.Disk.Rate}
		if early.Disk != nil {
			probabilities["ours at 22:00"] = early.Disk.Probability
		}
		for name, p := range probabilities {
			outcomes[name] = append(outcomes[name], skill.Trial{Probability: p, Flared: flared, Group: at.YearDay() / 14})
		}
		count := answers[f.Clearance.Reason]
		if count[0]++; flared {
			count[1]++
		}
		answers[f.Clearance.Reason] = count
	}
	for name, some := range outcomes {
		scores := skill.OverGroups(some, 0)
		t.Logf("%s: %d flaring days, BSS %s, AUC %s", name, scores.Confusion.Positives(), *scores.BSS, *scores.AUC)
	}
	t.Logf("days and flaring days by reason: %v\nvalidation: %+v", answers, *m.Disk)
	if ours := outcomes["ours"]; len(ours) != 365 || skill.BSS(ours) < 0.22 {
		t.Errorf("BSS is %.4f on %d days, want at least 0.22 on 365", skill.BSS(ours), len(ours))
	}
}

func TestRealListsThatLackCFlares(t *testing.T) {
	m := builtIn(t, pretrained.Main)
	for flares, lacking := range map[string]bool{
		"flares/donki_flares_2010_2025.csv": true, "sinha2022/mx_flares_2010_2021.csv": true,
		"flares/hek_flares_2010_2019.csv": false, pretrained.FlaresFile: false,
	} {
		feeds := fileFeeds(t, pretrained.SharpFile, flares)
		var days, refused int
		for at := year(2010).AddDate(0, 6, 0); at.Before(year(2016)); at = at.AddDate(0, 0, 1) {
			f, err := Issue(t.Context(), m, feeds, at)
			if errors.Is(err, ErrNotFresh) {
				continue
			}
			if days++; must(f, err)(t).Disk == nil {
				refused++
			}
		}
		if days == 0 || lacking && refused != days || !lacking && refused > days/20 {
			t.Errorf("%s gave no whole-disk probability on %d of %d days", flares, refused, days)
		}
	}
}

func TestAWeekOfLiveRecords(t *testing.T) {
	m := builtIn(t, pretrained.Main)
	feeds := fileFeeds(t, "sharp-nrt/nrt_2026-04.csv", "sharp-nrt/nrt_2026-04_flares.csv")
	feeds.AllClearBelow = 0.99 // so that every other obstacle shows
	reasons, unscored := map[Reason]int{}, map[solar.Reason]int{}
	start := time.Date(2026, time.April, 18, 6, 0, 0, 0, time.UTC)
	for hour := range 96 {
		f, err := Issue(t.Context(), m, feeds, start.Add(time.Duration(hour)*time.Hour))
		if err != nil && !errors.Is(err, ErrNotFresh) {
			t.Fatal(err)
		}
		reasons[f.Clearance.Reason]++
		// Without sunspot reports nothing scores the limbs, but the small patches that come and go must block nothing.
		if message := f.Clearance.Message; f.Clearance.Reason == RegionsUnscored && strings.Contains(message, "HARP") && !strings.Contains(message, string(solar.BeyondAngle)) {
			t.Errorf("at %s: %s", f.IssuedAt, message)
		}
		for _, u := range f.Unscored {
			unscored[u.Reason]++
		}
		for _, p := range f.Predictions {
			if p.Values != nil && (!slices.Contains(p.Estimated, "AREA_ACR") || !slices.Contains(p.Estimated, "SHRGT45")) {
				t.Fatalf("estimated %v, want the two columns that the file lacks", p.Estimated)
			}
		}
	}
	t.Log(reasons, unscored)
	if reasons[UnderLimit] < 24 || unscored[outlook.StaleRecord] < 24 {
		t.Errorf("live records should allow an answer while the limbs are clear, got %v", reasons)
	}
}

func TestARegionThatTheLiveTableDrops(t *testing.T) {
	at, feeds := time.Date(2026, time.April, 20, 12, 0, 0, 0, time.UTC), fileFeeds(t, "sharp-nrt/nrt_2026-04.csv", "sharp-nrt/nrt_2026-04_flares.csv")
	s := &scene{}
	s.Archive, s.List = new(*must(feeds.Sharp.Records(t.Context(), source.Query{}))(t)), must(feeds.Flares.Flares(t.Context(), solar.Period{}))(t)
	s.Archive.Tracks = slices.DeleteFunc(slices.Clone(s.Archive.Tracks), func(track solar.Track) bool { return track.HARP == 13451 })
	for want, spotsErr := range map[Reason]error{RegionsUnscored: nil, SunspotsUnavailable: errors.New("503")} {
		for _, serving := range []*model.Model{builtIn(t, pretrained.Main), format1(t)} {
			s.spotsErr = spotsErr
			feeds := s.feeds()
			feeds.AllClearBelow = 0.99 // so that the doubt shows
			f := must(Issue(t.Context(), serving, feeds, at))(t)
			listed := slices.ContainsFunc(f.Unscored, func(u Unscored) bool { return u.Name() == "14419" }) ||
				slices.ContainsFunc(f.Predictions, func(p Prediction) bool { return p.Name() == "14419" && p.Basis == outlook.Flares })
			if f.Clearance.Reason != want || !listed {
				t.Errorf("got %+v, want %s and the region listed", f.Clearance, want)
			}
		}
	}
}

func TestKeywordsScaledToOneAreNotScored(t *testing.T) {
	reader := files.NewReader(must(datadir.Open(realdata.Path(t, "cases/scaled-sharp-all-clear")))(t))
	at := time.Date(2014, time.October, 24, 12, 0, 0, 0, time.UTC)
	flares := reader.Flares([]string{"flares.csv"}, files.FlareOptions{Coverage: []solar.Period{{Start: at.AddDate(0, -2, 0), End: at}}})
	for _, serving := range []*model.Model{builtIn(t, pretrained.Main), format1(t)} {
		issue := func(file string) Forecast {
			return must(Issue(t.Context(), serving, Feeds{Set: source.Set{Sharp: reader.Sharp([]string{file}), Flares: flares}, MaxDataAge: 3 * time.Hour}, at))(t)
		}
		if raw := issue("raw.csv"); raw.Clearance.Reason != OverLimit {
			t.Errorf("as published: %+v", raw.Clearance)
		}
		scaled := issue("scaled.csv")
		if got := scaled.Clearance; got.Answer != Unknown || !strings.Contains(got.Message, "USFLUX") || len(scaled.Unscored) == 0 ||
			slices.ContainsFunc(scaled.Predictions, func(p Prediction) bool { return p.Values != nil }) {
			t.Errorf("scaled: %+v", scaled)
		}
	}
}

func BenchmarkIssue(b *testing.B) {
	m, feeds := benchmark2015(b)
	hour := 0
	for b.Loop() {
		if _, err := Issue(b.Context(), m, feeds, year(2015).Add(time.Duration(hour%8760)*time.Hour)); err != nil && !errors.Is(err, ErrNotFresh) {
			b.Fatal(err)
		}
		hour++
	}
}

package simulate

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
)

var (
	_ source.Sharp  = (*Sun)(nil)
	_ source.Flares = (*Sun)(nil)
)

func years(from, to int) solar.Period {
	return solar.Period{Start: time.Date(from, 1, 1, 0, 0, 0, 0, time.UTC), End: time.Date(to, 1, 1, 0, 0, 0, 0, time.UTC)}
}

func TestSeedDecidesTheSun(t *testing.T) {
	period := years(2012, 2013)
	if !reflect.DeepEqual(New(1, period), New(1, period)) {
		t.Error("one seed gave two Suns")
	}
	if reflect.DeepEqual(New(1, period).List, New(2, period).List) {
		t.Error("two seeds gave the same flares")
	}
}

func TestLaterEndKeepsEarlierRecords(t *testing.T) {
	short, long := New(1, years(2012, 2013)), New(1, years(2012, 2014))
	for _, track := range short.Archive.Tracks {
		i := slices.IndexFunc(long.Archive.Tracks, func(other solar.Track) bool { return other.HARP == track.HARP })
		if !slices.Equal(track.Values, long.Archive.Tracks[i].Values[:len(track.Values)]) {
			t.Errorf("HARP %d changed", track.HARP)
		}
	}
}

func TestOpenPeriodIsEmptyAndUncovered(t *testing.T) {
	closed := years(2012, 2013)
	for _, period := range []solar.Period{{}, {Start: closed.Start}, {End: closed.End}} {
		if sun := New(1, period); len(sun.Archive.Tracks)+len(sun.List.Flares)+len(sun.List.Coverage) > 0 {
			t.Errorf("%v is not empty", period)
		}
	}
}

func TestFilesHoldTheSunExactly(t *testing.T) {
	sun, dir := New(1, years(2012, 2013)), t.TempDir() // the year has a leap second
	if err := sun.WriteFiles(dir); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(readArchive(t, filepath.Join(dir, "sharp.csv"), solar.Period{}).Tracks, sun.Archive.Tracks) {
		t.Error("sharp.csv differs from the archive")
	}
	if !slices.Equal(readFlares(t, filepath.Join(dir, "flares.csv")), sun.List.Flares) {
		t.Error("flares.csv differs from the list")
	}
	for _, name := range []string{"sharp.csv", "flares.csv"} {
		text := string(must(os.ReadFile(filepath.Join(dir, name))))
		if strings.Count(text, ",SIMULATED\n") != 1 || strings.Count(text, ",1\n") != strings.Count(text, "\n")-1 {
			t.Errorf("%s has rows that are not marked as simulated", name)
		}
	}
	if sun.WriteFiles(filepath.Join(dir, "absent")) == nil {
		t.Error("writing to a missing directory succeeded")
	}
}

func TestSunHasTheAwkwardCases(t *testing.T) {
	period := years(2012, 2014)
	sun := New(1, period)
	seen := map[string]float64{}
	for _, track := range sun.Archive.Tracks {
		seen["no number"] += count(len(track.Numbers) == 0)
		seen["two numbers"] += count(len(track.Numbers) == 2)
		seen["late number"] += count(len(track.Numbers) > 0 && track.Numbers[0].Since > track.Times[0])
		for i, at := range track.Times {
			clock := at.TAI().String()[len("2012.01.01_"):]
			calibrating := clock == "06:00:00_TAI" || clock == "18:00:00_TAI"
			if !period.Contains(at.Time()) || at.TAI()%hour != 0 || track.Quality[i].Usable() == calibrating || slices.Min(track.Row(i)) < 0 {
				t.Fatalf("HARP %d at %s: quality %#x, values %v", track.HARP, at.TAI(), track.Quality[i], track.Row(i))
			}
			seen["past 70°"] += count(track.Flaw(i, solar.DefaultMaxAngle) == solar.BeyondAngle)
		}
	}
	for i, flare := range sun.List.Flares {
		if !period.Contains(flare.Peak) || i > 0 && !flare.Peak.After(sun.List.Flares[i-1].Peak) {
			t.Fatalf("flare %d peaks at %s", i, flare.Peak)
		}
		seen[flare.Class.String()[:1]]++
		seen["only a position"] += count(flare.Region == 0 && flare.Position.Known)
		seen["no source"] += count(flare.Region == 0 && !flare.Position.Known)
		seen["limb"] += count(math.Abs(float64(flare.Position.Lon)) == 90)
	}
	for _, kind := range []string{"no number", "two numbers", "late number", "past 70°", "B", "C", "M", "X", "only a position", "no source", "limb"} {
		if seen[kind] < 5 {
			t.Errorf("%s: %v cases in two years", kind, seen[kind])
		}
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		New(1, years(2012, 2014))
	}
}

func BenchmarkWriteFiles(b *testing.B) {
	sun, dir := New(1, years(2012, 2014)), b.TempDir()
	for b.Loop() {
		if err := sun.WriteFiles(dir); err != nil {
			b.Fatal(err)
		}
	}
}

package files_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

func readSpots(t testing.TB, reader *files.Reader, patterns ...string) solar.SpotReports {
	t.Helper()
	reports, err := reader.Spots(patterns).Spots(t.Context(), solar.Period{})
	check(t, err)
	return reports
}

func date(text string) time.Time {
	day, _ := time.Parse(time.DateOnly, text)
	return day
}

const spotsHeader = "date,noaa_ar,lat,lon,kind,area,mcintosh,extent,spots,mag_type\n"

func summaryOf(day int, groups string) string {
	return fmt.Sprintf(":Product: 03%02dSRS.txt\n:Issued: 2024 Mar %02[1]d 0030 UTC\n"+
		"I.  Regions with Sunspots.  Locations Valid at %02d/2400Z\nNmbr Location  Lo  Area  Z   LL   NN Mag Type\n%s\n"+
		"IA. H-alpha Plages without Spots.\nNmbr  Location  Lo\n3590  N23W49   343\nII. Regions Due to Return\nNone\n", day, day-1, groups)
}

func TestSpotLayouts(t *testing.T) {
	want := solar.SpotReports{{Day: date("2024-03-05"), Issued: date("2024-03-05").Add(30 * time.Minute), Groups: []solar.SpotGroup{{
		Region: 13599, Position: solar.At(-13, -43), Spots: &solar.Spots{Area: 560, Count: 32, Extent: 22, McIntosh: "Fkc", Magnetic: solar.BetaGamma},
	}}}}
	table := spotsHeader + "2024-03-05,13590,23,49,plage,,,,,\n2024-03-05,13599,-13,-43,spots,560,Fkc,22,32,Beta-Gamma\n"
	text := summaryOf(5, "3599 S13E43   251  0560 Fkc  22   32 Beta-Gamma")
	for name, contents := range map[string][]string{
		"table":              {table},
		"the same twice":     {table, table},
		"other names":        {"Date;Nmbr;Location;Area;Z;LL;NN;Mag Type\n05.03.2024;3599;S13E43;0560;FKC;22;32;βγ\n"},
		"three date columns": {"year,month,day,nar,lat_hg,long_hg,area,zurich_class,dlong_hg,n_spots,mag\n2024,3,5,13599,-13,-43,560,Fkc,22,32,BG\n"},
		"SWPC's names": {"observed_date,region,latitude,longitude,area,spot_class,extent,number_spots,mag_class\n" +
			"2024-03-04,3599,-13,43,560,Fkc,22,32,BG\n2024-03-04,3590,23,-49,,,,,\n"},
		"text":             {text},
		"old text, packed": {zipped("\ufeff" + strings.ReplaceAll(strings.ToUpper(text), "\n", "\r\n"))},
		"text over table":  {strings.Replace(table, "560", "900", 1), text, text},
	} {
		t.Run(name, func(t *testing.T) { wantEqual(t, readSpots(t, readerOf(t, contents...), "*"), want) })
	}
}

func TestSpotRefusals(t *testing.T) {
	row := func(cells string) string { return spotsHeader + cells + "\n" }
	whole := summaryOf(5, "3599 S13E43   251  0560 Fkc  22   32 Beta")
	for want, content := range map[string]string{
		"no rows":                 spotsHeader,
		"no column is named area": "date,noaa_ar,lat,lon\n2024-03-05,13599,1,2\n",
		"`columns: {latitude: TITLE, longitude: TITLE}`": "date,noaa_ar,latitude,longitude,area\n2024-03-05,13599,1,2,30\n",
		"Carrington":         row("2024-03-05,13599,1,251,spots,560,Fkc,22,32,Beta"),
		"is not an area":     row("2024-03-05,13599,1,2,spots,0.21,Fkc,22,32,Beta"),
		"McIntosh":           row("2024-03-05,13599,1,2,spots,560,Beta,22,32,Fkc"),
		"magnetic class":     row("2024-03-05,13599,1,2,spots,560,Fkc,22,32,3"),
		"region number":      row("2024-03-05,,1,2,spots,560,Fkc,22,32,Beta"),
		"is not a date":      row(",13599,1,2,spots,560,Fkc,22,32,Beta"),
		"ends before":        whole[:strings.Index(whole, "IA.")],
		"neither groups nor": summaryOf(5, ""),
		"no time of issue":   strings.Replace(whole, ":Issued", "", 1),
	} {
		_, err := readerOf(t, content).Spots(everyFile).Spots(t.Context(), solar.Period{})
		wantRefusal(t, err, want)
	}
}

// days has a letter for each day from 2024-03-02: groups, spotless, presumed spotless, or no report.
func days(reports solar.SpotReports) string {
	letters := []byte("--------")
	for _, report := range reports {
		if i := int(report.Day.Sub(date("2024-03-02")).Hours() / 24); i < len(letters) {
			letters[i] = 's'
			if report.Presumed {
				letters[i] = 'p'
			} else if len(report.Groups) > 0 {
				letters[i] = 'G'
			}
		}
	}
	return string(letters)
}

func TestDaysWithoutRows(t *testing.T) {
	group := func(day, lon int, area string) string {
		return fmt.Sprintf("2024-03-%02d,%d,5,%d,spots,%s,,,,\n", day, 13500+lon, lon, area)
	}
	for name, test := range map[string]struct{ rows, text, want string }{
		"a large group cannot fade": {group(2, 0, "400") + group(5, 40, "400"), "", "G--G----"},
		"nor one of unknown size":   {group(2, 0, ""), "", "G-------"},
		"nor many small ones":       {group(2, 0, "10") + group(2, 1, "10") + group(2, 2, "10") + group(2, 3, "10"), "", "G-------"},
		"a giant near the limb":     {group(2, 75, "2000"), "", "G-------"},
		"a small one can":           {group(2, 0, "10") + group(5, 40, "400"), "", "GppG----"},
		"and a large one can set":   {group(2, 88, "400") + group(5, 40, "400"), "", "GppG----"},
		"only plage":                {"2024-03-02,13500,5,0,plage,,,,,\n" + group(4, 0, "400"), "", "spG-----"},
		"text ends a presumed run":  {group(2, 0, "10"), summaryOf(4, "3599 S13E43 251 0560 Fkc 22 32 Beta"), "GpG-----"},
		"text presumes nothing":     {group(2, 0, "400"), summaryOf(4, "None") + summaryOf(6, "None"), "G-s-s---"},
	} {
		contents := []string{spotsHeader + test.rows}
		if test.text != "" {
			contents = append(contents, test.text)
		}
		if got := days(readSpots(t, readerOf(t, contents...), "*")); got != test.want {
			t.Errorf("%s: %s, want %s", name, got, test.want)
		}
	}
	if reports := readSpots(t, readerOf(t, spotsHeader+group(2, 0, "10")), "*"); len(reports) != 1+solar.LongestSpotless {
		t.Errorf("a table of one day gave %d reports", len(reports))
	}
}

func TestNoneIsADayWithoutSpots(t *testing.T) {
	got := readSpots(t, readerOf(t, "Date,NOAA No,Location,Area,Zpc\n2019-02-01,None,,,\n2019-02-02,2801,N10E10,500,Fkc\n"), "*")
	wantEqual(t, got[0], solar.SpotReport{Day: date("2019-02-01"), Issued: date("2019-02-01").Add(solar.SpotReportDelay)})
	wantEqual(t, got[1].Groups[0].Spots.McIntosh, "Fkc")
}

func TestSimulatedSpotsAreReadBack(t *testing.T) {
	sun, folder := simulate.New(1, solar.Period{Start: date("2012-01-01"), End: date("2012-07-01")}), t.TempDir()
	check(t, sun.WriteFiles(folder))
	wantEqual(t, readSpots(t, readerAt(t, folder), "regions.csv")[:len(sun.Reports)], sun.Reports)
}

func TestSimulatedFilesOfEveryKindAreLabelled(t *testing.T) {
	sun, folder := simulate.New(1, solar.Period{Start: date("2012-01-01"), End: date("2012-02-01")}), t.TempDir()
	check(t, sun.WriteFiles(folder))
	check(t, os.WriteFile(filepath.Join(folder, "a-real-list.csv"), []byte(clean), 0o600))
	for name, want := range map[string]bool{"sharp.csv": true, "flares.csv": true, "regions.csv": true, "a-real-list.csv": false} {
		content, err := os.ReadFile(filepath.Join(folder, name))
		check(t, err)
		found, err := files.Inspect(t.Context(), name, bytes.NewReader(content), "", tabular.Layout{}, files.TableOptions{})
		check(t, err)
		wantEqual(t, found.Simulated(), want)
	}
	for pattern, want := range map[string]bool{"a-real-list.csv": false, "flares.csv": true, "[af]*.csv": true} {
		list, err := readerAt(t, folder).Flares([]string{pattern}, files.FlareOptions{}).Flares(t.Context(), solar.Period{})
		check(t, err)
		wantEqual(t, list.Simulated, want)
	}
}

const realSpots = "regions/noaa_regions_1996_2024.csv.gz"

func TestRealSpotlessDays(t *testing.T) {
	reader := readerAt(t, realdata.Path(t, "data"))
	reports := readSpots(t, reader, realSpots)
	byDay, groups := map[time.Time]solar.SpotReport{}, 0
	for _, report := range reports {
		byDay[report.Day], groups = report, groups+len(report.Groups)
	}
	wantEqual(t, groups, 42329)
	for _, lost := range []string{"1998-08-09", "2001-08-28", "2016-07-19", "2022-12-17", "2024-04-21", "2025-01-01"} {
		if _, found := byDay[date(lost)]; found {
			t.Errorf("%s has a report", lost)
		}
	}
	var spotless, unknown int
	for day := date("2018-01-01"); day.Year() <= 2020; day = day.AddDate(0, 0, 1) {
		if report, found := byDay[day]; !found {
			unknown++
		} else if report.Presumed {
			spotless++
		}
	}
	t.Logf("2018 to 2020: %d days presumed spotless, %d without a report", spotless, unknown)
	if unknown*50 > spotless {
		t.Error("over 2% of the days without rows have no report")
	}
	// The table with plage rows has the same days, and five more groups, which the long one's author could not read.
	more := 0
	for _, report := range readSpots(t, reader, "regions/noaa_regions_daily.csv") {
		if other, found := byDay[report.Day]; found && !report.Presumed {
			more += len(report.Groups) - len(other.Groups)
		}
	}
	wantEqual(t, more, 5)
	written := readSpots(t, readerAt(t, realdata.Path(t, "services", "recorded", "ncei")), "*SRS.txt")
	wantEqual(t, written, solar.SpotReports{
		byDay[date("2014-10-20")], {Day: date("2019-02-20"), Issued: date("2019-02-20").Add(solar.SpotReportDelay)},
	})
}

func BenchmarkRealSpots(b *testing.B) {
	folder := realdata.Path(b, "data")
	for b.Loop() {
		readSpots(b, readerAt(b, folder), realSpots)
	}
}

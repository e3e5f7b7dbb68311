package files_test

import (
	"slices"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

// The expected values were read off the files.
func TestRealFlareLists(t *testing.T) {
	reader := readerAt(t, realdata.Path(t))
	for _, c := range []struct {
		name     string
		rows     int
		peak     string
		class    string
		scale    solar.Scale
		region   solar.NOAA
		position string
	}{
		{"data/flares/hek_flares_2010_2019.csv", 8029, "2010-05-01T01:39:00Z", "C5.7", solar.ScaleAsReported, 11067, "N23E73"},
		{"data/flares/goes_events.csv", 30_375, "2010-01-01T12:09:00Z", "B1.9", solar.ScaleAsReported, 0, ""},
		{"data/sharp-nrt/nrt_2026-04_flares.csv", 82, "2026-04-16T00:53:00Z", "C1.2", solar.ScaleAsReported, 14419, ""},
		{"services/recorded/ncei/flrpt_y2023.excerpt.csv", 7, "2023-01-01T00:35:00Z", "C1.6", solar.ScaleCurrent, 13176, "N19W02"},
	} {
		t.Run(c.name, func(t *testing.T) {
			list, err := reader.Flares([]string{c.name}, files.FlareOptions{}).Flares(t.Context(), solar.Period{})
			check(t, err)
			wantEqual(t, len(list.Flares)+list.Dropped[solar.Duplicate]+list.Dropped[files.NoClass], c.rows)
			first := list.Flares[0]
			wantEqual(t, []any{first.Peak.Format(time.RFC3339), first.Class.String(), first.Scale, first.Region, first.Position.String()},
				[]any{c.peak, c.class, c.scale, c.region, c.position})
		})
	}
}

func TestRealNearRealTimeRecords(t *testing.T) {
	reader := readerAt(t, realdata.Path(t))
	for _, c := range []struct {
		name     string
		rows     int
		harp     solar.HARP
		at       string
		flux     float64
		position string
		regions  []solar.NOAA
	}{
		{"data/sharp-nrt/nrt_2026-04.csv", 9051, 13429, "2026.04.16_00:00:00_TAI", 1.536339e+22, "N20W51", []solar.NOAA{14416}},
		// Every keyword of the series, with line breaks inside quotes.
		{"services/recorded/jsoc/nrt-table.2025-04-24.csv", 106, 11942, "2025.04.24_06:36:00_TAI", 1.755859e+22, "S04W42", []solar.NOAA{14062, 14066}},
	} {
		t.Run(c.name, func(t *testing.T) {
			archive, err := reader.Sharp([]string{c.name}).Records(t.Context(), source.Query{})
			check(t, err)
			rows := archive.Dropped[solar.Duplicate]
			for _, track := range archive.Tracks {
				rows += len(track.Times)
			}
			track := archive.Tracks[slices.IndexFunc(archive.Tracks, func(track solar.Track) bool { return track.HARP == c.harp })]
			wantEqual(t,
				[]any{rows, track.Times[0].TAI().String(), track.Row(0)[slices.Index(archive.Features, "USFLUX")], track.Position(0).String(), track.Regions(track.Times[0])},
				[]any{c.rows, c.at, c.flux, c.position, c.regions})
		})
	}
}

// BenchmarkHourlyFile reads every value of one large gzip file.
func BenchmarkHourlyFile(b *testing.B) {
	for b.Loop() {
		_, err := readerAt(b, realdata.Path(b, "data")).Sharp([]string{"sharp-cycle24/hourly.csv.gz"}).Records(b.Context(), source.Query{})
		check(b, err)
	}
}

// The counts are those of the lines and records that name an X-ray flare.
func TestRealReportsOnDisk(t *testing.T) {
	reader := readerAt(t, realdata.Path(t, "services", "recorded"))
	for name, entries := range map[string]int{
		"ncei/goes-xrs-report_2011.txt": 2171, "ncei/goes-xrs-report_2014.txt": 2258, "swpc/edited_events.2026-06-30.json.gz": 562,
	} {
		list, err := reader.Flares([]string{name}, files.FlareOptions{}).Flares(t.Context(), solar.Period{})
		check(t, err)
		wantEqual(t, len(list.Flares)+list.Dropped[solar.Duplicate]+list.Dropped[solar.Malformed], entries)
	}
}

package dataset_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

const (
	hourlyFile   = "sharp-cycle24/hourly.csv.gz"
	archiveFiles = "sharp-cycle24/12min-*.csv.gz"
	goesFile     = "flares/goes_events.csv"
)

func realReader(t testing.TB) *files.Reader {
	dir, err := datadir.Open(realdata.Path(t, "data"))
	if err != nil {
		t.Fatal(err)
	}
	return files.NewReader(dir)
}

func fileSources(reader *files.Reader, sharp, flares string) source.Set {
	return source.Set{Sharp: reader.Sharp([]string{sharp}), Flares: reader.Flares([]string{flares}, files.FlareOptions{})}
}

func specFor(sampling dataset.Sampling, class solar.Class, scale solar.Scale) dataset.Spec {
	return dataset.Spec{
		Sampling: sampling, Cadence: time.Hour, MaxAngle: solar.DefaultMaxAngle,
		Target: solar.Target{Class: class, Horizon: 24 * time.Hour, Scale: scale},
	}
}

// The expected counts come from independent pandas code on the same files.
func TestRealCounts(t *testing.T) {
	reader := realReader(t)
	for _, c := range []struct {
		sharp                       string
		spec                        dataset.Spec
		records                     int
		positives, negatives, slack float64
	}{
		{hourlyFile, specFor(dataset.Operational, solar.ClassM, solar.ScaleAsReported), 188_963, 6420, 188_400 - 6420, 0.01},
		{hourlyFile, specFor(dataset.Operational, solar.ClassM, solar.ScaleCurrent), 188_963, 8730, 188_400 - 8730, 0.01},
		{archiveFiles, specFor(dataset.Sinha2022, solar.ClassM, solar.ScaleAsReported), 1_000_400, 484, 514, 0.03},
	} {
		d := mustBuild(t, c.spec, fileSources(reader, c.sharp, goesFile))
		t.Logf("%s %s: %d rows, %d positive, dropped %v, flares %+v", d.Sampling, d.Target.Scale, d.Rows, d.Positives, d.Dropped, d.Flares)
		if math.Abs(float64(d.Positives)/c.positives-1) > c.slack || math.Abs(float64(d.Rows-d.Positives)/c.negatives-1) > c.slack {
			t.Errorf("want about %v positive and %v negative rows", c.positives, c.negatives)
		}
		if got := accounted(d); got != c.records {
			t.Errorf("%d records are accounted for, want %d", got, c.records)
		}
	}
}

func TestRealListsThatLackSmallFlares(t *testing.T) {
	reader := realReader(t)
	const mx, hek, donki = "sinha2022/mx_flares_2010_2021.csv", "flares/hek_flares_2010_2019.csv", "flares/donki_flares_2010_2025.csv"
	for _, c := range []struct {
		flares string
		spec   dataset.Spec
		want   string
	}{
		{mx, specFor(dataset.Operational, solar.ClassM, solar.ScaleAsReported), ""},
		{mx, specFor(dataset.Operational, solar.ClassM, solar.ScaleCurrent), "AsReported"},
		{mx, specFor(dataset.Operational, solar.ClassC, solar.ScaleAsReported), "raise the target"},
		{mx, specFor(dataset.Sinha2022, solar.ClassM, solar.ScaleAsReported), "C flares"},
		{donki, specFor(dataset.Operational, solar.ClassC, solar.ScaleAsReported), "leave out"},
		{hek, specFor(dataset.Operational, solar.ClassM, solar.ScaleCurrent), ""},
		{hek, specFor(dataset.Sinha2022, solar.ClassM, solar.ScaleAsReported), ""},
		{goesFile, specFor(dataset.Operational, solar.ClassC, solar.ScaleCurrent), ""},
		{goesFile, specFor(dataset.Operational, solar.ClassX, solar.ScaleCurrent), ""},
	} {
		_, err := dataset.Build(t.Context(), c.spec, fileSources(reader, hourlyFile, c.flares))
		if (err == nil) != (c.want == "") || err != nil && (!invalid.Is(err) || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s, %s %v: got %v, want %q", c.flares, c.spec.Sampling, c.spec.Target, err, c.want)
		}
	}
}

func TestRealTable(t *testing.T) {
	table, err := realReader(t).Table(t.Context(), []string{"sinha2022/sinha_dataset.csv"}, files.TableOptions{LabelColumn: "AR_class"})
	if err != nil {
		t.Fatal(err)
	}
	d, err := dataset.FromTable(table, dataset.Spec{})
	if err != nil {
		t.Fatal(err)
	}
	if d.Rows != 3861 || d.Positives != 503 || len(d.Features) != 14 {
		t.Errorf("got %+v, want the paper's 3,861 rows, 503 positives and 14 features", d.Summary)
	}
	checkRoundTrip(t, d)
}

// BenchmarkBuildArchive reads the six 12-minute files, labels them and writes Parquet, as
// hack/peers/dataset.py does with pandas.
func BenchmarkBuildArchive(b *testing.B) {
	for b.Loop() {
		d := mustBuild(b, specFor(dataset.Operational, solar.ClassM, solar.ScaleAsReported), fileSources(realReader(b), archiveFiles, goesFile))
		if _, err := d.Encode(); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(d.Rows), "rows")
		b.ReportMetric(float64(d.Positives), "positives")
	}
}

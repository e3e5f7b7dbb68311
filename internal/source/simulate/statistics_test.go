package simulate

import (
	"compress/gzip"
	"encoding/csv"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

// fitted is the period that the simulator imitates.
var fitted = years(2011, 2015)

// summary describes the rows that the real archive would hold: numbered patches, good quality, within 70°.
type summary struct {
	columns                [len(keywordLaws)][]float64
	flared                 []bool
	onDisk, shared         float64
	positive, tss, zeroR   float64
	flaresC, flaresM, lost float64
}

func summarise(archive *solar.Archive, flares solar.Flares) *summary {
	var s summary
	hours := map[solar.Instant]bool{}
	var patches float64
	var large solar.Flares
	for _, flare := range flares {
		if flare.Class.AtLeast(solar.ClassC) {
			s.flaresC++
			s.lost += count(flare.Region == 0)
		}
		if flare.Class.AtLeast(solar.ClassM) {
			large = append(large, flare)
		}
	}
	for _, track := range archive.Tracks {
		regions := track.Regions(math.MaxInt64)
		patches += count(len(regions) > 0)
		s.shared += count(len(regions) > 1)
		for i, at := range track.Times {
			if len(regions) == 0 || track.Flaw(i, solar.DefaultMaxAngle) != "" {
				continue
			}
			hours[at] = true
			flared := slices.ContainsFunc(large.Within(solar.Target{Horizon: 24 * time.Hour}.Window(at.Time())),
				func(flare solar.Flare) bool { return slices.Contains(regions, flare.Region) })
			s.add(track.Row(i), flared)
		}
	}
	rows := float64(len(s.flared))
	s.onDisk, s.shared, s.positive, s.zeroR = rows/float64(len(hours)), s.shared/patches, s.positive/rows, s.zeroR/rows
	s.flaresM, s.lost, s.tss = float64(len(large)), s.lost/s.flaresC, s.logisticTSS()
	return &s
}

func (s *summary) add(row []float64, flared bool) {
	s.flared = append(s.flared, flared)
	s.positive += count(flared)
	s.zeroR += count(row[rValue] == 0)
	for k, value := range row {
		if k != rValue && k != shrgt45 {
			value = math.Log10(max(value, 1e-3))
		}
		s.columns[k] = append(s.columns[k], value)
	}
}

func count(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// logisticTSS fits every fifth row by Newton's method and returns the best TSS on those rows.
func (s *summary) logisticTSS() float64 {
	const width = len(keywordLaws) + 1
	var rows []*mat.VecDense
	var labels []bool
	for i := 0; i < len(s.flared); i += 5 {
		row := []float64{1}
		for _, column := range s.columns {
			row = append(row, column[i])
		}
		rows, labels = append(rows, mat.NewVecDense(width, row)), append(labels, s.flared[i])
	}
	weights := mat.NewVecDense(width, nil)
	for range 10 {
		gradient, hessian := mat.NewVecDense(width, nil), mat.NewSymDense(width, nil)
		for i, row := range rows {
			p := 1 / (1 + math.Exp(-mat.Dot(weights, row)))
			gradient.AddScaledVec(gradient, count(labels[i])-p, row)
			hessian.SymRankOne(hessian, p*(1-p), row)
		}
		var step mat.VecDense
		if step.SolveVec(hessian, gradient) != nil {
			return math.NaN()
		}
		weights.AddVec(weights, &step)
	}
	scores := make([]float64, len(rows))
	for i, row := range rows {
		scores[i] = mat.Dot(weights, row)
	}
	stat.SortWeightedLabeled(scores, labels, nil)
	hits, falseAlarms, _ := stat.ROC(nil, scores, labels, nil)
	best := 0.0
	for i := range hits {
		best = max(best, hits[i]-falseAlarms[i])
	}
	return best
}

func TestStatisticsAreLikeTheRealSuns(t *testing.T) {
	want := summarise(realArchive(t), realFlares(t))
	for seed := range uint64(3) {
		sun := New(seed, fitted)
		got := summarise(sun.Archive, sun.List.Flares)
		near := func(what string, got, want, tolerance float64) {
			t.Helper()
			t.Logf("seed %d: %s: simulated %.3f, real %.3f", seed, what, got, want)
			if !(math.Abs(got-want) <= tolerance) {
				t.Errorf("seed %d: %s is %.3f, not within %.3f of the real %.3f", seed, what, got, tolerance, want)
			}
		}
		near("patches on the disk", got.onDisk, want.onDisk, 0.8)
		near("share with several numbers", got.shared, want.shared, 0.06)
		near("share of positive rows", got.positive, want.positive, 0.01)
		near("logistic TSS", got.tss, want.tss, 0.08) // over twelve seeds it is 0.02 to 0.07 above the real one
		near("share with R_VALUE 0", got.zeroR, want.zeroR, 0.07)
		near("flares from C1.0", got.flaresC, want.flaresC, 0.25*want.flaresC)
		near("flares from M1.0", got.flaresM, want.flaresM, 0.3*want.flaresM)
		near("share of flares with no region", got.lost, want.lost, 0.05)
		worst := 0.0
		for k, name := range solar.PaperKeywords {
			spread := stat.StdDev(want.columns[k], nil)
			near(string(name)+" median", median(got.columns[k]), median(want.columns[k]), 0.25*spread)
			near(string(name)+" spread", stat.StdDev(got.columns[k], nil), spread, 0.2*spread)
			for other := range k {
				gap := stat.Correlation(got.columns[k], got.columns[other], nil) - stat.Correlation(want.columns[k], want.columns[other], nil)
				worst = max(worst, math.Abs(gap))
			}
		}
		near("largest gap in correlation", worst, 0, 0.1)
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func realArchive(t *testing.T) *solar.Archive {
	return readArchive(t, realdata.Path(t, "data", "sharp-cycle24", "hourly.csv.gz"), fitted)
}

func realFlares(t *testing.T) solar.Flares {
	flares := readFlares(t, realdata.Path(t, "data", "flares", "goes_events.csv"))
	slices.SortFunc(flares, func(a, b solar.Flare) int { return a.Peak.Compare(b.Peak) })
	return flares.Within(fitted)
}

// eachRow reads a CSV file apart from the product's readers. A column that is absent reads as "".
func eachRow(t *testing.T, path string, visit func(cell func(column string) string)) {
	file := must(os.Open(path))
	defer file.Close()
	var in io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		in = must(gzip.NewReader(file))
	}
	rows, err := csv.NewReader(in).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		visit(func(column string) string {
			if i := slices.Index(rows[0], column); i >= 0 {
				return row[i]
			}
			return ""
		})
	}
}

// readArchive leaves out rows with a missing value or no flux.
func readArchive(t *testing.T, path string, period solar.Period) *solar.Archive {
	builder := solar.ArchiveBuilder{Features: solar.PaperKeywords}
	eachRow(t, path, func(cell func(string) string) {
		number := func(column string) float64 { return must(strconv.ParseFloat(cell(column), 64)) }
		record := solar.Record{
			HARP: solar.HARP(number("HARPNUM")),
			Time: solar.TAI(must(time.Parse(solar.TRecLayout, cell("T_REC"))).Unix()).UTC(),
		}
		if cell("QUALITY") != "" {
			builder.HasPositions, builder.HasQuality = true, true
			record.Position = solar.At(number("LAT_FWT"), number("LON_FWT"))
			record.Quality = solar.Quality(must(strconv.ParseUint(cell("QUALITY"), 0, 32)))
		}
		for region := range strings.FieldsFuncSeq(cell("NOAA_ARS"), func(r rune) bool { return r == ',' }) {
			record.Regions = append(record.Regions, solar.NOAA(must(strconv.Atoi(region))))
		}
		for _, feature := range solar.PaperKeywords {
			record.Values = append(record.Values, number(string(feature)))
		}
		if period.Contains(record.Time.Time()) && number("USFLUX") > 0 && !slices.ContainsFunc(record.Values, math.IsNaN) {
			builder.Add(&record)
		}
	})
	return must(builder.Archive())
}

func readFlares(t *testing.T, path string) (flares solar.Flares) {
	eachRow(t, path, func(cell func(string) string) {
		if cell("class") == "A0.0" { // an oddity of the real list
			return
		}
		at := func(column string) time.Time { return must(time.Parse(time.RFC3339, cell(column))) }
		flare := solar.Flare{Start: at("start"), Peak: at("peak"), End: at("end"), Scale: solar.ScaleAsReported}
		flare.Class = must(solar.ParseClass(cell("class")))
		if cell("noaa_ar") != "" {
			flare.Region = solar.NOAA(must(strconv.Atoi(cell("noaa_ar"))))
		}
		if cell("position") != "" {
			flare.Position = must(solar.ParsePosition(cell("position")))
		}
		flares = append(flares, flare)
	})
	return flares
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

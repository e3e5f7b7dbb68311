package magnetogram

import (
	"math"
	"os"
	"testing"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/fits"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

func harp377(t testing.TB) map[Segment][]byte {
	files := map[Segment][]byte{}
	for _, segment := range Segments {
		data, err := os.ReadFile(realdata.Path(t, "data", "sharp-fits", "hmi.sharp_cea_720s.377.20110215_020000_TAI."+string(segment)+".fits"))
		if err != nil {
			t.Fatal(err)
		}
		files[segment] = data
	}
	return files
}

func TestHARP377Pixels(t *testing.T) {
	files := harp377(t)
	// The sum of all pixels, and the one at row 200, column 300, as astropy reads them.
	for segment, want := range map[Segment][2]float64{
		Br: {328195.64, 702.60}, Bp: {-4190739.45, -199.26}, Bt: {5112060.97, -105.71},
		Bitmap: {4260146, 34}, ConfDisambig: {17610240, 90},
	} {
		image, err := fits.Parse(files[segment])
		if err != nil || image.Width != 744 || image.Height != 377 {
			t.Fatalf("%s: %v", segment, err)
		}
		var sum, pixel float64
		row := make([]float64, image.Width)
		for y := range image.Height {
			if err := image.ReadRow(y, row); err != nil {
				t.Fatal(err)
			}
			for _, value := range row {
				sum += value
			}
			if y == 200 {
				pixel = row[300]
			}
		}
		if !(math.Abs(sum-want[0]) < 1e-3 && math.Abs(pixel-want[1]) < 1e-9) {
			t.Errorf("%s: sum %.2f and pixel %.2f, want %.2f", segment, sum, pixel, want)
		}
	}
}

func TestHARP377Features(t *testing.T) {
	got, err := Features(t.Context(), harp377(t), Geometry{})
	if err != nil {
		t.Fatal(err)
	}
	want := map[solar.Feature]float64{
		// JSOC's values, from the files' headers.
		"CMASK": 45703, "USFLUX": 2.714760e22, "TOTUSJZ": 6.287423e13, "TOTUSJH": 3330.155, "ABSNJZH": 823.317,
		"SAVNCPP": 2.009455e13, "MEANPOT": 14562.75, "TOTPOT": 8.838948e23, "SHRGT45": 58.823, "MEANSHR": 52.548,
		"MEANGAM": 59.699, "MEANGBT": 93.508, "MEANGBZ": 100.523, "MEANGBH": 67.188, "MEANJZD": 0.26992074,
		"MEANALP": 0.03976294, "MEANJZH": 0.01801569,
		// The inferred formulas, evaluated apart from this code. hack/peers/magnetogram.py prints them.
		"TOTBSQ": 3.988719e10, "EPSZ": -0.0382114, "TOTFZ": -805.377, "TOTABSTWIST": 4667.98,
		"AVGABSTWIST": 0.2283526, "AVGTWIST": 0.01838729, "AVG90PABSTWIST": 0.8447001, "VTWIST": 0.1304653,
	}
	expect(t, got, want, 1e-4)
	if len(got) != len(want) {
		t.Errorf("%d features, want %d", len(got), len(want))
	}
}

// expect compares the wanted features with a relative tolerance. NaN equals NaN.
func expect(t *testing.T, got, want map[solar.Feature]float64, tolerance float64) {
	t.Helper()
	for name, value := range want {
		computed, found := got[name]
		if !found || math.IsNaN(computed) != math.IsNaN(value) || math.Abs(computed-value) > tolerance*math.Abs(value) {
			t.Errorf("%s = %.9g, want %.9g", name, computed, value)
		}
	}
}

// BenchmarkFeatures is the counterpart of hack/peers/magnetogram.py.
func BenchmarkFeatures(b *testing.B) {
	files := harp377(b)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Features(b.Context(), files, Geometry{}); err != nil {
			b.Fatal(err)
		}
	}
}

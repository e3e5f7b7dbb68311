package convert_test

import (
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
)

// Clients copy this formula, so it is part of the API.
func TestThePublishedFormulaGivesTheGrid(t *testing.T) {
	crd, err := os.ReadFile("../../../config/crd/bases/flare-operator.io_flareforecasts.yaml")
	if err != nil || !strings.Contains(string(crd), "fast × fade(3) + slow × fade(30)") {
		t.Fatalf("the CRD describes another formula: %v", err)
	}
	issued := forecast.Forecast{IssuedAt: time.Unix(0, 0), Outlook: &forecast.Outlook{Curve: outlook.Curve{Fast: 2, Slow: 0.7, Steady: 0.3, CPerM: 7, MPerX: 13, Clustering: 0.8}}}
	status := convert.Forecast(ledger.Entry{Forecast: issued}).Outlook
	c := status.Curve
	for i, flux := range []float64{1e-6, 1e-5, 5e-5, 1e-4} {
		row := status.Grid[i]
		for window, got := range map[[2]float64]float64{{0, 1}: row.Next1h, {0, 6}: row.Next6h, {0, 24}: row.Day1, {24, 48}: row.Day2, {48, 72}: row.Day3} {
			a, b, d, ratio := window[0], window[1], math.Log10(flux/1e-5), c.MPerX
			fade := func(hours float64) float64 { return hours / 24 * (math.Exp(-a/hours) - math.Exp(-b/hours)) }
			if d < 0 {
				ratio = c.CPerM
			}
			n := (c.Fast*fade(3) + c.Slow*fade(30) + c.Steady*(b-a)/24) * math.Pow(ratio, -d)
			if want := 1 - math.Pow(1+c.Clustering*n, -1/c.Clustering); math.Abs(got/want-1) > 0.005 {
				t.Errorf("%s in %v: the grid has %g, and the formula gives %g", row.Class, window, got, want)
			}
		}
	}
}

package feature

import (
	"context"
	"math"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// The features of a region's sunspots, by their place among SpotFeatures.
const (
	SpotArea = iota
	SpotGrowth
	SpotEast
	SpotCount
	SpotExtent
	SpotUnipolar
	SpotGamma
	SpotDelta
	SpotLayout
	SpotPenumbra
	SpotAsymmetry
	SpotCrowding
	SpotLimb
)

// SpotFeatures names them.
var SpotFeatures = [...]solar.Feature{
	"SPOT_AREA", "SPOT_GROWTH", "SPOT_EAST", "SPOT_COUNT", "SPOT_EXTENT", "SPOT_UNIPOLAR", "SPOT_GAMMA", "SPOT_DELTA",
	"SPOT_LAYOUT", "SPOT_PENUMBRA", "SPOT_ASYMMETRY", "SPOT_CROWDING", "SPOT_LIMB",
}

// Sunspots provides what NOAA's report says of a region. One that is not in the report has no spots.
type Sunspots struct{}

// Features gives SpotFeatures.
func (Sunspots) Features() []solar.Feature { return SpotFeatures[:] }

// Memory reaches back to the groups that are Returning.
func (Sunspots) Memory() time.Duration { return longestAway }

// Fill sets nothing if there is no report.
func (Sunspots) Fill(_ context.Context, row Row, region *Region) error {
	if region.Report != nil {
		for i, value := range region.Spots() {
			row.Set(i, value)
		}
	}
	return nil
}

// Spots measures a region's groups as one: sizes are summed, and classes are the largest group's. What the report
// leaves out is NaN.
func (r *Region) Spots() (values [len(SpotFeatures)]float64) {
	var area, count, extent float64
	for _, group := range r.Groups {
		if group.Spots == nil {
			area = math.NaN()
			continue
		}
		area, count, extent = area+float64(group.Spots.Area), count+float64(group.Spots.Count), extent+float64(group.Spots.Extent)
	}
	// Reports round areas to tens, so the smallest spots have an area of zero.
	values[SpotArea] = math.Log1p(area / 10)
	values[SpotGrowth] = math.Log((area + 30) / float64(r.AreaBefore+30))
	if len(r.Groups) == 0 {
		return values
	}
	// Near a limb a group is foreshortened, and in the east partly hidden.
	lon := float64(r.Groups[0].Position.Lon)
	values[SpotEast], values[SpotLimb] = max(0, min(-lon, 90)-55)/20, max(0, min(lon, 90)-55)/20
	largest := r.LargestGroup()
	if largest == nil || largest.Count == 0 || largest.Magnetic == "" || len(largest.McIntosh) != 3 {
		for i := SpotCount; i < len(values); i++ {
			values[i] = math.NaN()
		}
		return values
	}
	values[SpotCount], values[SpotExtent] = math.Log1p(count), math.Log1p(extent)
	magnetic, class := string(largest.Magnetic), largest.McIntosh
	values[SpotUnipolar] = Indicator(largest.Magnetic == solar.Alpha)
	values[SpotGamma], values[SpotDelta] = Indicator(strings.Contains(magnetic, "Gamma")), Indicator(strings.Contains(magnetic, "Delta"))
	values[SpotLayout] = Indicator(strings.IndexByte("DEF", class[0]) >= 0)
	values[SpotPenumbra] = Indicator(class[1] == 'h' || class[1] == 'k')
	values[SpotAsymmetry] = Indicator(class[1] == 'a' || class[1] == 'k')
	values[SpotCrowding] = float64(strings.IndexByte("ic", class[2]) + 1)
	return values
}

// Indicator is 1 for yes and 0 for no.
func Indicator(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

// A group takes between these times from near the west limb to the east one.
const shortestAway, longestAway = 13 * day, 18 * day

// Returning is the area of the groups that set in the west about two weeks ago, and are due in the east.
func (s *Sun) Returning(at time.Time) (area float64) {
	for _, report := range s.Reports.Within(solar.Period{Start: at.Add(-longestAway), End: at.Add(-shortestAway)}) {
		for _, group := range report.Groups {
			if lon := group.Position.Lon; lon > 55 && lon <= 68 && group.Spots != nil {
				area += float64(group.Spots.Area)
			}
		}
	}
	return area
}

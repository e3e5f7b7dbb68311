package report

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/study"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func (s subject) distributions() figure {
	fig := figure{}
	if pairs := s.Study.Pairs; pairs != nil {
		fig.Panels, fig.Tables = []panel{s.pairs(*pairs, s.Study.Distributions)}, []table{pairsTable(*pairs)}
		fig.Caption = "First the top features in pairs, for a random sample of each class; the classes are not in their true proportion. "
	}
	fig.Caption += "The histograms show each feature alone, best first, with counts on a log scale. The further apart the two classes " +
		"lie, the more a feature tells. An axis whose marks grow tenfold or more is logarithmic, but linear near zero. " +
		"Units are those usual for a feature of that name." + cutNote(len(s.Study.Distributions))
	numbers := table{Caption: "Histograms: the bins that hold rows", Head: []string{"Feature", "From", "To", "Quiet", "Flaring"}}
	for _, d := range drawn(s.Study.Distributions) {
		for i := range d.Quiet {
			if d.Quiet[i]+d.Flaring[i] > 0 {
				numbers.add(withUnit(d.Feature), quantity(d.Edges[i]), quantity(d.Edges[i+1]), plain(d.Quiet[i]), plain(d.Flaring[i]))
			}
		}
		fig.Panels = append(fig.Panels, s.histogram(d))
	}
	fig.Tables = filled(append(fig.Tables, numbers)...)
	return fig
}

func withUnit(feature solar.Feature) string { return featureName(feature) + unitOf(feature) }

func (s subject) histogram(d study.Distribution) panel {
	// An empty bin lies on the floor, below a count of one.
	const floor = -0.4
	x := s.featureAxis(d.Feature, d.Knee, d.Edges[0], d.Edges[len(d.Edges)-1], narrow-70)
	y := axis{label: "Rows", low: floor, high: math.Log10(float64(max(slices.Max(d.Quiet), slices.Max(d.Flaring), 10))) + 0.1}
	for n := 1; math.Log10(float64(n)) <= y.high; n *= 10 {
		y.ticks = append(y.ticks, plot.Tick{Value: math.Log10(float64(n)), Label: count(n)})
	}
	quiet, flaring := tint(sky, 0.7), line(vermilion, 1.5)
	return s.panel(s.labels[d.Feature], narrow, 150, func(c draw.Canvas) {
		c = drawLegend(c, swatchKey("Quiet", quiet), lineKey("Flaring", flaring))
		f := drawAxes(c, x, y)
		steps := func(counts []int) []vg.Point {
			var points []vg.Point
			before := floor
			for i, n := range append(slices.Clone(counts), 0) {
				if edge, height := d.Knee.Compress(d.Edges[i]), max(math.Log10(float64(n)), floor); height != before {
					points, before = append(points, f.at(edge, before), f.at(edge, height)), height
				}
			}
			return points
		}
		f.FillPolygon(quiet, steps(d.Quiet))
		f.StrokeLines(flaring, steps(d.Flaring))
	})
}

func pairsTable(pairs study.Pairs) table {
	t := table{Caption: "Sampled rows", Head: append([]string{"Class"}, each(pairs.Features, withUnit)...)}
	for _, point := range pairs.Flaring {
		t.add(append([]string{"Flaring"}, each(point, quantity)...)...)
	}
	for _, point := range pairs.Quiet {
		t.add(append([]string{"Quiet"}, each(point, quantity)...)...)
	}
	return t
}

// pairs draws the lower triangle of a scatter matrix. The distributions start with the paired features.
func (s subject) pairs(pairs study.Pairs, distributions []study.Distribution) panel {
	side := len(pairs.Features) - 1
	width := wide
	if side == 1 {
		width = narrow
	}
	size := (width - 2*margin) / vg.Length(side)
	knees, axes := make([]model.Knee, side+1), make([]axis, side+1)
	for i, feature := range pairs.Features {
		values := each(slices.Concat(pairs.Quiet, pairs.Flaring), func(point []float64) float64 { return point[i] })
		knees[i] = cmp.Or(distributions[i].Knee, kneeOf(values))
		axes[i] = s.featureAxis(feature, knees[i], slices.Min(values), slices.Max(values), size-55)
	}
	return s.panel("The top features in pairs", width, legendBand+size*vg.Length(side), func(c draw.Canvas) {
		c = drawLegend(c,
			key{"Quiet", func(c draw.Canvas, at vg.Point) { scatter(c, blue, 3, squares, []vg.Point{at}) }},
			key{"Flaring", func(c draw.Canvas, at vg.Point) { scatter(c, vermilion, 1, crosses, []vg.Point{at}) }})
		tiles := draw.Tiles{Rows: side, Cols: side, PadX: 2 * margin, PadY: 2 * margin}
		for row := 1; row <= side; row++ {
			for col := range row {
				f := drawAxes(tiles.At(c, col, row-1), axes[col], axes[row])
				place := func(point []float64) vg.Point {
					return f.at(knees[col].Compress(point[col]), knees[row].Compress(point[row]))
				}
				scatter(f.Canvas, blue, 2, squares, each(pairs.Quiet, place))
				scatter(f.Canvas, vermilion, 0.6, crosses, each(pairs.Flaring, place))
			}
		}
	})
}

// A marker is strokes from -offset to +offset.
var (
	squares = []vg.Point{{X: 1}}
	crosses = []vg.Point{{X: 2}, {Y: 2}}
)

// scatter draws all its markers as one path, on whole points and each place once, which keeps the page small.
func scatter(c draw.Canvas, colour color.Color, width vg.Length, marker, points []vg.Point) {
	var path vg.Path
	taken := map[vg.Point]bool{}
	for _, point := range points {
		point = vg.Point{X: vg.Length(math.Round(point.X.Points())), Y: vg.Length(math.Round(point.Y.Points()))}
		if taken[point] {
			continue
		}
		taken[point] = true
		for _, offset := range marker {
			path.Move(point.Sub(offset))
			path.Line(point.Add(offset))
		}
	}
	paintShape(c, path, nil, line(colour, width))
}

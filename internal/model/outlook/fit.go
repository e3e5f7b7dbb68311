package outlook

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// table is what a RateModel learns from.
type table struct {
	width  int
	inputs []float64
	labels []labels
}

func (t *table) add(inputs []float64, outcome labels) {
	if outcome.known != 0 {
		t.width, t.inputs, t.labels = len(inputs), append(t.inputs, inputs...), append(t.labels, outcome)
	}
}

func (t *table) row(i int) []float64 { return t.inputs[i*t.width : (i+1)*t.width] }

// usualTerms are where a fit starts, and where it stays if the examples say nothing of a term: about ten C flares
// to an M, and ten M to an X.
var usualTerms = [terms]float64{level: -3, fastShare: -1, slowShare: -1, lowSlope: 0.8, highSlope: 0.9, clustering: -0.5}

// ridges says how strongly each term's weights are drawn to zero, as if by so many examples. Few flares tell how the
// classes' proportions vary, and clustering is all but constant.
var ridges = [terms]float64{level: 100, fastShare: 10, slowShare: 10, lowSlope: 3000, highSlope: 30_000, clustering: 1e6}

// fitter finds the weights with the least log loss, summed over the cells, by Fisher's scoring.
type fitter struct {
	*table
	questions []Question
	// emphasis is larger for short windows, whose few flares would otherwise count for little.
	emphasis []float64
	// model applies to standardised inputs. Its weights are views of flat.
	model RateModel
	flat  []float64
}

// fit overwrites the table's inputs.
func fit(ctx context.Context, data *table, cells []Cell) (*RateModel, error) {
	f := &fitter{table: data, flat: make([]float64, terms*(data.width+1))}
	for _, cell := range cells {
		f.questions = append(f.questions, cell.Question())
		f.emphasis = append(f.emphasis, math.Pow(float64(day)/float64(cell.To-cell.From), 0.4))
	}
	for t, weights := range slices.Collect(slices.Chunk(f.flat, data.width+1)) {
		f.model.Weights[t], weights[0] = weights, usualTerms[t]
	}
	means, deviations := data.standardise()
	// Most of the way is found on a sample. Its stride is prime, so that it follows no pattern of the hours.
	const sampleStride, fewExamples = 7, 3000
	if len(data.labels) > fewExamples {
		f.descend(ctx, sampleStride)
	}
	f.descend(ctx, 1)
	for _, weights := range f.model.Weights {
		floats.Div(weights[1:], deviations)
		weights[0] -= floats.Dot(weights[1:], means)
	}
	return &f.model, ctx.Err()
}

// standardise gives each input a mean of 0 and a deviation of 1. A constant one becomes 0, and gets no weight.
func (t *table) standardise() (means, deviations []float64) {
	column := make([]float64, len(t.labels))
	for j := range t.width {
		for i := range column {
			column[i] = t.row(i)[j]
		}
		mean, deviation := stat.PopMeanStdDev(column, nil)
		if !(deviation > 1e-9) {
			deviation = math.Inf(1)
		}
		for i, value := range column {
			t.row(i)[j] = (value - mean) / deviation
		}
		means, deviations = append(means, mean), append(deviations, deviation)
	}
	return means, deviations
}

// descend takes steps until one gains next to nothing, and halves any that loses.
func (f *fitter) descend(ctx context.Context, stride int) {
	const mostSteps, longestStep, negligible = 60, 1.5, 2e-4
	best, least := slices.Clone(f.flat), math.Inf(1)
	var step mat.VecDense
	for n := 0; n < mostSteps && ctx.Err() == nil; n++ {
		loss, gradient, information := f.measure(stride)
		if !(loss < least) {
			step.ScaleVec(0.5, &step)
		} else {
			least = loss
			copy(best, f.flat)
			var factors mat.Cholesky
			if !factors.Factorize(information) || factors.SolveVecTo(&step, gradient) != nil {
				return
			}
			if longest := mat.Norm(&step, math.Inf(1)); longest > longestStep {
				step.ScaleVec(longestStep/longest, &step)
			}
			if mat.Dot(&step, gradient) < negligible*loss {
				floats.Sub(f.flat, step.RawVector().Data)
				return
			}
		}
		floats.SubTo(f.flat, best, step.RawVector().Data)
	}
	copy(f.flat, best)
}

// measure gives the penalised loss, its gradient and its expected second derivatives, from every stride-th example.
func (f *fitter) measure(stride int) (float64, *mat.VecDense, *mat.SymDense) {
	// The second derivatives only steer the steps, so a part of the examples will do for them.
	const steering = 2000
	size, sparse := f.width+1, max(1, len(f.labels)/stride/steering)|1
	gradient, information := make([]float64, len(f.flat)), mat.NewSymDense(len(f.flat), nil)
	row, raw := make([]float64, size), information.RawSymmetric()
	row[0] = 1
	var loss float64
	for i := 0; i < len(f.labels); i += stride {
		var slopes [terms]float64
		var curvature *[terms][terms]float64
		if i/stride%sparse == 0 {
			curvature = new([terms][terms]float64)
		}
		copy(row[1:], f.row(i))
		loss += float64(stride) * f.exampleLoss(f.model.terms(row[1:]), f.labels[i], &slopes, curvature)
		for t, slope := range slopes {
			floats.AddScaled(gradient[t*size:][:size], float64(stride)*slope, row)
			for u := t; u < terms && curvature != nil; u++ {
				for j, x := range row {
					floats.AddScaled(raw.Data[(t*size+j)*raw.Stride+u*size:][:size], float64(stride*sparse)*curvature[t][u]*x, row)
				}
			}
		}
	}
	const interceptRidge = 3
	for k, weight := range f.flat {
		ridge := ridges[k/size]
		if k%size == 0 {
			weight, ridge = weight-usualTerms[k/size], interceptRidge
		}
		loss, gradient[k] = loss+ridge*weight*weight/2, gradient[k]+ridge*weight
		raw.Data[k*raw.Stride+k] += ridge
	}
	return loss, mat.NewVecDense(len(gradient), gradient), information
}

// exampleLoss also adds the derivatives by each term to slopes, and to the upper half of curvature unless that is nil.
func (f *fitter) exampleLoss(values [terms]float64, outcome labels, slopes *[terms]float64, curvature *[terms][terms]float64) (loss float64) {
	c := curveOf(values)
	low, high := math.Exp(values[lowSlope]), math.Exp(values[highSlope])
	decades, frequency := 0.0, 1.0
	for i, q := range f.questions {
		flared, known := outcome.of(i)
		if !known {
			continue
		}
		byLow, byHigh := -min(q.decades, 0)*low, -max(q.decades, 0)*high
		if q.decades != decades {
			decades, frequency = q.decades, math.Exp(byLow+byHigh)
		}
		fast, slow := c.Fast*q.fast, c.Slow*q.slow
		count := fast + slow + c.Steady*q.steady
		expected := count * frequency
		// The chance of no flare is exp(-hazard), and byCount is the hazard's derivative by the count's logarithm.
		hazard, byCount := math.Log1p(c.Clustering*expected)/c.Clustering, expected/(1+c.Clustering*expected)
		by := [terms]float64{byCount, byCount * fast / count, byCount * slow / count, byCount * byLow, byCount * byHigh, byCount - hazard}
		emphasis := f.emphasis[i]
		slope := emphasis
		var odds float64
		if flared || curvature != nil {
			odds = max(math.Expm1(min(hazard, 100)), leastProbability)
		}
		if flared {
			loss, slope = loss+emphasis*math.Log1p(1/odds), -emphasis/odds
		} else {
			loss += emphasis * hazard
		}
		for t, derivative := range by {
			slopes[t] += slope * derivative
			for u := t; u < terms && curvature != nil; u++ {
				curvature[t][u] += emphasis * derivative * by[u] / odds
			}
		}
	}
	return loss
}

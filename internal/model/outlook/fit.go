package outlook

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/flare-operator/flare-operator/internal/feature"
)

// usualTerms are where a fit starts, and where it stays if the examples say nothing of a term: about ten C flares
// to an M, and ten M to an X.
var usualTerms = [terms]float64{level: -3, fastShare: -1, slowShare: 0, lowSlope: 0.8, highSlope: 0.9, clustering: -0.5}

// ridges says how strongly each term's weights are drawn to zero, as if by so many examples. Too few flares tell
// how the share of X flares or the clustering varies, so those are all but constant.
var ridges = [terms]float64{level: 30, fastShare: 300, slowShare: 300, lowSlope: 300, highSlope: 300_000, clustering: 10_000}

// fitter finds the weights with the least log loss, summed over the cells, by Newton's method.
type fitter struct {
	questions []Question
	emphasis  []float64
	// model applies to standardised inputs. Its weights are views of flat.
	model RateModel
	flat  []float64
	// by is room for eachCell.
	by [terms]float64
}

func fit(ctx context.Context, data *table, cells []Cell, emphasis []float64) (*RateModel, error) {
	f := &fitter{emphasis: emphasis, flat: make([]float64, terms*(data.width+1))}
	for _, cell := range cells {
		f.questions = append(f.questions, cell.Question())
	}
	for t, weights := range slices.Collect(slices.Chunk(f.flat, data.width+1)) {
		f.model.Weights[t], weights[0] = weights, usualTerms[t]
	}
	// Most of the way is found on a small sample, which also steers the last steps.
	const mostOfAKind, sampleOfAKind = 2500, 200
	data = data.thinned(cells, mostOfAKind)
	means, deviations := data.standardise()
	sample := data.thinned(cells, sampleOfAKind)
	// Far from the optimum the second derivatives change fast, so there each step takes them afresh.
	const firstSteps, mostSteps = 6, 40
	for range firstSteps {
		f.descend(ctx, sample, sample, 1)
	}
	f.descend(ctx, data, sample, mostSteps)
	for _, weights := range f.model.Weights {
		floats.Div(weights[1:], deviations)
		weights[0] -= floats.Dot(weights[1:], means)
	}
	return &f.model, ctx.Err()
}

// descend takes up to so many steps, until one would gain next to nothing. The second derivatives start as the steering table's
// expected ones, and each step corrects them by the BFGS rule. A step that loses is taken back.
func (f *fitter) descend(ctx context.Context, data, steering *table, steps int) {
	const negligible, mostLosses = 3e-4, 8
	curvature, longestStep := f.information(steering), 1.5
	loss, gradient := f.measure(data)
	var step, change, expected mat.VecDense
	var factors mat.Cholesky
	for losses := 0; steps > 0 && losses < mostLosses && ctx.Err() == nil; {
		if !factors.Factorize(curvature) || factors.SolveVecTo(&step, gradient) != nil || mat.Dot(&step, gradient) < negligible*loss {
			return
		}
		step.ScaleVec(-min(1, longestStep/mat.Norm(&step, math.Inf(1))), &step)
		floats.Add(f.flat, step.RawVector().Data)
		nextLoss, next := f.measure(data)
		change.SubVec(next, gradient)
		if expected.MulVec(curvature, &step); mat.Dot(&change, &step) > 0 {
			curvature.SymRankOne(curvature, 1/mat.Dot(&change, &step), &change)
			curvature.SymRankOne(curvature, -1/mat.Dot(&expected, &step), &expected)
		}
		if nextLoss < loss {
			loss, gradient, longestStep = nextLoss, next, min(2*longestStep, 1.5)
			steps, losses = steps-1, 0
		} else {
			floats.Sub(f.flat, step.RawVector().Data)
			longestStep, losses = mat.Norm(&step, math.Inf(1))/2, losses+1
		}
	}
}

// prior gives the value to which weight k is drawn, and how strongly.
func (f *fitter) prior(k int) (centre, ridge float64) {
	const interceptRidge = 3
	size := len(f.flat) / terms
	if k%size == 0 {
		return usualTerms[k/size], interceptRidge
	}
	return 0, ridges[k/size]
}

// measure gives the penalised loss and its gradient.
func (f *fitter) measure(data *table) (loss float64, _ *mat.VecDense) {
	size, gradient := data.width+1, make([]float64, len(f.flat))
	for i, weight := range data.weights {
		var slopes [terms]float64
		row := data.row(i)
		values := f.model.terms(row)
		f.eachCell(values, data.labels[i], func(emphasis, hazard float64, by *[terms]float64, flared bool) {
			cost, slope := hazard, 1.0
			if flared {
				probability := max(1-math.Exp(-hazard), leastProbability)
				cost, slope = -math.Log(probability), 1-1/probability
			}
			loss += weight * emphasis * cost
			for t := range slopes {
				slopes[t] += emphasis * slope * by[t]
			}
		})
		for t, slope := range slopes {
			if values[t] == termRange[t][0] || values[t] == termRange[t][1] {
				continue // the term is cut off, so small changes do nothing
			}
			gradient[t*size] += weight * slope
			floats.AddScaled(gradient[t*size+1:][:len(row)], weight*slope, row)
		}
	}
	for k, weight := range f.flat {
		centre, ridge := f.prior(k)
		loss, gradient[k] = loss+ridge*(weight-centre)*(weight-centre)/2, gradient[k]+ridge*(weight-centre)
	}
	return loss, mat.NewVecDense(len(gradient), gradient)
}

// information gives the expected second derivatives of the penalised loss.
func (f *fitter) information(data *table) *mat.SymDense {
	// Each example adds the product of a matrix over the terms and one over the inputs, so the sum is one product of two tables.
	size := data.width + 1
	byTerms, byInputs := mat.NewDense(len(data.labels), terms*terms, nil), mat.NewDense(len(data.labels), size*size, nil)
	for i, weight := range data.weights {
		curvature := byTerms.RawRowView(i)
		f.eachCell(f.model.terms(data.row(i)), data.labels[i], func(emphasis, hazard float64, by *[terms]float64, _ bool) {
			scale := weight * emphasis / max(math.Exp(min(hazard, 100))-1, leastProbability)
			for t := range terms {
				for u := t; u < terms; u++ {
					curvature[t*terms+u] += scale * by[t] * by[u]
				}
			}
		})
		row := append([]float64{1}, data.row(i)...)
		for j, input := range row {
			floats.ScaleTo(byInputs.RawRowView(i)[j*size:][:size], input, row)
		}
	}
	var sums mat.Dense
	sums.Mul(byTerms.T(), byInputs)
	information := mat.NewSymDense(len(f.flat), nil)
	for k := range f.flat {
		for l := k; l < len(f.flat); l++ {
			_, ridge := f.prior(k)
			information.SetSym(k, l, sums.At(k/size*terms+l/size, k%size*size+l%size)+ridge*feature.Indicator(k == l))
		}
	}
	return information
}

// eachCell visits the cells whose outcome is known. The chance of no flare is exp(-hazard), and by has the hazard's
// derivative by each term.
func (f *fitter) eachCell(values [terms]float64, outcome labels, visit func(emphasis, hazard float64, by *[terms]float64, flared bool)) {
	steady, spread := math.Exp(values[level]), math.Exp(values[clustering])
	fastRate, slowRate := math.Exp(values[level]+values[fastShare]), math.Exp(values[level]+values[slowShare])
	low, high := math.Exp(values[lowSlope]), math.Exp(values[highSlope])
	decades, frequency := 0.0, 1.0
	for i := range f.questions {
		flared, known := outcome.of(i)
		if !known {
			continue
		}
		q := &f.questions[i]
		byLow, byHigh := -min(q.decades, 0)*low, -max(q.decades, 0)*high
		if q.decades != decades {
			decades, frequency = q.decades, math.Exp(byLow+byHigh)
		}
		fast, slow := fastRate*q.fast*frequency, slowRate*q.slow*frequency
		count := fast + slow + steady*(q.steady-q.slow)*frequency
		hazard, damping := math.Log(1+spread*count)/spread, 1/(1+spread*count)
		byCount := count * damping
		f.by = [terms]float64{byCount, fast * damping, slow * damping, byCount * byLow, byCount * byHigh, byCount - hazard}
		visit(f.emphasis[i], hazard, &f.by, flared)
	}
}

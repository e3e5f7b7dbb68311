package model

import (
	"math"

	"github.com/flare-operator/flare-operator/internal/model/skill"
)

// calibration is Platt's: the log odds are a straight line in the score.
type calibration struct {
	Slope     float64 `json:"slope"`
	Intercept float64 `json:"intercept"`
	// Voters is set when the score is a share of that many votes, less one half. The line is then in the
	// votes' own log odds, with half a vote added to each side.
	Voters int `json:"voters,omitempty"`
}

// leastProbability keeps a forecast from ever claiming certainty.
const leastProbability = 1e-9

func (c calibration) probability(score float64) float64 {
	return min(max(sigmoid(c.Slope*c.input(score)+c.Intercept), leastProbability), 1-leastProbability)
}

func (c calibration) input(score float64) float64 {
	if c.Voters == 0 {
		return min(max(score, -maxMagnitude), maxMagnitude)
	}
	votes := min(max(score+0.5, 0), 1) * float64(c.Voters)
	return math.Log((votes + 0.5) / (float64(c.Voters) - votes + 0.5))
}

// score returns the score that gives the log odds. The slope must not be zero.
func (c calibration) score(logOdds float64) float64 {
	input := (logOdds - c.Intercept) / c.Slope
	if c.Voters == 0 {
		return input
	}
	votes := sigmoid(input)*float64(c.Voters+1) - 0.5
	return votes/float64(c.Voters) - 0.5
}

func sigmoid(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// classWeights says how many rows each sampled row of a class stands for.
type classWeights struct{ quiet, flaring float64 }

// point stands for the rows whose inputs fall in one narrow bin.
type point struct{ input, quiet, flaring float64 }

// calibrationBins is fine enough to leave the fit unchanged, and makes its cost independent of the rows.
const calibrationBins = 4096

// calibrate fits the line to held-out scores, and also returns its mean log loss on them. Scores
// that say nothing, or point the wrong way, give the event rate.
func calibrate(scores []float64, flared []bool, weights classWeights, voters int) (calibration, float64) {
	fitted := calibration{Voters: voters}
	inputs := make([]float64, len(scores))
	for i, score := range scores {
		inputs[i] = fitted.input(score)
	}
	standard := scale{}.fit(inputs)
	points, total := binPoints(inputs, flared, weights, standard)

	// Platt's soft targets keep the slope finite when the classes do not overlap.
	strayFlaring, strayQuiet := 1/(total.flaring+2), 1/(total.quiet+2)
	for i, p := range points {
		moved := p.flaring*strayFlaring - p.quiet*strayQuiet
		points[i].flaring, points[i].quiet = p.flaring-moved, p.quiet+moved
	}
	flat := line{intercept: math.Log(total.flaring / total.quiet)}
	best := flat.fit(points)
	if best.slope > 0 {
		fitted.Slope = best.slope / standard.Deviation
	} else {
		best = flat
	}
	fitted.Intercept = best.intercept - fitted.Slope*standard.Mean
	return fitted, best.loss(points) / (total.flaring + total.quiet)
}

// binPoints pools the standardised inputs. Bins widen away from the mean, so outliers cost no resolution.
func binPoints(inputs []float64, flared []bool, weights classWeights, standard scale) (points []point, total point) {
	bins := make([]point, calibrationBins)
	for i, input := range inputs {
		z := standard.apply(input)
		bin := &bins[int((z/(2+math.Abs(z))+1)/2*calibrationBins)]
		if flared[i] {
			bin.flaring += weights.flaring
			bin.input += weights.flaring * z
		} else {
			bin.quiet += weights.quiet
			bin.input += weights.quiet * z
		}
	}
	for _, bin := range bins {
		if weight := bin.quiet + bin.flaring; weight > 0 {
			bin.input /= weight
			points = append(points, bin)
			total.quiet += bin.quiet
			total.flaring += bin.flaring
		}
	}
	return points, total
}

type line struct{ slope, intercept float64 }

func (l line) loss(points []point) (loss float64) {
	for _, p := range points {
		probability := sigmoid(l.slope*p.input + l.intercept)
		loss += p.flaring*skill.LogLoss(probability, true) + p.quiet*skill.LogLoss(probability, false)
	}
	return loss
}

// fit takes Newton steps from l, halving any that fails to lower the loss.
func (l line) fit(points []point) line {
	loss := l.loss(points)
	step, length := l.newtonStep(points), 1.0
	for range 200 {
		if length*(math.Abs(step.slope)+math.Abs(step.intercept)) < 1e-7 {
			break
		}
		next := line{l.slope + length*step.slope, l.intercept + length*step.intercept}
		if nextLoss := next.loss(points); nextLoss < loss {
			l, loss = next, nextLoss
			step, length = l.newtonStep(points), 1
		} else {
			length /= 2
		}
	}
	return l
}

func (l line) newtonStep(points []point) line {
	var residual, residualX, curve, curveX, curveXX float64
	for _, p := range points {
		probability := sigmoid(l.slope*p.input + l.intercept)
		weight := p.flaring + p.quiet
		r, c := p.flaring-weight*probability, weight*probability*(1-probability)
		residual, residualX = residual+r, residualX+r*p.input
		curve, curveX, curveXX = curve+c, curveX+c*p.input, curveXX+c*p.input*p.input
	}
	determinant := curve*curveXX - curveX*curveX
	if determinant <= 0 {
		return line{}
	}
	return line{(curve*residualX - curveX*residual) / determinant, (curveXX*residual - curveX*residualX) / determinant}
}

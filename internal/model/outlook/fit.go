package outlook

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/logistic"
	"github.com/flare-operator/flare-operator/internal/model/skill"
)

const folds = 5

// BlockDays is about one passage of a region across the disk. Forecasts within one block are not independent.
const BlockDays = 14

// Block numbers the block that a time lies in, as the group for resampling whole-disk forecasts.
func Block(at time.Time) int { return int(at.Unix() / (BlockDays * 24 * 60 * 60)) }

// Example is one moment, and whether a target flare followed anywhere on the Sun.
type Example struct {
	At time.Time
	Inputs
	Flared bool
}

// Fit finds the likeliest stage with no negative weight.
func Fit(ctx context.Context, examples []Example) (*Stage, error) {
	flared, flaring := make([]bool, len(examples)), 0.0
	for i, example := range examples {
		if flared[i] = example.Flared; flared[i] {
			flaring++
		}
	}
	quiet := float64(len(examples)) - flaring
	stage := &Stage{Rate: flaring / max(flaring+quiet, 1), Intercept: math.Log((flaring + 0.5) / (quiet + 0.5))}
	for used := []int{0, 1}; len(used) > 0 && flaring > 0 && quiet > 0; {
		x := learn.Matrix{Cols: len(used)}
		for _, example := range examples {
			terms := example.terms()
			for _, term := range used {
				x.Values = append(x.Values, terms[term])
			}
		}
		classifier, err := logistic.Learner{}.Fit(ctx, learn.Problem{X: x, Y: flared}, learn.Params{C: 1})
		if err != nil {
			return nil, err
		}
		fitted := classifier.(logistic.Model)
		if least := slices.Min(fitted.Weights); least < 0 {
			worst := slices.Index(fitted.Weights, least)
			used = slices.Delete(used, worst, worst+1)
			continue
		}
		for i, term := range used {
			stage.Weights[term] = fitted.Weights[i]
		}
		stage.Intercept = fitted.Intercept
		break
	}
	return stage, nil
}

// Test forecasts the examples. Its outcomes are grouped in blocks of days.
func (s *Stage) Test(examples []Example) []skill.Trial {
	outcomes := make([]skill.Trial, len(examples))
	for i, example := range examples {
		outcomes[i] = skill.Trial{Probability: s.Probability(example.Inputs), Flared: example.Flared, Group: Block(example.At)}
	}
	return outcomes
}

// HeldOut forecasts each fifth of the examples, which are in time order, by a fit on the rest.
func HeldOut(ctx context.Context, examples []Example) ([]skill.Trial, error) {
	var outcomes []skill.Trial
	for fold := range folds {
		first, end := fold*len(examples)/folds, (fold+1)*len(examples)/folds
		stage, err := Fit(ctx, slices.Concat(examples[:first], examples[end:]))
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, stage.Test(examples[first:end])...)
	}
	return outcomes, nil
}

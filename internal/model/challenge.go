package model

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// leastToCompare is the fewest flaring regions that can decide a contest. Both models face the same
// regions, so fewer will do than for the gate.
const leastToCompare = 5

// Contest is the result of a challenge.
type Contest struct {
	Won bool `json:"won"`
	// Message says what was compared, or why nothing could be.
	Message string `json:"message"`
}

func decide(won bool, format string, args ...any) Contest {
	return Contest{Won: won, Message: fmt.Sprintf(format, args...)}
}

// Challenge says whether the challenger may replace the serving model. It must have no higher log loss on
// the regions of the data that were first seen after both models' training. There is no allowance for
// noise: losing a toss-up costs little, while allowances would add up over many promotions.
//
// Each model's own validation stands in for those regions if the challenger was refit on them all, or if the data
// lacks a feature of the serving model.
//
// The data is the challenger's operational dataset. It is not read for uncalibrated models.
func Challenge(ctx context.Context, serving, challenger *Model, data *dataset.Dataset) (Contest, error) {
	switch {
	case serving.Target != challenger.Target:
		return decide(true, "the serving model forecasts another target, so there is nothing to compare"), nil
	case !serving.Calibrated() && !challenger.Calibrated():
		return comparePaper(serving, challenger), nil
	case !serving.Calibrated():
		return decide(true, "the challenger gives probabilities, and the serving model does not"), nil
	case !challenger.Calibrated():
		return decide(false, "the serving model gives probabilities, and the challenger does not"), nil
	case data.Sampling != dataset.Operational || data.Target != challenger.Target:
		return Contest{}, fmt.Errorf("models of %s cannot be compared on %s rows labelled for %s", challenger.Target, data.Sampling, data.Target)
	}
	if challenger.Refit {
		return compareOwnTests(serving, challenger, "the challenger was refit on all rows"), nil
	}
	if at := slices.Index(solar.Indexes(serving.Features, data.Features), -1); at >= 0 {
		return compareOwnTests(serving, challenger, fmt.Sprintf("the dataset lacks the serving model's %s", serving.Features[at])), nil
	}
	seen := slices.MaxFunc([]time.Time{serving.Trained.End, challenger.Trained.End}, time.Time.Compare)
	d, err := duel(ctx, serving, challenger, data, solar.InstantOf(seen))
	if err != nil {
		return Contest{}, err
	}
	if len(d.flaring) < leastToCompare {
		return decide(false, "too little evidence: %d flaring regions were first seen after %s, when the later training ends, and a comparison needs %d; "+
			"wait for more data, or set an earlier testFrom", len(d.flaring), seen.Format(time.DateOnly), leastToCompare), nil
	}
	scores := fmt.Sprintf("log loss is %.5f against the serving model's %.5f, on %d rows with %d flaring regions that neither was trained on",
		d.challenger/float64(d.rows), d.serving/float64(d.rows), d.rows, len(d.flaring))
	if d.challenger > d.serving*(1+rounding) {
		return decide(false, "the challenger is worse: its %s", scores), nil
	}
	return checkDisk(decide(true, "the challenger is no worse: its %s", scores), serving, challenger), nil
}

const rounding = 1e-9

// checkDisk turns a win on the regions into a loss if the challenger is worse for the whole Sun, on which the
// all-clear rests. Two scores from different test periods cannot be compared.
func checkDisk(contest Contest, serving, challenger *Model) Contest {
	held, offered := serving.Disk, challenger.Disk
	switch {
	case !contest.Won || held == nil:
	case offered == nil:
		return decide(false, "the challenger does not forecast the whole Sun, and the serving model does; otherwise %s", contest.Message)
	case samePeriod(held.Tested, offered.Tested) && offered.BSS.Value < held.BSS.Value-held.BSS.Spread:
		return decide(false, "the challenger is worse for the whole Sun: its BSS is %.3f, and must reach the serving model's %.3f less its deviation of %.3f",
			offered.BSS.Value, held.BSS.Value, held.BSS.Spread)
	}
	return contest
}

func samePeriod(a, b solar.Period) bool { return a.Start.Equal(b.Start) && a.End.Equal(b.End) }

// compareOwnTests allows for noise only if the two were tested on different periods.
func compareOwnTests(serving, challenger *Model, why string) Contest {
	held, offered := *serving.Validation.BSS, *challenger.Validation.BSS
	if samePeriod(serving.Validation.Tested, challenger.Validation.Tested) {
		held.Spread = 0
	}
	return checkDisk(decide(offered.Value >= held.Value-held.Spread-rounding,
		"%s, so each model's own test years decide: the challenger's BSS is %.3f, and must reach the serving model's %.3f less an allowance of %.3f",
		why, offered.Value, held.Value, held.Spread), serving, challenger)
}

// comparePaper has no unseen rows to go by, as such models are refits on all of theirs.
func comparePaper(serving, challenger *Model) Contest {
	held, offered := serving.Validation.Of(challenger.Metric), challenger.Validation.Of(challenger.Metric)
	return decide(offered.Value >= held.Value-held.Spread,
		"the paper's protocol leaves no unseen rows, so each model's own splits decide: the challenger's %s is %.3f, "+
			"and must reach the serving model's %.3f less its deviation of %.3f", challenger.Metric, offered.Value, held.Value, held.Spread)
}

// losses sums two models' log losses over the rows that both can score.
type losses struct {
	serving, challenger float64
	rows                int
	flaring             map[solar.HARP]bool
}

func duel(ctx context.Context, serving, challenger *Model, data *dataset.Dataset, after solar.Instant) (losses, error) {
	sum, first := losses{flaring: map[solar.HARP]bool{}}, firstSeen(data)
	for row, flared := range data.Labels {
		if first[data.Groups[row]] <= after {
			continue
		}
		if err := ctx.Err(); err != nil {
			return sum, err
		}
		held, offered := serving.predictRow(data, row), challenger.predictRow(data, row)
		if held.Unknown || offered.Unknown {
			continue
		}
		sum.rows++
		sum.serving += skill.LogLoss(*held.Probability, flared)
		sum.challenger += skill.LogLoss(*offered.Probability, flared)
		if flared {
			sum.flaring[data.Groups[row]] = true
		}
	}
	return sum, nil
}

// predictRow estimates what the row lacks, as a forecast would.
func (m *Model) predictRow(data *dataset.Dataset, row int) Classification {
	values := gather(data.Row(row), solar.Indexes(m.Features, data.Features))
	m.Estimate(values)
	return m.Predict(values)
}

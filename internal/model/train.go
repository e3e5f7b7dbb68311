package model

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Train tunes and validates a model under the protocol that suits the dataset. It returns the model
// whatever its skill: see Gate.Check. Faults of the spec or the data are invalid errors.
func Train(ctx context.Context, data *dataset.Dataset, spec Spec) (*Model, error) {
	release, err := Reserve(ctx, data, spec)
	if err != nil {
		return nil, err
	}
	defer release()
	t, err := newTrainer(data, spec)
	if err != nil {
		return nil, err
	}
	if t.protocol == ProtocolOperational {
		return t.trainOperational(ctx, t.spec.Algorithm.expand())
	}
	return t.trainPaper(ctx)
}

// trainer is a checked spec, with the rows and splits that follow from it. It is not changed after newTrainer.
type trainer struct {
	data     *dataset.Dataset
	spec     Spec
	protocol Protocol
	// features are those that selection picks from, and rows those that have them all.
	features []solar.Feature
	rows     []int
	parts    []part
	notes    []string
}

// part is one split. Its rows are the dataset's: in order for an operational split, and else shuffled.
type part struct {
	train, test []int
	// from starts the test period of an operational split.
	from time.Time
}

func protocolOf(data *dataset.Dataset) Protocol {
	if data.Sampling == dataset.Operational {
		return ProtocolOperational
	}
	return ProtocolPaper
}

func newTrainer(data *dataset.Dataset, spec Spec) (*trainer, error) {
	t := &trainer{data: data, protocol: protocolOf(data)}
	var err error
	if t.spec, err = spec.resolve(t.protocol); err != nil {
		return nil, err
	}
	if t.features, err = chooseFeatures(data, t.spec); err != nil {
		return nil, err
	}
	if err := t.keepCompleteRows(); err != nil {
		return nil, err
	}
	if t.protocol == ProtocolOperational {
		err = t.splitByTime()
	} else {
		err = t.splitAtRandom()
	}
	return t, err
}

func (t *trainer) keepCompleteRows() error {
	columns := solar.Indexes(t.features, t.data.Features)
	missing := make([]int, len(columns))
	t.rows = make([]int, 0, len(t.data.Labels))
	for row := range t.data.Labels {
		values, complete := t.data.Row(row), true
		for i, column := range columns {
			if !Usable(values[column]) {
				missing[i]++
				complete = false
			}
		}
		if complete {
			t.rows = append(t.rows, row)
		}
	}
	var cause string
	if dropped := len(t.data.Labels) - len(t.rows); dropped > 0 {
		cause = fmt.Sprintf("%d of %d rows lack a value, most often %s, and were left out",
			dropped, len(t.data.Labels), t.features[slices.Index(missing, slices.Max(missing))])
		t.notes = append(t.notes, cause+".")
		cause = " (" + cause + ")"
	}
	if quiet, flaring := t.byClass(t.rows); len(quiet) == 0 || len(flaring) == 0 {
		return invalid.Errorf("training needs both classes, and there are %d flaring and %d quiet rows%s: "+
			"check the labels, the target class and the period", len(flaring), len(quiet), cause)
	}
	return nil
}

func (t *trainer) byClass(rows []int) (quiet, flaring []int) {
	quiet = make([]int, 0, len(rows))
	for _, row := range rows {
		if t.data.Labels[row] {
			flaring = append(flaring, row)
		} else {
			quiet = append(quiet, row)
		}
	}
	return quiet, flaring
}

func (t *trainer) labels(rows []int) []bool { return gather(t.data.Labels, rows) }

func gather[T any](all []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = all[index]
	}
	return picked
}

// span runs from the first of the rows to the end of the last one's horizon.
func (t *trainer) span(rows []int) solar.Period {
	if t.data.Times == nil || len(rows) == 0 {
		return solar.Period{}
	}
	times := gather(t.data.Times, rows)
	return solar.Period{Start: slices.Min(times).Time(), End: slices.Max(times).Add(t.data.Target.Horizon).Time()}
}

// newModel fills in what the two protocols share, for a predictor fitted on the given rows.
func (t *trainer) newModel(winner Candidate, rows []int, in inputs, fitted predictor) *Model {
	m := &Model{
		Target: t.data.Target, MaxAngle: t.data.MaxAngle, Simulated: t.data.Simulated, Protocol: t.protocol,
		Algorithm: winner.Algorithm, Params: winner.Params, Metric: t.spec.Metric, Features: in.features,
		Trained: t.span(rows), TrainRows: len(rows), Refit: len(rows) == len(t.rows),
		Notes: slices.Clone(t.notes), Validation: winner.Validation, predictor: fitted,
	}
	for i, scale := range in.scales {
		if scale.Deviation == 0 {
			m.note("%s is constant in the training rows, and has no effect.", in.features[i])
		}
	}
	if len(in.features) < len(t.features) {
		m.note("Selection kept %d of %d features, judging by training rows alone.", len(in.features), len(t.features))
	}
	if noted, ok := fitted.classifier.(learn.Noter); ok && noted.Note() != "" {
		m.Notes = append(m.Notes, noted.Note())
	}
	if m.Refit {
		m.note("The served model is a refit on all %d rows. The scores are those of the same recipe on unseen rows.", len(rows))
	}
	return m
}

func (m *Model) note(format string, args ...any) {
	m.Notes = append(m.Notes, fmt.Sprintf(format, args...))
}

// alsoLearntFrom widens Trained by a period, unless that is zero.
func (m *Model) alsoLearntFrom(period solar.Period) {
	if !period.End.IsZero() {
		m.Trained = solar.Period{Start: solar.Earlier(m.Trained.Start, period.Start), End: solar.Later(m.Trained.End, period.End)}
	}
}

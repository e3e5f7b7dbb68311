package svm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/learn"
	"github.com/flare-operator/flare-operator/internal/learn/vec"
	"github.com/flare-operator/flare-operator/internal/parallel"
)

// Model is a fitted SVM.
type Model struct {
	gamma    float64
	vectors  learn.Matrix
	solution solution
	// rows is how many rows it learnt from, and points how many were left of them after grouping.
	rows, points int
	converged    bool

	scorer scorer
}

func newModel(set trainingSet, s *solver) *Model {
	m := &Model{gamma: s.kernel.gamma, rows: set.rows, points: set.x.Rows(), converged: s.converged}
	m.vectors.Cols, m.solution.bias = set.x.Cols, s.bias()
	for i, coefficient := range s.coefficient {
		if coefficient != 0 {
			m.vectors.Values = append(m.vectors.Values, set.x.Row(i)...)
			m.solution.coefficients = append(m.solution.coefficients, coefficient)
		}
	}
	m.scorer = newScorer(m.vectors, m.gamma, []solution{m.solution})
	return m
}

// Note says how the model falls short of the exact solution. It is empty when it does not.
func (m *Model) Note() string {
	var notes []string
	if m.points < m.rows {
		notes = append(notes, fmt.Sprintf("the SVM learnt from %d rows merged into %d weighted groups of similar rows", m.rows, m.points))
	}
	if !m.converged {
		notes = append(notes, "the SVM's solver stopped at its step limit, which a smaller C avoids")
	}
	return strings.Join(notes, "; ")
}

// Score writes each row's decision value into dst.
func (m *Model) Score(dst []float64, x learn.Matrix) {
	err := m.scorer.scoreAll(context.Background(), x.Rows(), x.Row, func(i int, scores []float64) { dst[i] = scores[0] })
	if err != nil {
		panic(err) // Only a caller's dst or x of the wrong shape leads here, and a score must not be left unset.
	}
}

// The binary form is a header of numbers, then the coefficients, then the support vectors.
const formatTag = "SVM1"

const (
	atCols = iota
	atGamma
	atBias
	atRows
	atPoints
	atConverged
	headerLength
)

// MarshalBinary encodes the model for Learner.Load.
func (m *Model) MarshalBinary() ([]byte, error) {
	header := [headerLength]float64{
		atCols: float64(m.vectors.Cols), atGamma: m.gamma, atBias: m.solution.bias,
		atRows: float64(m.rows), atPoints: float64(m.points),
	}
	if m.converged {
		header[atConverged] = 1
	}
	return vec.Encode(formatTag, slices.Concat(header[:], m.solution.coefficients, m.vectors.Values)), nil
}

// Load reverses Model.MarshalBinary.
func (Learner) Load(data []byte, cols int) (learn.Classifier, error) {
	values, err := vec.Decode(formatTag, data)
	if err != nil {
		return nil, fmt.Errorf("reading an SVM: %w", err)
	}
	if len(values) <= headerLength || values[atGamma] <= 0 {
		return nil, errors.New("the SVM lacks its kernel or its support vectors")
	}
	body := values[headerLength:]
	if cols < 1 || values[atCols] != float64(cols) || len(body)%(cols+1) != 0 {
		return nil, fmt.Errorf("the SVM's support vectors do not have %d columns", cols)
	}
	count := len(body) / (cols + 1)
	m := &Model{
		gamma:     values[atGamma],
		vectors:   learn.Matrix{Values: body[count:], Cols: cols},
		solution:  solution{coefficients: body[:count], bias: values[atBias]},
		rows:      int(values[atRows]),
		points:    int(values[atPoints]),
		converged: values[atConverged] == 1,
	}
	m.scorer = newScorer(m.vectors, m.gamma, []solution{m.solution})
	return m, nil
}

// scorer evaluates several solutions of one kernel at once.
type scorer struct {
	gamma  float64
	biases []float64
	tiles  []tile
	// coefficients has a tile for each of tiles, with a column for each solution.
	coefficients []tile
}

func newScorer(x learn.Matrix, gamma float64, solutions []solution) scorer {
	vectors, coefficients := learn.Matrix{Cols: x.Cols}, learn.Matrix{Cols: len(solutions)}
	for i := range x.Rows() {
		if slices.ContainsFunc(solutions, func(s solution) bool { return s.coefficients[i] != 0 }) {
			vectors.Values = append(vectors.Values, x.Row(i)...)
			for _, s := range solutions {
				coefficients.Values = append(coefficients.Values, s.coefficients[i])
			}
		}
	}
	sc := scorer{gamma: gamma, tiles: tilesOf(vectors), coefficients: tilesOf(coefficients)}
	for _, s := range solutions {
		sc.biases = append(sc.biases, s.bias)
	}
	return sc
}

// scoreAll passes store the solutions' decision values for each of count rows, on all cores.
func (s scorer) scoreAll(ctx context.Context, count int, row func(i int) []float64, store func(i int, scores []float64)) error {
	const batch = 128
	solutions := len(s.biases)
	return parallel.For(ctx, (count+batch-1)/batch, func(b int) error {
		first, rows := b*batch, min(batch, count-b*batch)
		scores := slices.Repeat(s.biases, rows)
		var buffer [tileRows]float64
		for at, t := range s.tiles {
			for i := range rows {
				similarities := t.similarities(&buffer, row(first+i), s.gamma)
				vec.AddDots(scores[i*solutions:][:solutions], s.coefficients[at].columns, similarities)
			}
		}
		for i := range rows {
			store(first+i, scores[i*solutions:][:solutions])
		}
		return nil
	})
}

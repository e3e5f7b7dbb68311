package svm

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/model/learn/vec"
)

// Model is a fitted SVM.
type Model struct {
	sum       kernelSum
	bias      float64
	converged bool
}

// Note says how the model falls short of the exact solution. It is empty when it does not.
func (m *Model) Note() string {
	if m.converged {
		return ""
	}
	return "The SVM's solver stopped at its step limit, short of the exact solution; a smaller C avoids that."
}

// Score writes each row's decision value into dst.
func (m *Model) Score(dst []float64, x learn.Matrix) {
	for i := range x.Rows() {
		dst[i] = m.bias
	}
	if err := m.sum.addTo(context.Background(), dst, x); err != nil {
		panic(err) // Only an x of the wrong width leads here, and a score must not be left half made.
	}
}

// The binary form is a header of numbers, then the coefficients, then the support vectors.
const formatTag = "SVM1"

const (
	atCols = iota
	atGamma
	atBias
	atConverged
	headerLength
)

// MarshalBinary encodes the model for Learner.Load.
func (m *Model) MarshalBinary() ([]byte, error) {
	header := [headerLength]float64{atCols: float64(m.sum.vectors.Cols), atGamma: m.sum.gamma, atBias: m.bias}
	if m.converged {
		header[atConverged] = 1
	}
	coefficients := m.sum.coefficients[:m.sum.vectors.Rows()]
	return vec.Encode(formatTag, slices.Concat(header[:], coefficients, m.sum.vectors.Values)), nil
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
	sum := newKernelSum(learn.Matrix{Values: body[count:], Cols: cols}, body[:count], values[atGamma])
	return &Model{sum: sum, bias: values[atBias], converged: values[atConverged] == 1}, nil
}

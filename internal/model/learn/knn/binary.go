package knn

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// The binary form is the magic, a header, and then each row's values and one byte for its class, all
// little-endian. The index is built again on loading.
const magic = "KNN\x01"

type header struct{ Cols, Rows, Neighbors uint32 }

// MarshalBinary implements learn.Classifier.
func (m *model) MarshalBinary() ([]byte, error) {
	x := m.index.x
	data, err := binary.Append([]byte(magic), binary.LittleEndian, header{uint32(x.Cols), uint32(x.Rows()), uint32(m.neighbors)})
	if err != nil {
		return nil, err
	}
	data = slices.Grow(data, 8*len(x.Values)+len(m.flares))
	for i, flares := range m.flares {
		for _, value := range x.Row(i) {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
		}
		data = append(data, byte(vote(flares)))
	}
	return data, nil
}

// Load implements learn.Learner.
func (Learner) Load(data []byte, cols int) (learn.Classifier, error) {
	m, err := decode(data, cols)
	if err != nil {
		return nil, invalid.Errorf("not a KNN model of %d features (%w): train the model again", cols, err)
	}
	return m, nil
}

func decode(data []byte, cols int) (*model, error) {
	data, found := bytes.CutPrefix(data, []byte(magic))
	var h header
	size, err := binary.Decode(data, binary.LittleEndian, &h)
	if !found || err != nil {
		return nil, errors.New("unknown format")
	}
	data = data[size:]
	rowSize := 8*cols + 1
	switch {
	case cols < 1 || int(h.Cols) != cols:
		return nil, errors.New("wrong number of features")
	case len(data)%rowSize != 0 || len(data)/rowSize != int(h.Rows):
		return nil, errors.New("wrong length")
	case h.Neighbors < 1 || h.Neighbors > h.Rows:
		return nil, errors.New("impossible number of neighbors")
	}
	x := learn.Matrix{Values: make([]float64, 0, int(h.Rows)*cols), Cols: cols}
	m := &model{neighbors: int(h.Neighbors)}
	for row := range slices.Chunk(data, rowSize) {
		for j := range cols {
			value := math.Float64frombits(binary.LittleEndian.Uint64(row[8*j:]))
			if math.IsNaN(value) || math.IsInf(value, 0) {
				return nil, errors.New("a value is not finite")
			}
			x.Values = append(x.Values, value)
		}
		class := row[rowSize-1]
		if class > 1 {
			return nil, errors.New("unknown class")
		}
		m.flares = append(m.flares, class == 1)
	}
	m.index, err = newIndex(context.Background(), x)
	return m, err
}

package forest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"

	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// The binary form is the magic, the numbers of columns and trees, and every node in order, each led by a tag.
// A mixed leaf's vote follows its tag, and a branch's threshold follows firstFeatureTag plus its feature.
// Thresholds are little-endian doubles, and the other numbers are varints.
const magic = "RF\x01"

const (
	quietTag = iota
	flaringTag
	mixedTag
	firstFeatureTag
)

// MarshalBinary implements learn.Classifier.
func (m *model) MarshalBinary() ([]byte, error) {
	data := binary.AppendUvarint([]byte(magic), uint64(m.cols))
	data = binary.AppendUvarint(data, uint64(len(m.trees)))
	for _, t := range m.trees {
		for _, n := range t {
			switch {
			case n.feature != leaf:
				data = binary.AppendUvarint(data, firstFeatureTag+uint64(n.feature))
				data = binary.LittleEndian.AppendUint64(data, math.Float64bits(n.threshold))
			case n.next == 0:
				data = append(data, quietTag)
			case n.next == wholeVote:
				data = append(data, flaringTag)
			default:
				data = binary.AppendUvarint(append(data, mixedTag), uint64(n.next))
			}
		}
	}
	return data, nil
}

// Load implements learn.Learner. The bytes hold no links between nodes, so no damage can make a tree loop.
func (Learner) Load(data []byte, cols int) (learn.Classifier, error) {
	m, err := decode(data, cols)
	if err != nil {
		return nil, invalid.Errorf("not a random forest of %d features (%w): train the model again", cols, err)
	}
	return m, nil
}

func decode(data []byte, cols int) (*model, error) {
	data, found := bytes.CutPrefix(data, []byte(magic))
	if !found {
		return nil, errors.New("unknown format")
	}
	r := bytes.NewReader(data)
	if stored, err := binary.ReadUvarint(r); err != nil || cols < 1 || stored != uint64(cols) {
		return nil, errors.New("wrong number of features")
	}
	count, err := binary.ReadUvarint(r)
	if err != nil || count < 1 || count > maxTrees {
		return nil, errors.New("impossible number of trees")
	}
	m := &model{cols: cols}
	for range count {
		t, err := readTree(r, cols)
		if err != nil {
			return nil, err
		}
		m.trees = append(m.trees, t)
	}
	if r.Len() > 0 {
		return nil, errors.New("bytes after the last tree")
	}
	return m, nil
}

func readTree(r *bytes.Reader, cols int) (tree, error) {
	var t tree
	var awaitingRight []int
	for {
		n, err := readNode(r, cols)
		if err != nil {
			return nil, err
		}
		t = append(t, n)
		switch last := len(awaitingRight) - 1; {
		case n.feature != leaf:
			awaitingRight = append(awaitingRight, len(t)-1)
		case last < 0:
			return t, nil
		default:
			t[awaitingRight[last]].next, awaitingRight = uint32(len(t)), awaitingRight[:last]
		}
	}
}

func readNode(r *bytes.Reader, cols int) (node, error) {
	tag, err := binary.ReadUvarint(r)
	switch {
	case err != nil:
		return node{}, err
	case tag == quietTag:
		return node{feature: leaf}, nil
	case tag == flaringTag:
		return node{feature: leaf, next: wholeVote}, nil
	case tag == mixedTag:
		vote, err := binary.ReadUvarint(r)
		if err != nil || vote > wholeVote {
			return node{}, errors.New("impossible vote")
		}
		return node{feature: leaf, next: uint32(vote)}, nil
	case tag-firstFeatureTag >= uint64(cols):
		return node{}, errors.New("unknown feature")
	}
	n := node{feature: int32(tag - firstFeatureTag)}
	if err := binary.Read(r, binary.LittleEndian, &n.threshold); err != nil || math.IsNaN(n.threshold) || math.IsInf(n.threshold, 0) {
		return node{}, errors.New("impossible threshold")
	}
	return n, nil
}

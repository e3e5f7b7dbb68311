package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/internal/invalid"
)

const formatVersion = 1

// stored is a model as JSON.
type stored struct {
	Format     int       `json:"format"`
	Model      Model     `json:"model"`
	Predictor  predictor `json:"predictor"`
	Classifier []byte    `json:"classifier"`
}

// Encode gives bytes for Decode. Equal models give equal bytes.
func (m *Model) Encode() ([]byte, error) {
	classifier, err := m.predictor.classifier.MarshalBinary()
	if err != nil {
		return nil, fmt.Errorf("encoding the classifier: %w", err)
	}
	return json.Marshal(stored{Format: formatVersion, Model: *m, Predictor: m.predictor, Classifier: classifier})
}

// Decode reverses Encode. Bytes that are not a sound model are an invalid error.
func Decode(data []byte) (*Model, error) {
	var s stored
	err := json.Unmarshal(data, &s)
	if s.Format > formatVersion {
		return nil, invalid.Errorf("the model has format %d, and this version reads format %d: upgrade, or train it again", s.Format, formatVersion)
	}
	if err == nil {
		err = s.check()
	}
	if err == nil {
		s.Predictor.classifier, err = families[s.Model.Algorithm].learner.Load(s.Classifier, len(s.Model.Features))
	}
	if err != nil {
		return nil, invalid.Errorf("the model is damaged (%w): restore it, or train it again", err)
	}
	s.Model.predictor = s.Predictor
	return &s.Model, nil
}

func (s *stored) check() error {
	m, p := &s.Model, &s.Predictor
	operational := m.Protocol == ProtocolOperational
	switch {
	case s.Format != formatVersion:
		return errors.New("it has no format version")
	case !slices.Contains(Algorithms, m.Algorithm):
		return fmt.Errorf("unknown algorithm %q", m.Algorithm)
	case !operational && m.Protocol != ProtocolPaper:
		return fmt.Errorf("unknown protocol %q", m.Protocol)
	case len(m.Features) == 0 || len(m.Features) > maxFeatures || len(p.Scales) != len(m.Features):
		return fmt.Errorf("%d scales for %d features", len(p.Scales), len(m.Features))
	case slices.ContainsFunc(p.Scales, func(s scale) bool { return s.Knee < 0 || s.Deviation < 0 }):
		return errors.New("a negative scale")
	case operational != (p.Calibration != nil) || operational != (m.Validation.BSS != nil):
		return errors.New("its calibration does not suit its protocol")
	case operational && (p.Calibration.Slope < 0 || p.Calibration.Voters < 0):
		return errors.New("a calibration that runs backwards")
	}
	return nil
}

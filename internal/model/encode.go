package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// formatVersion 2 has an outlook where version 1 has a Stage.
const formatVersion = 2

// These limits, in bytes, are twice what the largest spec gives.
const (
	maxDescription = 512 << 10
	maxPredictor   = 2 << 20
)

// maxHorizon is longer than any region lives.
const maxHorizon = 366 * 24 * time.Hour

// measured is the length of a JSON value, summed over the repeats of its key.
type measured int

func (m *measured) UnmarshalJSON(text []byte) error {
	*m += measured(len(text))
	return nil
}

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
	// A few bytes of JSON can stand for a large empty struct, so each part is measured before it is read.
	var parts struct {
		Format           int
		Model, Predictor measured
	}
	err := json.Unmarshal(data, &parts)
	if parts.Format > formatVersion {
		return nil, invalid.Errorf("the model has format %d, and this version reads format %d: upgrade, or train it again", parts.Format, formatVersion)
	}
	if err == nil && (parts.Model > maxDescription || parts.Predictor > maxPredictor) {
		err = errors.New("its description is too long")
	}
	var s stored
	if err == nil {
		err = json.Unmarshal(data, &s)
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
	case s.Format < 1:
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
	case operational && (p.Calibration.Slope < 0 || p.Calibration.Voters < 0 || p.forOutlook().Slope < 0 || p.forOutlook().Voters < 0):
		return errors.New("a calibration that runs backwards")
	case operational && !soundTarget(m.Target), m.Target.Horizon < 0, m.MaxAngle < 0:
		return errors.New("an impossible target or angle")
	case p.Population != nil && !p.Population.fits(len(m.Features)), p.Envelope != nil && !p.Envelope.fits(len(m.Features)):
		return errors.New("its covariance does not suit its features")
	case !s.soundDisk():
		return errors.New("an unsound forecast of the whole disk")
	}
	return nil
}

func (s *stored) soundDisk() bool {
	m, p := &s.Model, &s.Predictor
	switch {
	case m.Disk == nil:
		return p.Stage == nil && p.Outlook == nil && !m.HasOutlook()
	case p.Stage != nil:
		return p.Calibration != nil && p.Stage.sound() && p.Outlook == nil && !m.HasOutlook()
	}
	return p.Calibration != nil && p.Outlook != nil && p.Outlook.Sound() && m.HasOutlook()
}

func soundTarget(t solar.Target) bool {
	return t.Class > 0 && t.Class < 1 && t.Horizon > 0 && t.Horizon <= maxHorizon && (t.Scale == solar.ScaleCurrent || t.Scale == solar.ScaleAsReported)
}

package model

import (
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/datadir"
	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/realdata"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

func cycle24(t *testing.T) *dataset.Dataset {
	t.Helper()
	reader := files.NewReader(must(datadir.Open(realdata.Path(t, "data")))(t))
	return must(dataset.Build(t.Context(), dataset.Spec{
		Sampling: dataset.Operational, Cadence: time.Hour, MaxAngle: 70,
		Target: solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleAsReported},
	}, dataset.Sources{
		Sharp:  reader.Sharp([]string{"sharp-cycle24/hourly.csv.gz"}),
		Flares: reader.Flares([]string{"flares/goes_events.csv"}, files.FlareOptions{}),
	}))(t)
}

func TestSkillOn2015(t *testing.T) {
	d := cycle24(t)
	spec := Spec{Algorithm: AlgorithmBest, TestFrom: year(2015), Gate: Gate{MinTSS: 0.75, MinSSW: 0.6, MinCSW: 0.6}}
	m := must(Train(t.Context(), d, spec))(t)
	if verdict := (Gate{MinTSS: 0.82, MinBSS: 0.32}).Check(m); !verdict.Passed || m.Algorithm != AlgorithmLogistic {
		t.Errorf("%s %s", m.Algorithm, verdict.Message)
	}
	for _, c := range m.Candidates {
		if tss := c.Validation.TSS.Value; tss < 0.75 {
			t.Errorf("%s has TSS %.3f, want at least 0.75", c.Algorithm, tss)
		}
	}
}

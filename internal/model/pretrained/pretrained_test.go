package pretrained

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func embedded(t *testing.T, name string) *model.Model {
	t.Helper()
	encoded, err := Load(name)
	check(t, err)
	m, err := model.Decode(encoded)
	check(t, err)
	return m
}

func TestEveryModelIsFitToServe(t *testing.T) {
	for _, name := range Names {
		m := embedded(t, name)
		if verdict := Gate.Check(m); !verdict.Passed || m.Disk == nil || m.Simulated {
			t.Errorf("%s %s, with the whole-disk skill %+v", name, verdict.Message, m.Disk)
		}
		if diff := cmp.Diff(embedded(t, Main).Outlook(), m.Outlook()); diff != "" || len(m.Outlook().Disk) != len(outlook.Bases) {
			t.Errorf("%s is not a view of the one outlook, or lacks a basis: %s", name, diff)
		}
		if m.Trained.End.After(Learnt.End) || m.Trained.End.Before(Learnt.End.AddDate(0, 0, -1)) || m.Disk.Tested.Start.Before(TestFrom) {
			t.Errorf("%s learnt from %s, and was tested on %s", name, m.Trained.Dates(), m.Disk.Tested.Dates())
		}
		if m.Target.String() != name[:1]+"1.0+/"+name[2:] || m.Target.Scale != solar.ScaleCurrent {
			t.Errorf("%s has the target %+v", name, m.Target)
		}
	}
	if _, err := Load("../pretrained"); !invalid.Is(err) {
		t.Errorf("an unknown name gives %v", err)
	}
}

func TestEmbeddedModelsDecideAsARebuildDoes(t *testing.T) {
	dir, err := datadir.Open(realdata.Path(t, "data"))
	check(t, err)
	sources := Archive(files.NewReader(dir))
	archive, err := sources.Sharp.Records(t.Context(), source.Query{})
	check(t, err)
	views, err := Rebuild(t.Context(), sources)
	check(t, err)
	for _, name := range Names {
		kept, rebuilt := embedded(t, name), views[name]
		type described struct {
			Features   []solar.Feature
			Validation model.Validation
			Disk       *model.DiskSkill
			Outlook    *outlook.Model
		}
		parts := func(m *model.Model) described { return described{m.Features, m.Validation, m.Disk, m.Outlook()} }
		if diff := cmp.Diff(parts(kept), parts(rebuilt), cmpopts.EquateApprox(0, 1e-4)); diff != "" {
			t.Fatalf("%s is out of date; run hack/pretrain (-embedded +rebuilt):\n%s", name, diff)
		}
		for _, track := range archive.Tracks {
			var values []float64
			for _, feature := range kept.Features {
				values = append(values, track.Row(len(track.Times) / 2)[slices.Index(archive.Features, feature)])
			}
			if a, b := kept.Predict(values), rebuilt.Predict(values); a.Alarm != b.Alarm || !a.Unknown && math.Abs(*a.Probability-*b.Probability) > 1e-4 {
				t.Fatalf("%s is out of date; run hack/pretrain: HARP %d gets %+v and %+v", name, track.HARP, a, b)
			}
		}
	}
}

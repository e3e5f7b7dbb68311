package serve

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/report"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
)

// modelStates gives the state for a reason of the Ready condition. Any other reason means waiting.
var modelStates = map[string]report.ModelState{
	v1alpha1.ReasonGatePassed: report.GatePassed, v1alpha1.ReasonGateFailed: report.GateFailed, v1alpha1.ReasonChallengerLost: report.ChallengeLost,
	v1alpha1.ReasonProgressing: report.Training, v1alpha1.ReasonSuspended: report.Suspended, v1alpha1.ReasonInvalidInput: report.Refused,
}

func (v *Viewer) model(ctx context.Context, object *v1alpha1.FlareModel, overview bool) report.Model {
	status, ready := object.Status, v1alpha1.Condition(object, v1alpha1.ConditionReady)
	m := report.Model{Object: describe(object, status.Simulated), State: modelStates[ready.Reason], NotServing: message(object, v1alpha1.ConditionServing)}
	if ready.ObservedGeneration != object.Generation {
		m.State, m.Message = report.Waiting, "the operator has not handled this spec yet"
	}
	if status.Artifact != nil {
		m.Latest = store.Digest(status.Artifact.Digest)
	}
	if s := status.Serving; s != nil {
		m.Serving = &report.Revision{Digest: store.Digest(s.Digest), TSS: s.Skill.TSS, PromotedAt: s.PromotedAt.Time}
	}
	if overview || status.Report == nil {
		return m
	}
	card, err := cached(ctx, &v.cards, object.Namespace+"/"+object.Name, status.Report.Digest, func(ctx context.Context) (*registry.Card, error) {
		return v.cluster.Card(ctx, *status.Report)
	})
	if err != nil {
		m.Unavailable = fmt.Sprintf("cannot fetch the report of %s: %s", object.Name, Explain(err))
		return m
	}
	m.Card, m.Manifests = card, manifests(object.Name, card)
	return m
}

// manifests writes the specs that a card records as YAML that can be applied.
func manifests(name string, card *registry.Card) string {
	var documents []string
	add := func(kind, name string, spec json.RawMessage) {
		body, err := yaml.Marshal(map[string]json.RawMessage{"spec": spec})
		if quoted, _ := yaml.Marshal(name); err == nil && spec != nil {
			documents = append(documents, fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: %s%s", v1alpha1.GroupVersion, kind, quoted, body))
		}
	}
	add(v1alpha1.KindDataset, card.Origin.Name, card.Origin.Spec)
	if c := card.Calibration; c != nil {
		add(v1alpha1.KindDataset, c.Origin.Name, c.Origin.Spec)
	}
	add(v1alpha1.KindModel, name, card.Request.Spec)
	return strings.Join(documents, "---\n")
}

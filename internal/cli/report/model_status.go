package report

import (
	"fmt"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/store"
)

// modelStates says what has become of the present spec, by the reason of the condition Ready.
var modelStates = map[string]modelState{
	v1alpha1.ReasonProgressing:     {unknown, "Training a new revision", ""},
	v1alpha1.ReasonSuspended:       {unknown, "Suspended", ""},
	v1alpha1.ReasonDatasetNotReady: {bad, "Waiting for its dataset", "Create the dataset, or read its status."},
	v1alpha1.ReasonTrainingFailed:  {bad, "The training failed", "Usually nothing: it is tried again. If it keeps failing, remove the cause that is named above."},
	v1alpha1.ReasonStoreFailed:     {bad, "The store failed", "Make the store reachable, or give it room."},
	v1alpha1.ReasonArtifactLost:    {bad, "Its files are lost", "Usually nothing: they are being made again."},
	v1alpha1.ReasonStatusRefused:   {bad, "The cluster refused its status", "Upgrade the CRDs to the operator's version."},
	v1alpha1.ReasonInvalidInput:    {bad, "The spec cannot be used", "Correct the spec or its data, or revert the change."},
	v1alpha1.ReasonGateFailed: {bad, "Failed the gate",
		"Revert the change, try other features or more data, or lower spec.thresholds if they ask for more than you need."},
	v1alpha1.ReasonChallengerLost: {unknown, "Passed the gate, but lost its challenge",
		"Nothing needs doing: the next revision will challenge again. If you expected a gain, check the newest data and the last change to the spec."},
	v1alpha1.ReasonGatePassed: {good, "Passed the gate", ""},
}

type modelState struct {
	tone           tone
	headline, cure string
}

// status says what happened to the spec, what serves, and what to do.
func (m Model) status() status {
	ready, serving, latest := v1alpha1.Condition(&m, v1alpha1.ConditionReady), m.Status.Serving, m.Status.Artifact
	state, found := modelStates[ready.Reason]
	if !found || ready.ObservedGeneration != m.Generation {
		state = modelState{bad, "Not ready", ""}
	}
	st := status{Tone: state.tone, Headline: state.headline, Text: []string{sentence(ready.Message)}}
	switch latestServes := serving != nil && latest != nil && serving.Digest == latest.Digest; {
	case serving == nil:
		st.Tone, st.Headline = bad, st.Headline+"; nothing is serving"
		st.Text = append(st.Text, "Forecasts that use this model give no answer, unless they pin a revision. "+said(&m, v1alpha1.ConditionServing))
	case latestServes && ready.Reason == v1alpha1.ReasonGatePassed:
		st.Headline += ", and is serving"
	case latestServes && ready.Reason == v1alpha1.ReasonGateFailed:
		st.Headline += ", but is still serving"
		st.Text = append(st.Text, "It passed the gate that it had when it was promoted, and serves until another revision passes.")
	default:
		st.Headline += "; an earlier revision is still serving"
		st.Text = append(st.Text, fmt.Sprintf("Forecasts use revision %s, which has a TSS of %s and was promoted at %s.",
			store.Digest(serving.Digest).Short(), decimal(serving.Skill.TSS), moment(serving.PromotedAt.Time)))
	}
	if state.cure != "" {
		st.Text = append(st.Text, "What to do: "+state.cure)
	}
	return st
}

// summary tells of the revision that the page describes, which need not be the one that serves.
func (s subject) summary(m Model) string {
	c, when := s.Model.Validation.Confusion, "In a typical test split"
	if s.operational() {
		when = "In testing"
	}
	text := fmt.Sprintf("%s it raised the alarm on %s of the cases that flared, and on %s of those that stayed quiet. "+
		"Of its %s alarms, %s were followed by a flare. A case is one region at one time.", when, share(c.TP, c.Positives()), share(c.FP, c.Negatives()), count(c.TP+c.FP), count(c.TP))
	switch {
	case v1alpha1.Condition(&m, v1alpha1.ConditionReady).Reason == v1alpha1.ReasonGatePassed:
		return text
	case m.Status.Serving != nil && m.Status.Serving.Digest == string(s.Digest):
		return fmt.Sprintf("The rest of this page describes the serving revision, %s. %s", s.Digest.Short(), text)
	}
	return fmt.Sprintf("The rest of this page describes the latest revision, %s, which is not serving. %s", s.Digest.Short(), text)
}

const paperCaution = "These scores overstate operational skill. They come from the paper's protocol: its random splits can put " +
	"one region in both training and testing, and the paper's sampling leaves out the regions that are hardest to call. " +
	"Compare them with the literature; do not plan work by them."

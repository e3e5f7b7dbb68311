package report

import (
	"fmt"
	"time"

	"github.com/flare-operator/flare-operator/internal/store"
)

// ModelState is what has become of a model's present spec.
type ModelState int

// The first four leave an older revision, or none, as the latest.
const (
	Waiting ModelState = iota
	Training
	Suspended
	Refused
	GateFailed
	ChallengeLost
	GatePassed
)

// Revision is one that was promoted.
type Revision struct {
	Digest     store.Digest
	TSS        float64
	PromotedAt time.Time
}

var modelStates = map[ModelState]struct {
	tone           tone
	headline, cure string
}{
	Waiting:   {bad, "Not ready", ""},
	Training:  {unknown, "Training a new revision", ""},
	Suspended: {unknown, "Suspended", ""},
	Refused:   {bad, "The spec cannot be used", "Correct the spec or its data, or revert the change."},
	GateFailed: {bad, "Failed the gate",
		"Revert the change, try other features or more data, or lower spec.thresholds if they ask for more than you need."},
	ChallengeLost: {unknown, "Passed the gate, but lost its challenge",
		"Nothing needs doing: the next revision will challenge again. If you expected a gain, check the newest data and the last change to the spec."},
	GatePassed: {good, "Passed the gate", ""},
}

// status says what happened to the spec, what serves, and what to do.
func (m Model) status() status {
	state := modelStates[m.State]
	st := status{Tone: state.tone, Headline: state.headline, Text: []string{sentence(m.Message)}}
	switch latestServes := m.Serving != nil && m.Serving.Digest == m.Latest; {
	case m.Serving == nil:
		st.Tone, st.Headline = bad, st.Headline+"; nothing is serving"
		st.Text = append(st.Text, "Forecasts that use this model give no answer, unless they pin a revision. "+sentence(m.NotServing))
	case latestServes && m.State == GatePassed:
		st.Headline += ", and is serving"
	case latestServes && m.State == GateFailed:
		st.Headline += ", but is still serving"
		st.Text = append(st.Text, "It passed the gate that it had when it was promoted, and serves until another revision passes.")
	default:
		st.Headline += "; an earlier revision is still serving"
		st.Text = append(st.Text, fmt.Sprintf("Forecasts use revision %s, which has a TSS of %s and was promoted at %s.",
			m.Serving.Digest.Short(), decimal(m.Serving.TSS), moment(m.Serving.PromotedAt)))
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
		"Of its %s alarms, %s were followed by a flare.", when, share(c.TP, c.Positives()), share(c.FP, c.Negatives()), count(c.TP+c.FP), count(c.TP))
	switch {
	case m.State == GatePassed:
		return text
	case m.Serving != nil && m.Serving.Digest == s.Digest:
		return fmt.Sprintf("The rest of this page describes the serving revision, %s. %s", s.Digest.Short(), text)
	}
	return fmt.Sprintf("The rest of this page describes the latest revision, %s, which is not serving. %s", s.Digest.Short(), text)
}

const paperCaution = "These scores overstate operational skill. They come from the paper's protocol: its random splits can put " +
	"one region in both training and testing, and the paper's sampling leaves out the regions that are hardest to call. " +
	"Compare them with the literature; do not plan work by them."

package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/model/study"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Model is a FlareModel, with the report of its latest revision.
type Model struct {
	v1alpha1.FlareModel
	// Card is nil if the model is not trained, if only the overview is wanted, or for the reason in Unavailable.
	Card        *registry.Card
	Unavailable string
}

// subject is the revision that an article describes.
type subject struct {
	*registry.Card
	painter
	// labels name the features in pictures.
	labels map[solar.Feature]string
}

func (m Model) simulated() bool {
	return m.Status.Simulated || m.Card != nil && (m.Card.Model.Simulated || m.Card.Dataset.Simulated)
}

func (m Model) describe(a article) article {
	if m.Card == nil {
		why := cmp.Or(m.Unavailable, "no revision has been trained yet")
		a.Sections = []section{{Title: "The model's report", Figures: []figure{figure{}.lacking(sentence(why))}}}
		return a
	}
	s := m.subject()
	a.Status.Text = append(a.Status.Text, s.summary(m))
	if !s.operational() {
		a.Status.Caution = paperCaution
	}
	sections := m.sections()
	contents := section{Title: "Contents"}
	for i := range sections {
		contents.Contents = append(contents.Contents, sections[i].anchor(a.ID)...)
	}
	a.Sections = append([]section{contents}, sections...)
	if s.Study != nil {
		a.Sections = slices.Insert(a.Sections, 0, s.asTrained().findings())
	}
	return a
}

func (m Model) subject() subject {
	s := subject{Card: m.Card, painter: painter{simulated: m.simulated()}}
	if s.Study != nil {
		s.labels = labelsOf(slices.Concat(s.Study.Features, each(s.Study.FScores, func(f study.FScore) solar.Feature { return f.Feature })))
	}
	return s
}

func (m Model) sections() []section {
	s := m.subject()
	sections := slices.Concat([]section{s.overview(), s.skill(), s.wholeDisk()}, s.outlook(), []section{s.candidates(), s.keywords(), s.asTrained().study()},
		s.provenance(), []section{s.repeat(m.Name), s.credit()})
	addFiles(sections, s.simulated)
	return sections
}

// Files gives each figure of the model's page as SVG, and its numbers as CSV.
func (m Model) Files() (files []File) {
	for _, sec := range m.sections() {
		for _, fig := range sec.Figures {
			files = append(files, fig.Files...)
		}
	}
	return files
}

// asTrained is the subject before any calibration, which is what its study speaks of.
func (s subject) asTrained() subject {
	if paper := s.Model.PaperValidation; paper != nil {
		s.Card = new(*s.Card)
		s.Model = new(*s.Model)
		s.Model.Protocol, s.Model.Validation = model.ProtocolPaper, *paper
		if s.Calibration != nil && s.Calibration.Candidates != nil {
			s.Model.Candidates = s.Calibration.Candidates
		}
	}
	return s
}

func (s subject) pretrained() bool { return s.Dataset.Rows == 0 }

func (s subject) operational() bool { return s.Model.Protocol == model.ProtocolOperational }

func (s subject) overview() section {
	m := s.Model
	facts := []fact{
		{"Target", s.target()},
		{"Class scale", scaleMeanings[m.Target.Scale]},
		{"Protocol", s.protocol()},
		{"Algorithm", fmt.Sprintf("%s (%s), tuned for %s", algorithmName(m.Algorithm), hyperparameters(m.Params), m.Metric)},
		{fmt.Sprintf("Features (%d)", len(m.Features)), featureList(m.Features)},
		{"Output", s.output()},
		{"Training", s.training()},
		{"Model digest", string(s.Digest)},
	}
	return section{Title: "The model", Facts: known(facts), Notes: m.Notes}
}

var scaleMeanings = map[solar.Scale]string{
	solar.ScaleCurrent: "Current: the true X-ray flux, as GOES 16 and later report it. Older classes are converted.",
	solar.ScaleAsReported: "As reported at the time. Until December 2019 fluxes were multiplied by 0.7, so that a C7.0 of then " +
		"is an M1.0 of today: a model trained on those years under-forecasts today's classes.",
}

func (s subject) target() string {
	target := s.Model.Target
	if target.Class == 0 {
		return "The table's own labels"
	}
	return fmt.Sprintf("A flare of class %s or above in a region within %g hours", target.Class, target.Horizon.Hours())
}

func (s subject) protocol() string {
	if s.Model.PaperValidation != nil {
		return "Trained under the paper's protocol, and then calibrated, tested and gated on operational rows."
	}
	if s.operational() {
		return "Operational: tested on later regions that the model had never seen, as in service. " +
			"Scaling, tuning, calibration and the alarm threshold saw training rows only."
	}
	return fmt.Sprintf("Paper: stratified random 4:1 splits (%d), as in Sinha et al. (2022). "+
		"The hyperparameters that won most splits are used for all of them.", len(s.Model.Validation.Splits))
}

func (s subject) output() string {
	if s.Model.Validation.BSS == nil {
		return "A score and an alarm. The score is not a probability, and gives no all-clear."
	}
	return "A calibrated probability, and an alarm when it is above " + percent(s.AlarmAbove)
}

func (s subject) training() string {
	text := count(s.Model.TrainRows) + " rows"
	if !s.Model.Trained.Start.IsZero() {
		text += ", " + period(s.Model.Trained)
	}
	if c := s.Calibration; c != nil && c.TrainRows > 0 {
		text = fmt.Sprintf("The classifier learnt from %s rows of %s, and was calibrated on %s rows of %s",
			count(c.TrainRows), s.Origin.Name, count(s.Model.TrainRows), c.Origin.Name)
	}
	if s.Model.Refit {
		return text + ". It was fitted again on all rows after validation, so the scores are those of its method."
	}
	return text + ". This is the very model that was tested."
}

// known leaves out the facts that have no value.
func known(facts []fact) []fact {
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Value == "" })
}

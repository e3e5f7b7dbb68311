package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func (s subject) provenance() []section {
	const title = "Where the data came from"
	if s.pretrained() {
		return []section{{Title: title, Facts: append(sources(s.Origin), fact{"Training", s.training()}), Text: []string{
			"This model is pretrained, so no FlareDataset here holds its rows. Its training period and its notes, under “The model”, " +
				"are its own record, and its scores were measured when it was trained.",
		}}}
	}
	sections := []section{describeData(title, s.Origin, s.Dataset)}
	if c := s.Calibration; c != nil {
		sections = append(sections, describeData("Where the calibration data came from", c.Origin, c.Dataset))
	}
	return sections
}

func sources(origin registry.Origin) []fact {
	return each(origin.Sources, func(source string) fact { return fact{"Source", source} })
}

func describeData(title string, origin registry.Origin, d dataset.Summary) section {
	facts := append([]fact{{"FlareDataset", origin.Name}, {"Dataset digest", string(origin.Digest)}}, sources(origin)...)
	facts = append(facts, fact{"Sampling", sampling(d)}, fact{"Rows", rows(d)}, fact{"Columns", featureList(d.Features)})
	if d.Sampling != dataset.Table {
		facts = append(facts,
			fact{"Regions", fmt.Sprintf("%s, of which %s flared", count(d.Regions), count(d.FlaringRegions))},
			fact{"Period", period(d.Period)},
			fact{"Gaps over a day", count(len(d.Gaps))},
			fact{"Angle limit", fmt.Sprintf("%g° from the line of sight", d.MaxAngle)},
			fact{"Target flares", fmt.Sprintf("%s. Of those, %s were tied to a region by their position, and %s fit no region and so label no row.",
				count(d.Flares.Target), count(d.Flares.ByPosition), count(d.Flares.Unassigned))},
		)
	}
	if len(d.Dropped) == 0 {
		facts = append(facts, fact{"Rows left out", "0"})
	}
	gaps := table{Caption: "Gaps, with no magnetic record or no flare coverage", Head: []string{"Period", "Days"}}
	for _, gap := range d.Gaps {
		gaps.add(period(gap), fmt.Sprintf("%.1f", gap.End.Sub(gap.Start).Hours()/24))
	}
	return section{
		Title: title, Facts: known(facts), Notes: d.Notes,
		Tables: filled(tally("Input rows left out", d.Dropped), tally("Entries of the flare list left out", d.Flares.Dropped), gaps),
	}
}

func sampling(d dataset.Summary) string {
	switch d.Sampling {
	case dataset.Operational:
		return "One row for each region every " + solar.FormatDuration(d.Cadence)
	case dataset.Sinha2022:
		return "One row before each target flare, and one for each region that stayed quiet"
	default:
		return "A table that was already labelled, with no times or regions"
	}
}

func rows(d dataset.Summary) string {
	return fmt.Sprintf("%s, of which %s (%s) flared", count(d.Rows), count(d.Positives), share(d.Positives, d.Rows))
}

func tally(caption string, counts solar.Tally) table {
	t := table{Caption: caption, Head: []string{"Reason", "Count"}}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		t.add(string(reason), count(counts[reason]))
	}
	return t
}

func (s subject) credit() section {
	data := "SHARP data are by courtesy of NASA/SDO and the HMI science team (Bobra et al. 2014). GOES flare lists are NOAA's. " +
		"Any other source above keeps the credit of its makers."
	if s.simulated {
		data = "The data are SIMULATED. They imitate the SHARP data of NASA/SDO's HMI science team and NOAA's GOES flare lists."
	}
	return section{Title: "Credit", Text: []string{
		"The classifiers and the study follow Sinha et al. (2022), “A Comparative Analysis of Machine-learning Models for " +
			"Solar Flare Forecasting”, The Astrophysical Journal 935:45.",
		data,
	}}
}

// repeat gives what it takes to make the revision again.
func (s subject) repeat(name string) section {
	sec := section{Title: "Repeating this run", Code: manifests(name, s.Card)}
	if s.Request.Spec == nil {
		sec.Text = []string{"This revision's report was made before specs were recorded. “flare trigger” trains it again, and records them."}
		return sec
	}
	sec.Text = []string{"Save these manifests, and give them to “flare run -f FILE --data-dir DIR” of the same version, with any files " +
		"that they name in DIR. The same input gives the same digests."}
	sec.Facts = []fact{{"Version", "flare-operator " + s.Request.Version}}
	if !s.pretrained() {
		sec.Text = append(sec.Text, "If a dataset's sources have grown since, give it an end that matches the period above.")
		sec.Facts = append(sec.Facts, fact{"Seed", fmt.Sprint(s.Request.Seed)})
	}
	return sec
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

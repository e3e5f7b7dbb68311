package report

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/model/study"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
)

// inwardLinks lead to a place on the page, or hold a file.
var inwardLinks = regexp.MustCompile(`href="(#|data:)[^"]*"`)

func TestEveryFigureIsDrawnAndStamped(t *testing.T) {
	m := Model{Card: sunCard(t)}
	m.Card.Origin.CrossCheck = &catalog.Counts{Strict: 1668, Unmatched: 23}
	page := render(t, m)
	figures := regexp.MustCompile(`<div class="figure"[^>]*>`).Split(page, -1)
	for _, title := range []string{"Confusion matrix", "Region reliability", "Figure 1.", "Figure 2.", "Figure 3.", "Figure 5.",
		"Figure 6.", "Figure 7.", "Figure 8.", "Figure 9.", "Figure 10.", "Figure 11."} {
		at := slices.IndexFunc(figures, func(f string) bool { return strings.HasPrefix(f, "\n<h4>"+title) })
		if at < 0 {
			t.Fatalf("%s is missing", title)
		}
		wantText(t, figures[at], "<svg", "<figcaption>", "<td>")
	}
	for _, svg := range pictures(t, page) {
		wantText(t, svg, ">SIMULATED DATA</text>")
	}
	tss := m.Card.Model.Validation.TSS
	wantText(t, page, "<title>SIMULATED", `<p class="simulated">`, "<td>1668</td>", "default-src 'none'",
		fmt.Sprintf("<th>TSS</th><td>%.3f (%.3f to %.3f)</td>", tss.Value, tss.Low, tss.High))
	if found := regexp.MustCompile(`<script|src=|href=|url\(|@import|overstate|Unavailable`).FindString(inwardLinks.ReplaceAllString(page, "")); found != "" {
		t.Errorf("the page holds %q", found)
	}
	if render(t, m) != page {
		t.Error("a second rendering differs")
	}
}

func TestMissingAnalysesSayWhy(t *testing.T) {
	card := tableCard(t, numbered("F", 1), asIs)
	wantText(t, render(t, Model{Card: card}), "Unavailable:</b> This dataset was not built from two",
		"Unavailable:</b> Removing features needs at least two.", "Partly unavailable:</b> Pairs need at least two features.")
	card.Study = &study.Study{}
	if got := strings.Count(render(t, Model{Card: card}), "holds no result"); got != 8 {
		t.Errorf("an empty study has %d figures with no result, want all but 1 and 3", got)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const markup = `"><u>&</svg>`
	card := tableCard(t, []solar.Feature{markup, "A\x01\n\xff" + markup}, asIs)
	card.Model.Notes, card.Dataset.Notes, card.Origin.Sources = []string{markup}, []string{markup}, []string{markup}
	card.Origin.Name, card.Verdict.Message, card.Study.Basis, card.Dataset.Dropped = markup, markup, markup, solar.Tally{markup: 1}
	m := Model{Card: card}
	m.Namespace, m.Name = markup, markup
	page := render(t, m, m)
	if strings.Contains(page, "<u>") {
		t.Error("markup reached the page")
	}
	wantText(t, strings.Join(pictures(t, page), ""), ">"+markup+"</text>")
}

func TestDegenerateFeatures(t *testing.T) {
	for name, c := range map[string]struct {
		features []solar.Feature
		value    func(int, float64) float64
	}{
		"one":        {numbered("F", 1), asIs},
		"200":        {numbered("F", 200), asIs},
		"long names": {numbered(strings.Repeat("W", 1000), 3), asIs},
		"constant":   {numbered("F", 4), func(column int, v float64) float64 { return []float64{v, 0, -7, 1e22}[column] }},
		"extreme": {numbered("F", 4), func(column int, v float64) float64 {
			return []float64{v * 1e90, v * 1e-200, 1e9 + v/1e5, math.Sinh(9 * v)}[column]
		}},
		"mostly empty": {numbered("F", 2), func(_ int, v float64) float64 { return math.Floor(max(v, 0) / 2) }},
	} {
		t.Run(name, func(t *testing.T) {
			page := render(t, Model{Card: tableCard(t, c.features, c.value)})
			for _, svg := range pictures(t, page) {
				if regexp.MustCompile(`W{40}[^<>"]*</text>`).MatchString(svg) {
					t.Error("a long name is drawn uncut")
				}
			}
			if cut := strings.Contains(page, "Only the best 24 of the 200"); cut != (len(c.features) == 200) {
				t.Errorf("the note on features left out is shown: %t", cut)
			}
			if len(page) > 2<<20 {
				t.Errorf("the page has %d bytes", len(page))
			}
		})
	}
}

func TestModelWithoutCardSaysWhy(t *testing.T) {
	var unhandled Model
	unhandled.Generation = 1
	wantText(t, render(t, unhandled), "✗ Not ready", "No revision has been trained yet.")
	wantText(t, render(t, Model{Unavailable: "the store is down"}), "Unavailable:</b> The store is down.")
}

func pretrainedCard(t *testing.T) *registry.Card {
	t.Helper()
	encoded, err := pretrained.Load("M-24h")
	check(t, err)
	finished, err := model.Decode(encoded)
	check(t, err)
	return &registry.Card{Model: finished, Origin: registry.Origin{Sources: []string{"Built-in model: M-24h"}}}
}

func TestPretrainedModel(t *testing.T) {
	card := pretrainedCard(t)
	page, disk := render(t, Model{Card: card}), card.Model.Disk
	pictures(t, page)
	wantText(t, page, "This model is pretrained", "Built-in model: M-24h", period(card.Model.Trained), "Whole disk: reliability diagram",
		">"+overRegions.format(disk.BSS)+"</td>",
		fmt.Sprintf("<th>Under 5%%</th><td>%s</td><td>%d</td>", count(disk.AllClears[2].Given), disk.AllClears[2].Wrong))
	if found := regexp.MustCompile(`0001-01-01|already labelled|Turn on`).FindString(page); found != "" {
		t.Errorf("the page describes a dataset that there is not: %q", found)
	}
}

func TestCalibratedModelShowsBothScores(t *testing.T) {
	card, operational := tableCard(t, numbered("F", 2), asIs), pretrainedCard(t).Model
	operational.PaperValidation = &card.Model.Validation
	card.Model, card.Calibration = operational, &registry.Calibration{Origin: registry.Origin{Name: "hourly-rows"}, Dataset: card.Dataset}
	paper := operational.PaperValidation.TSS
	wantText(t, render(t, Model{Card: card}), "Where the calibration data came from", "hourly-rows", "TSS (paper protocol)",
		fmt.Sprintf("<th>TSS</th><td>%.3f (", operational.Validation.TSS.Value), fmt.Sprintf("<th>TSS</th><td>%.3f ± %.3f</td></tr>", paper.Value, paper.Spread))
}

func TestLinearAxis(t *testing.T) {
	for _, c := range []struct {
		low, high float64
		want      string
	}{
		{0, 1, "0 0.2 0.4 0.6 0.8 1"},
		{0.81, 0.97, "0.8 0.85 0.9 0.95 1"},
		{-3e22, 4e22, "-4e22 -2e22 0 2e22 4e22"},
		{1, 1, "0.995 1"},
	} {
		var labels []string
		for _, tick := range linearAxis("", c.low, c.high, 5, 0.005).ticks {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%g to %g: got %s, want %s", c.low, c.high, got, c.want)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	m := Model{Card: sunCard(b)}
	for b.Loop() {
		render(b, m)
	}
}

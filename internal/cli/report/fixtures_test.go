package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/model/study"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
)

var made = time.Date(2015, time.March, 11, 0, 0, 0, 0, time.UTC)

var mClass = solar.Target{Class: solar.ClassM, Horizon: 24 * time.Hour, Scale: solar.ScaleCurrent}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// cardOf trains and studies a model, and passes the card through JSON as the store does.
func cardOf(t testing.TB, data *dataset.Dataset) *registry.Card {
	t.Helper()
	spec := model.Spec{Folds: 2, Splits: 2, Grid: model.Grid{C: []float64{1}, Gamma: []float64{0.1}, Neighbors: []int{3}, Trees: []int{5}}}
	trained, err := model.Train(t.Context(), data, spec)
	check(t, err)
	card := &registry.Card{Model: trained, AlarmAbove: trained.AlarmProbability(), Verdict: spec.Gate.Check(trained), Dataset: data.Summary}
	card.Study, err = study.Run(t.Context(), data, spec, trained)
	check(t, err)
	stored, err := json.Marshal(card)
	check(t, err)
	card, err = registry.DecodeCard(stored)
	check(t, err)
	return card
}

func sunCard(t testing.TB) *registry.Card {
	t.Helper()
	start := time.Date(2012, time.January, 1, 0, 0, 0, 0, time.UTC)
	sun := simulate.New(1, solar.Period{Start: start, End: start.AddDate(2, 0, 0)})
	data, err := dataset.Build(t.Context(),
		dataset.Spec{Sampling: dataset.Operational, Target: mClass, Cadence: 24 * time.Hour, MaxAngle: 70},
		source.Set{Sharp: sun, Flares: sun})
	check(t, err)
	return cardOf(t, data)
}

// tableCard has 45 rows, of which every third flared. value turns a number that is higher for those into a cell.
func tableCard(t testing.TB, features []solar.Feature, value func(column int, signal float64) float64) *registry.Card {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 0))
	data := &dataset.Dataset{Summary: dataset.Summary{Sampling: dataset.Table, Target: mClass, Features: features, Rows: 45, Positives: 15}}
	for row := range data.Rows {
		data.Labels = append(data.Labels, row%3 == 2)
		for column := range features {
			data.Values = append(data.Values, value(column, random.NormFloat64()+float64(row%3/2*2)))
		}
	}
	return cardOf(t, data)
}

func asIs(_ int, signal float64) float64 { return signal }

func numbered(prefix string, n int) []solar.Feature {
	features := make([]solar.Feature, n)
	for i := range features {
		features[i] = solar.Feature(fmt.Sprint(prefix, i))
	}
	return features
}

func render(t testing.TB, models ...Model) string {
	t.Helper()
	var page bytes.Buffer
	check(t, Write(&page, Page{Models: models, Made: made, Now: made}))
	return page.String()
}

func wantText(t *testing.T, page string, texts ...string) {
	t.Helper()
	page = html.UnescapeString(page)
	for _, text := range texts {
		if !strings.Contains(page, text) {
			t.Errorf("the page lacks %q", text)
		}
	}
}

var svgPattern = regexp.MustCompile(`(?s)<svg .*?</svg>`)

// pictures returns the page's SVGs, having checked that each is a sound file by itself.
func pictures(t *testing.T, page string) []string {
	t.Helper()
	found := svgPattern.FindAllString(page, -1)
	for _, svg := range found {
		wantSound(t, svg)
	}
	return found
}

func wantSound(t *testing.T, svg string) {
	t.Helper()
	if strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") {
		t.Errorf("a picture has a number that is not finite: %.200s", svg)
	}
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		_, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return
		}
		check(t, err)
	}
}

package ui

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/model/study"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// studiedCard has a study of many features, some with the longest name that the API allows.
func studiedCard(t *testing.T) *registry.Card {
	data := &dataset.Dataset{Summary: dataset.Summary{Sampling: dataset.Table, Simulated: true, Features: slices.Clone(solar.Keywords), Rows: 60, Positives: 20}}
	for i := range 3 {
		data.Features[i] = solar.Feature(fmt.Sprintf("TOTAL_UNSIGNED_CURRENT_HELICITY_%d_HOURS_BEFORE_OVER_THE_ALL_MASK", i))
	}
	random := rand.New(rand.NewPCG(1, 0))
	for row := range data.Rows {
		data.Labels = append(data.Labels, row%3 == 2)
		for column := range data.Features {
			data.Values = append(data.Values, random.NormFloat64()+float64(row%3/2*10)/float64(column+3))
		}
	}
	spec := model.Spec{Folds: 2, Splits: 2, Grid: model.Grid{C: []float64{1}, Gamma: []float64{0.1}, Neighbors: []int{3}, Trees: []int{5}}}
	trained, err := model.Train(t.Context(), data, spec)
	must(t, err)
	card := &registry.Card{Model: trained, Dataset: data.Summary}
	card.Study, err = study.Run(t.Context(), data, spec, trained)
	must(t, err)
	return card
}

const overflowingTexts = `[...document.querySelectorAll('svg text')].filter(text => {
	const inner = text.getBoundingClientRect(), outer = text.ownerSVGElement.getBoundingClientRect()
	return inner.left < outer.left - 1 || inner.right > outer.right + 1
}).map(text => text.textContent)`

// brokenWords lists the short words in tables' heads that are split over two lines.
const brokenWords = `[...document.querySelectorAll('thead th')].flatMap(th => [...th.textContent.matchAll(/\b\w{1,15}\b/g)].filter(word => {
	const range = new Range()
	range.setStart(th.firstChild, word.index)
	range.setEnd(th.firstChild, word.index + word[0].length)
	return range.getClientRects().length > 1
}))`

// markEdges opens every table, and writes a numbered mark in two opposite corners of each picture and at both ends
// of each table's last row. The marks take no room. It gives their number.
const markEdges = `(() => {
	let n = 0
	const mark = (parent, corner, text) => {
		parent.style.position = 'relative'
		parent.insertAdjacentHTML('beforeend', '<span style="position: absolute; font: 5px sans-serif; white-space: nowrap; ' + corner + '">' + text + '</span>')
	}
	document.querySelectorAll('details').forEach(details => details.open = true)
	for (const svg of document.querySelectorAll('.panels > :not(.cramped) svg')) {
		const {width, height} = svg.viewBox.baseVal
		svg.insertAdjacentHTML('beforeend', '<text y="6" font-size="6">from' + n + 'x</text>' +
			'<text x="' + width + '" y="' + (height - 2) + '" font-size="6" text-anchor="end">to' + n++ + 'x</text>')
	}
	for (const row of document.querySelectorAll('article tbody tr:last-child')) {
		mark(row.firstElementChild, 'top: 0; left: 0', 'from' + n + 'x')
		mark(row.lastElementChild, 'bottom: 0; right: 0', 'to' + n++ + 'x')
	}
	return n
})()`

// printed gives the text of each A4 page.
func (b *browser) printed(t *testing.T, landscape bool) []string {
	t.Helper()
	var pdf struct{ Data []byte }
	b.call(t, "Page.printToPDF", object{"paperWidth": 8.27, "paperHeight": 11.69, "landscape": landscape}, &pdf)
	if dir := os.Getenv("FLARE_SCREENSHOTS"); dir != "" {
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-landscape-%t.pdf", filepath.Base(t.Name()), landscape)), pdf.Data, 0o600))
	}
	command := exec.Command(tool(t, "pdftotext"), "-raw", "-", "-")
	command.Stdin = bytes.NewReader(pdf.Data)
	text, err := command.Output()
	must(t, err)
	return strings.Split(string(text), "\f")
}

func TestPrintingLosesNothing(t *testing.T) {
	b := startBrowser(t)
	for name, change := range map[string]func(*cluster){
		"operational": func(*cluster) {},
		"study":       func(c *cluster) { c.card = studiedCard(t) },
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t)
			change(c)
			b.open(t, c.save(t))
			b.checkLayout(t)
			if cut := b.evaluate(t, overflowingTexts); cut != "" {
				t.Errorf("texts run out of their pictures: %s", cut)
			}
			marks, _ := strconv.Atoi(b.evaluate(t, markEdges))
			if marks < 20 {
				t.Fatalf("the report has %d pictures and tables", marks)
			}
			for _, landscape := range []bool{false, true} {
				pages := b.printed(t, landscape)
				for i := range marks {
					from, to := fmt.Sprintf("from%dx", i), fmt.Sprintf("to%dx", i)
					if !slices.ContainsFunc(pages, func(page string) bool { return strings.Contains(page, from) && strings.Contains(page, to) }) {
						t.Errorf("landscape %t: no page holds both edges of picture or table %d", landscape, i)
					}
				}
			}
			// Chromium shrinks a page that is too wide, which other browsers cut off.
			b.call(t, "Emulation.setEmulatedMedia", object{"media": "print"}, nil)
			b.call(t, "Emulation.setDeviceMetricsOverride", object{"width": 718, "height": 1047, "deviceScaleFactor": 1, "mobile": false}, nil)
			if got := b.evaluate(t, "document.documentElement.scrollWidth"); got != "718" {
				t.Errorf("the printed page is %s px wide, and A4 has room for 718", got)
			}
			if broken := b.evaluate(t, brokenWords); broken != "" {
				t.Errorf("words are split over two lines: %s", broken)
			}
			b.call(t, "Emulation.setEmulatedMedia", object{"media": ""}, nil)
		})
	}
}

func TestAFigureIsSavedFromTheLivePage(t *testing.T) {
	b, dir := startBrowser(t), t.TempDir()
	address, _ := newCluster(t).serve(t)
	b.open(t, address+modelPage)
	b.call(t, "Page.setDownloadBehavior", object{"behavior": "allow", "downloadPath": dir}, nil)
	b.evaluate(t, `document.querySelector('a[download="confusion-matrix.svg"]').click()`)
	testcluster.Eventually(t, "the download", func() bool {
		saved, _ := os.ReadFile(filepath.Join(dir, "confusion-matrix.svg"))
		return bytes.HasSuffix(saved, []byte("</svg>"))
	})
	b.open(t, "file://"+filepath.Join(dir, "confusion-matrix.svg"))
	if got := b.evaluate(t, "document.documentElement.localName + document.documentElement.textContent"); !strings.HasPrefix(got, "svg") || !strings.Contains(got, "False alarms") {
		t.Errorf("the file opens as %.200s", got)
	}
}

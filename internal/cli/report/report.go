// Package report writes what is known of forecasts, models and datasets as one self-contained HTML page.
package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed board.html
	boardHTML string
	//go:embed page.css
	pageCSS string
	//go:embed board.css
	boardCSS string
	//go:embed live.js
	liveJS string

	pageTemplate = template.Must(template.New("page").Parse(strings.TrimSpace(pageHTML) + boardHTML))
	scriptDigest = sha256.Sum256([]byte(liveJS))
)

// Policy is the content security policy of every page: only our own script runs, and it reaches only the page's own server.
var Policy = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'self'; connect-src 'self'; " +
	"script-src 'sha256-" + base64.StdEncoding.EncodeToString(scriptDigest[:]) + "'"

// The kinds, as they stand in the paths of live pages.
const (
	ForecastPath = "forecast"
	ModelPath    = "model"
)

// Page is what a report covers.
type Page struct {
	Forecasts []Forecast
	Models    []Model
	// Datasets stand in the overview only.
	Datasets []Object
	// Backtest comes first, unless it is nil.
	Backtest *Backtest
	// Overview leaves out all but the list of the objects.
	Overview bool
	// Problems say what could not be read at all.
	Problems []string
	// Missing is set if the object that was asked for is not there.
	Missing *Missing

	// Made is when the page was made, and Now the time that its forecasts were judged by. They differ in a replay.
	Made, Now time.Time
	// Live is nil for a page that is saved.
	Live *Live
}

// Missing says why there is no such object, and what to do.
type Missing struct {
	Headline string
	Text     []string
}

// Live makes a page that keeps itself up to date.
type Live struct {
	// Root is the overview's path, with a final slash. Under it are KIND/NAMESPACE/NAME.
	Root    string
	Refresh time.Duration
	// Patience is how long an update may take before the page hides what it says.
	Patience time.Duration
}

// Object is what every kind has.
type Object struct {
	Namespace, Name string
	Simulated       bool
	// Ready and Message are its condition of that name.
	Ready   bool
	Message string
}

func (o Object) title() string { return path.Join(o.Namespace, o.Name) }

func (o Object) status() status {
	if o.Ready {
		return status{Tone: working, Headline: "Ready", Text: []string{sentence(o.Message)}}
	}
	return status{Tone: bad, Headline: "Not ready", Text: []string{sentence(o.Message)}}
}

// Write renders the page, which loads nothing, and has a script only if it is live. Equal pages give equal bytes.
func Write(w io.Writer, page Page) error {
	view := document{
		Style: template.CSS(pageCSS + boardCSS), Policy: Policy, Made: moment(page.Made),
		Problems: each(page.Problems, sentence), Missing: page.Missing, Live: page.reloading(),
	}
	if page.Now.Sub(page.Made).Abs() > time.Minute {
		view.Replay = moment(page.Now)
	}
	var entries []article
	for i, f := range page.Forecasts {
		entry := f.entry(page, i)
		if entries = append(entries, entry); !page.Overview {
			view.Articles = append(view.Articles, f.describe(entry, page))
		}
	}
	for i, m := range page.Models {
		entry := article{ID: anchor(ModelPath, i), Kind: modelKind, Title: m.title(), Simulated: m.simulated(), Status: m.status()}
		entry.Link, entry.problem = page.link(ModelPath, m.Object, i), entry.Status.Tone == bad
		if entries = append(entries, entry); !page.Overview {
			view.Articles = append(view.Articles, m.describe(entry))
		}
	}
	for _, d := range page.Datasets {
		entries = append(entries, article{Kind: datasetKind, Title: d.title(), Simulated: d.Simulated, Status: d.status(), problem: !d.Ready})
	}
	if len(view.Articles) != 1 || len(page.Datasets) > 0 {
		view.Groups = overview(entries)
	}
	view.Wall = page.Overview || len(page.Forecasts) > 0
	if page.Backtest != nil {
		view.Articles = slices.Insert(view.Articles, 0, page.Backtest.describe())
	}
	view.Simulated = slices.ContainsFunc(slices.Concat(view.Articles, entries), func(a article) bool { return a.Simulated })
	return pageTemplate.Execute(w, view)
}

const forecastKind, modelKind, datasetKind = "FlareForecast", "FlareModel", "FlareDataset"

// overview puts problems first, then the forecasts that are not clear. Only an all-clear looks like one.
func overview(entries []article) []group {
	groups := []group{{Title: "Needs attention"}, {Title: "Forecasts"}, {Title: "Models"}, {Title: "Datasets"}}
	for _, entry := range entries {
		if entry.Kind != forecastKind && entry.Status.Tone == good {
			entry.Status.Tone = working
		}
		at := map[string]int{forecastKind: 1, modelKind: 2, datasetKind: 3}[entry.Kind]
		if entry.problem {
			at = 0
		}
		groups[at].Entries = append(groups[at].Entries, entry)
	}
	rank := map[tone]int{bad: -1, good: 1}
	slices.SortStableFunc(groups[1].Entries, func(a, b article) int { return rank[a.Status.Tone] - rank[b.Status.Tone] })
	return slices.DeleteFunc(groups, func(g group) bool { return len(g.Entries) == 0 })
}

func anchor(kind string, index int) string { return fmt.Sprintf("%s-%d", kind, index+1) }

// link leads to an object's article. index is its place on a saved page, or negative if it has none.
func (p Page) link(kind string, o Object, index int) string {
	switch {
	case p.Live != nil:
		return p.Live.Root + kind + "/" + url.PathEscape(o.Namespace) + "/" + url.PathEscape(o.Name)
	case index < 0:
		return ""
	}
	return "#" + anchor(kind, index)
}

// reloading lets no all-clear stay in view past its end.
func (p Page) reloading() *reloading {
	if p.Live == nil {
		return nil
	}
	refresh, expiry := p.Live.Refresh, p.Live.Refresh+p.Live.Patience
	for _, f := range p.Forecasts {
		if left := f.ClearUntil.Sub(p.Now); f.Answer == forecast.Clear {
			refresh, expiry = min(refresh, left), min(expiry, left)
		}
	}
	return &reloading{Script: template.JS(liveJS), Root: p.Live.Root, Refresh: max(1, int(math.Ceil(refresh.Seconds()))), Expiry: int(expiry.Seconds())}
}

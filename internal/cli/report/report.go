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

	"github.com/flare-operator/flare-operator/api/v1alpha1"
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
	Datasets []*v1alpha1.FlareDataset
	// Backtest comes first, unless it is nil.
	Backtest *Backtest
	// Overview leaves out all but the list of the objects.
	Overview bool
	// Asked is the query in a live page's address.
	Asked url.Values
	// Problems say what could not be read at all.
	Problems []string
	// Missing is set if the object that was asked for is not there.
	Missing *Missing

	// Made is when the page was made, and Now the time that its forecasts are judged by. They differ in a replay.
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
	Root string
	// Key lets the page find the Root of its server's next run, and tell that server's replies from a stranger's.
	Key     string
	Refresh time.Duration
	// Patience is how long an update may take before the page hides what it says.
	Patience time.Duration
}

// entryOf starts an object's entry in the overview, with what its condition Ready says.
func entryOf(object v1alpha1.Object, simulated bool) article {
	entry := article{Kind: v1alpha1.KindOf(object), Title: path.Join(object.GetNamespace(), object.GetName()), Simulated: simulated}
	entry.Status = status{Tone: working, Headline: "Ready", Text: []string{said(object, v1alpha1.ConditionReady)}}
	if !v1alpha1.Holds(object, v1alpha1.ConditionReady) {
		entry.Status.Tone, entry.Status.Headline, entry.problem = bad, "Not ready", true
	}
	return entry
}

// said is a condition's message.
func said(object v1alpha1.Object, conditionType string) string {
	return sentence(v1alpha1.Condition(object, conditionType).Message)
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
		f.verdict = f.judge(page.Now)
		entry := f.entry(page, i)
		if entries = append(entries, entry); !page.Overview {
			view.Articles = append(view.Articles, f.describe(entry, page))
		}
	}
	for i, m := range page.Models {
		entry := entryOf(&m.FlareModel, m.simulated())
		entry.ID, entry.Link, entry.Status = anchor(ModelPath, i), page.link(ModelPath, m.Namespace, m.Name, i), m.status()
		entry.problem = entry.Status.Tone == bad
		if entries = append(entries, entry); !page.Overview {
			view.Articles = append(view.Articles, m.describe(entry))
		}
	}
	for _, d := range page.Datasets {
		entries = append(entries, entryOf(d, d.Status.Simulated))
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

// overview puts problems first, then the forecasts that are not clear. Only an all-clear looks like one.
func overview(entries []article) []group {
	groups := []group{{Title: "Needs attention"}, {Title: "Forecasts"}, {Title: "Models"}, {Title: "Datasets"}}
	for _, entry := range entries {
		if entry.Kind != v1alpha1.KindForecast && entry.Status.Tone == good {
			entry.Status.Tone = working
		}
		at := map[string]int{v1alpha1.KindForecast: 1, v1alpha1.KindModel: 2, v1alpha1.KindDataset: 3}[entry.Kind]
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
func (p Page) link(kind, namespace, name string, index int) string {
	switch {
	case p.Live != nil:
		return p.Live.Root + kind + "/" + url.PathEscape(namespace) + "/" + url.PathEscape(name)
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
		if verdict := f.judge(p.Now); verdict.Answer == forecast.Clear {
			left := verdict.Until.Sub(p.Now)
			refresh, expiry = min(refresh, left), min(expiry, left)
		}
	}
	return &reloading{Script: template.JS(liveJS), Root: p.Live.Root, Key: p.Live.Key, Refresh: max(1, int(math.Ceil(refresh.Seconds()))), Expiry: int(expiry.Seconds())}
}

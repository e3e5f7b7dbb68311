// Package report writes what is known of forecasts, models and datasets as one self-contained HTML page.
package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"net/url"
	"path"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string

	pageTemplate = template.Must(template.New("page").Parse(pageHTML))
)

// Policy is the content security policy of every page: no script runs, and nothing is loaded.
const Policy = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"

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

	// Made is when the page was made, and Now the time that its forecasts were judged by. They differ in a replay.
	Made, Now time.Time
	// Live is nil for a page that is saved.
	Live *Live
}

// Live makes a page that reloads itself.
type Live struct {
	// Root is the overview's path, with a final slash. Under it are KIND/NAMESPACE/NAME.
	Root    string
	Refresh time.Duration
	// Patience is how long a reload may take before the page hides what it says.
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
		return status{Tone: good, Headline: "Ready", Text: []string{sentence(o.Message)}}
	}
	return status{Tone: bad, Headline: "Not ready", Text: []string{sentence(o.Message)}}
}

// Write renders the page, which has no scripts and loads nothing. Equal pages give equal bytes.
func Write(w io.Writer, page Page) error {
	view := document{Style: template.CSS(pageCSS), Policy: Policy, Made: moment(page.Made), Problems: each(page.Problems, sentence), Live: page.reloading()}
	if page.Now.Sub(page.Made).Abs() > time.Minute {
		view.Replay = moment(page.Now)
	}
	forecasts, models, datasets := group{Title: "Forecasts"}, group{Title: "Models"}, group{Title: "Datasets"}
	for i, f := range page.Forecasts {
		entry := article{ID: anchor(ForecastPath, i), Kind: "FlareForecast", Title: f.title(), Simulated: f.Simulated, Stale: f.Stale, Status: f.status(page)}
		entry.Link = page.link(ForecastPath, f.Object, i)
		forecasts.Entries = append(forecasts.Entries, entry)
		if !page.Overview {
			view.Articles = append(view.Articles, f.describe(entry, page))
		}
	}
	for i, m := range page.Models {
		entry := article{ID: anchor(ModelPath, i), Kind: "FlareModel", Title: m.title(), Simulated: m.simulated(), Status: m.status()}
		entry.Link = page.link(ModelPath, m.Object, i)
		models.Entries = append(models.Entries, entry)
		if !page.Overview {
			view.Articles = append(view.Articles, m.describe(entry))
		}
	}
	for _, d := range page.Datasets {
		datasets.Entries = append(datasets.Entries, article{Title: d.title(), Simulated: d.Simulated, Status: d.status()})
	}
	if len(view.Articles) != 1 || len(page.Datasets) > 0 {
		view.Groups = slices.DeleteFunc([]group{forecasts, models, datasets}, func(g group) bool { return len(g.Entries) == 0 })
	}
	if page.Backtest != nil {
		view.Articles = slices.Insert(view.Articles, 0, page.Backtest.describe())
	}
	view.Simulated = slices.ContainsFunc(slices.Concat(view.Articles, forecasts.Entries, models.Entries, datasets.Entries),
		func(a article) bool { return a.Simulated })
	return pageTemplate.Execute(w, view)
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
	return &reloading{Root: p.Live.Root, Refresh: max(1, int(math.Ceil(refresh.Seconds()))), Expiry: int(expiry.Seconds())}
}

// Package report writes what is known of trained models as one self-contained HTML page.
package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"

	"github.com/flare-operator/flare-operator/internal/invalid"
	"github.com/flare-operator/flare-operator/internal/revision"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string

	pageTemplate = template.Must(template.New("page").Parse(pageHTML))
)

// Page is what a report covers.
type Page struct {
	Models []Model
}

// Model is one revision of a FlareModel.
type Model struct {
	Namespace, Name string
	Card            *revision.Card
	// Serving says that this very revision is the one serving.
	Serving bool
}

// Write renders the page, which has no scripts and loads nothing. Equal pages give equal bytes.
func Write(w io.Writer, page Page) error {
	view := document{Style: template.CSS(pageCSS)}
	for i, m := range page.Models {
		if m.Card == nil || m.Card.Model == nil {
			return invalid.Errorf("model %q has nothing to report: wait until it is trained", m.Name)
		}
		described := describeModel(m)
		described.ID = fmt.Sprintf("model-%d", i+1)
		view.Articles = append(view.Articles, described)
		view.Simulated = view.Simulated || described.Simulated
	}
	return pageTemplate.Execute(w, view)
}

package report

import (
	"html/template"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
)

// document is what the template lays out. It knows nothing of models, so any subject can be an article.
type document struct {
	Style  template.CSS
	Policy string
	// Replay is the time that the page speaks of, if that is not when it was Made.
	Made, Replay string
	Live         *reloading
	// Simulated says that something on the page is.
	Simulated bool
	// Wall lets the page fill a wide screen.
	Wall     bool
	Problems []string
	Missing  *Missing
	// Groups make the overview.
	Groups   []group
	Articles []article
}

// reloading has times in seconds. At Expiry, a page that is still in view covers itself.
type reloading struct {
	Script          template.JS
	Root, Key       string
	Refresh, Expiry int
}

type group struct {
	Title   string
	Entries []article
}

type article struct {
	ID, Kind, Title string
	// Link leads from the overview to the article.
	Link      string
	Simulated bool
	// Stale says why the article is out of date.
	Stale  string
	Status status
	// Glance is what the overview adds to a forecast's status, and Board what its article shows before the Sections.
	Glance   *glance
	Board    *board
	Sections []section
	// problem puts it at the top of the overview.
	problem bool
}

// tone is a class of the style sheet.
type tone string

const (
	good    tone = "good"
	bad     tone = "bad"
	unknown tone = "unknown"
	// working is for an object that is in order, which says nothing of the Sun.
	working tone = "working"
)

// Sign says what the tone's colour does.
func (t tone) Sign() string { return map[tone]string{good: "✓", bad: "✗", unknown: "?"}[t] }

// status is the first thing that a reader sees of an article.
type status struct {
	Tone     tone
	Headline string
	Text     []string
	// Figure is one number in large type.
	Figure *fact
	// Caution limits what the article's numbers mean.
	Caution string
}

type link struct{ Text, To string }

// section shows its fields in this order.
type section struct {
	ID, Title string
	Text      []string
	Contents  []link
	Facts     []fact
	// Code is shown as it is.
	Code   string
	Link   *link
	Tables []table
	// Terms explain the words in the tables.
	Terms   []fact
	Figures []figure
	Notes   []string
}

// anchor gives the section and its numbered figures their IDs, and returns the links to them.
func (s *section) anchor(article string) []link {
	s.ID = article + "-" + slug(s.Title)
	links := []link{{s.Title, "#" + s.ID}}
	for i, fig := range s.Figures {
		if strings.HasPrefix(fig.Title, "Figure ") {
			s.Figures[i].ID = article + "-" + slug(fig.Title)
			links = append(links, link{fig.Title, "#" + s.Figures[i].ID})
		}
	}
	return links
}

type fact struct{ Name, Value string }

// table heads each row with its first cell.
type table struct {
	Caption string
	Head    []string
	Rows    [][]string
	// Words says that the cells are text, to be wrapped, rather than numbers to be aligned.
	Words bool
	// Stacked sets the cells under each other on a narrow screen, where scrolling would hide what matters.
	Stacked bool
}

func (t *table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

// filled leaves out the tables that have no rows.
func filled(tables ...table) []table {
	return slices.DeleteFunc(tables, func(t table) bool { return len(t.Rows) == 0 })
}

type figure struct {
	ID, Title string
	Panels    []panel
	Caption   string
	// Unavailable says why the figure, or a part of it, is missing.
	Unavailable []string
	// Tables hold the numbers that the panels draw. A model's figures keep one plain number to a cell, for their Files.
	Tables []table
	Files  []File
}

// panel is a picture that stands alone, with its own title.
type panel struct {
	SVG template.HTML
	// Wide panels take a whole row, and scroll rather than shrink on a narrow screen.
	Wide bool
	// Only names the screens that show the panel, roomy or cramped, if it is one of two drawings of a chart.
	Only string
	size vg.Point
}

func (f figure) lacking(reason string) figure {
	f.Unavailable = append(f.Unavailable, reason)
	return f
}

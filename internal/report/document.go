package report

import "html/template"

// document is what the template lays out. It knows nothing of models, so any subject can be an article.
type document struct {
	Style template.CSS
	// Simulated says that some article is.
	Simulated bool
	Articles  []article
}

type article struct {
	ID, Kind, Title string
	Simulated       bool
	Status          status
	Sections        []section
}

// status is the first thing that a reader sees of an article.
type status struct {
	Good     bool
	Headline string
	Text     []string
	// Caution limits what the article's numbers mean.
	Caution string
}

// section shows its fields in this order.
type section struct {
	Title  string
	Text   []string
	Facts  []fact
	Tables []table
	// Terms explain the words in the tables.
	Terms   []fact
	Figures []figure
	Notes   []string
}

type fact struct{ Name, Value string }

// table heads each row with its first cell.
type table struct {
	Caption string
	Head    []string
	Rows    [][]string
	// Words says that the cells are text, to be wrapped, rather than numbers to be aligned.
	Words bool
}

func (t *table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

type figure struct {
	Title   string
	Panels  []panel
	Caption string
	// Unavailable says why the figure, or a part of it, is missing.
	Unavailable []string
	// Tables hold the numbers that the panels draw.
	Tables []table
}

// panel is a picture that stands alone, with its own title.
type panel struct {
	SVG template.HTML
	// Wide panels take a whole row, and scroll rather than shrink on a narrow screen.
	Wide bool
}

func (f figure) lacking(reason string) figure {
	f.Unavailable = append(f.Unavailable, reason)
	return f
}

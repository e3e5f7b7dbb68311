package report

import (
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/flare-operator/flare-operator/internal/forecast/export"
)

// File is a figure or its numbers, to be used outside the page.
type File struct {
	Name, MediaType string
	Data            []byte
}

// Address holds the file itself, so that a saved page needs nothing beside it.
func (f File) Address() template.URL {
	return template.URL("data:" + f.MediaType + ";base64," + base64.StdEncoding.EncodeToString(f.Data))
}

var (
	afterFirstClause = regexp.MustCompile(`[.:].*`)
	notAlphanumeric  = regexp.MustCompile(`[^a-z0-9]+`)
)

// slug turns the first clause of a title into a name for a file or an anchor.
func slug(title string) string {
	return strings.Trim(notAlphanumeric.ReplaceAllString(strings.ToLower(afterFirstClause.ReplaceAllString(title, "")), "-"), "-")
}

// addFiles lets each figure of the sections be saved.
func addFiles(sections []section, simulated bool) {
	for _, sec := range sections {
		for i, fig := range sec.Figures {
			sec.Figures[i].Files = fig.files(simulated)
		}
	}
}

func (f figure) files(simulated bool) []File {
	if len(f.Panels) == 0 {
		return nil
	}
	files := []File{{slug(f.Title) + ".svg", "image/svg+xml", sheet(f.Panels)}}
	for _, t := range f.Tables {
		name := slug(f.Title)
		if len(f.Tables) > 1 {
			name += "-" + slug(t.Caption)
		}
		files = append(files, File{name + ".csv", "text/csv", t.csv(simulated)})
	}
	return files
}

// sheet sets panels in rows, as the page does, in one SVG file.
func sheet(panels []panel) []byte {
	const gap = wide - 2*narrow
	var body strings.Builder
	var at, size vg.Point
	for _, p := range panels {
		if at.X+p.size.X > wide {
			at = vg.Point{Y: size.Y + gap}
		}
		fmt.Fprintf(&body, `<svg x="%g" y="%g" width="%g" height="%g"%s`, at.X, at.Y, p.size.X, p.size.Y, strings.TrimPrefix(string(p.SVG), "<svg"))
		size = vg.Point{X: max(size.X, at.X+p.size.X), Y: max(size.Y, at.Y+p.size.Y)}
		at.X += p.size.X + gap
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]gpt" height="%[2]gpt" viewBox="0 0 %[1]g %[2]g">%[3]s</svg>`,
		size.X, size.Y, body.String())
}

func (t table) csv(simulated bool) []byte {
	var file bytes.Buffer
	rows := each(slices.Concat([][]string{t.Head}, t.Rows), func(row []string) []string {
		row = each(row, func(cell string) string {
			if _, err := strconv.ParseFloat(cell, 64); err != nil {
				return export.Text(cell)
			}
			return cell
		})
		if simulated {
			row = append(row, "SIMULATED")
		}
		return row
	})
	_ = csv.NewWriter(&file).WriteAll(rows) // A Buffer never fails.
	return file.Bytes()
}

package tabular

import (
	"bytes"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const delimiters = ",;\t|"

// openCSV finds the header. Spaces part the values only if nothing else does, since a title has spaces too.
func openCSV(text func() (io.Reader, error), h *header, options Options) (*csvRows, error) {
	parting := delimiters
	best, lines, err := findHeader(text, parting, options)
	if err == nil && !best.complete && (best.comment || len(best.header.names) == 1) {
		if spaced, rest, err := findHeader(text, " ", options); err == nil && spaced.score > best.score {
			best, lines, parting = spaced, rest, " "
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(best.header.names) == 0:
		return nil, invalid.Errorf("the file is empty; it needs a header and rows")
	}
	*h = best.header
	if err := options.check(h); err != nil {
		return nil, err
	}
	indexed := false
	if !best.padded {
		indexed = newCSVRows(lines, h).showsIndex()
		if _, lines, err = findHeader(text, parting, options); err != nil {
			return nil, err
		}
	}
	rows := newCSVRows(lines, h)
	rows.indexed = indexed
	return rows, nil
}

// findHeader returns the first line that has the required columns, and the lines after it. Failing that, it
// returns the line that looks most like a header.
func findHeader(text func() (io.Reader, error), delimiters string, options Options) (best headerLine, rest *lines, err error) {
	r, err := text()
	if err != nil {
		return best, nil, err
	}
	// A header inside a comment, as NumPy writes it, counts only if no plain one follows at once.
	for rest = newLines(r); rest.number < maxTitleRows && (!best.complete || best.comment); {
		line, err := rest.next()
		if err == io.EOF { //nolint:errorlint // a failure that wraps io.EOF must not pass for the end of the file
			break
		}
		if err != nil {
			return best, nil, err
		}
		candidate := bestReading(line, delimiters, options)
		if best.complete && !candidate.complete && !candidate.comment && len(candidate.header.names) > 0 {
			rest.begin(line)
			break
		}
		if candidate.complete || !best.complete && candidate.score > best.score {
			best = candidate
		}
		if candidate.complete && candidate.header.firstRow != nil && !candidate.comment {
			rest.begin(line)
		}
	}
	return best, rest, nil
}

// headerLine is a line read as if it were the header.
type headerLine struct {
	header header
	// padded says that it ends in columns without a name.
	comment, complete, padded bool
	score                     int
}

// bestReading picks the delimiter that shows the most required columns, and then the most names.
func bestReading(line []byte, delimiters string, options Options) (best headerLine) {
	line, comment := bytes.CutPrefix(tightenQuotes(line), []byte("#"))
	if comment && bytes.HasPrefix(line, []byte(" - ")) { // ECSV describes each column in such a line
		return headerLine{comment: true}
	}
	for _, delimiter := range delimiters {
		names, _ := newCSVReader(bytes.NewReader(line), delimiter).Read() // only an empty line fails
		h := options.headerOf(names[:min(len(names), maxColumns+1)])
		h.delimiter = delimiter
		width, lacking := len(h.names), len(options.lacks(&h))
		found := len(options.Required) + len(options.Columns) - lacking
		if score := found*2*maxColumns + h.words() + min(width, 2); score > best.score {
			best = headerLine{header: h, score: score, complete: lacking == 0 && width > 1 || width > maxColumns, padded: width < len(names)}
		}
	}
	best.comment = comment
	return best
}

// isValue matches a number, a date or a time of day, which columns are seldom titled.
var isValue = regexp.MustCompile(`^\s*[-+]?\d+(?:\s*$|[-./]\w)|\d:\d\d`)

// isRow reports a line of values. The titles 0, 1, 2 and so on are those that pandas gives to columns without any.
func isRow(cells []string) bool {
	for i, cell := range slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }) {
		if cell != strconv.Itoa(i) {
			return slices.ContainsFunc(cells, isValue.MatchString)
		}
	}
	return false
}

func numberedTitle(column int) string { return "column" + strconv.Itoa(column+1) }

// headerOf reads a line as the header. A column that is asked for by its number, such as column3, takes that for its
// title; it may be the first past the header's end. A line of values is then the first row of a file with no header.
func (o Options) headerOf(cells []string) header {
	names := trimEnd(cells, 0)
	numbered := o.numberedColumns()
	if numbered != nil && isRow(names) {
		return headerOver(cells)
	}
	for _, column := range numbered {
		if slices.Contains(names, numberedTitle(column)) {
			continue
		}
		if column == len(names) && column > 1 {
			names = append(names, "")
		}
		if column < len(names) {
			names[column] = numberedTitle(column)
		}
	}
	return newHeader(names)
}

// headerOver numbers the columns of a file with no header.
func headerOver(row []string) header {
	names := make([]string, len(row))
	for column := range names {
		names[column] = numberedTitle(column)
	}
	h := newHeader(names)
	h.firstRow = row
	return h
}

// numberedColumns returns the indexes of the columns that are asked for by number, in order.
func (o Options) numberedColumns() (columns []int) {
	titles := slices.Collect(maps.Values(o.Columns))
	for _, group := range o.Required {
		if group[0].Field != "" {
			titles = append(titles, group[0].Titles...)
		}
	}
	for _, title := range titles {
		if digits, found := strings.CutPrefix(title, "column"); found && integer(digits) > 0 {
			columns = append(columns, integer(digits)-1)
		}
	}
	slices.Sort(columns)
	return columns
}

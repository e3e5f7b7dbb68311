package tabular

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const delimiters = ",;\t|"

type csvRows struct {
	lines     *lines
	header    *header
	delimiter byte

	row    []byte
	fields []span
	line   int    // where the row starts
	joined []byte // holds a row that spans lines
	recent recentValues
	// hashed is the first line of a whole row that starts with #, and unhashed whether any other was seen.
	hashed   int
	unhashed bool
}

func openCSV(r io.Reader, h *header, required [][]string) (*csvRows, error) {
	lines := newLines(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	c := &csvRows{lines: lines, header: h}
	// A header inside a comment, as NumPy writes it, counts only if no plain one follows at once.
	var best headerLine
	for lines.number < maxTitleRows {
		line, err := lines.next()
		if err == io.EOF { //nolint:errorlint // a failure that wraps io.EOF must not pass for the end of the file
			break
		}
		if err != nil {
			return nil, err
		}
		candidate := bestReading(line, required)
		if best.complete && !candidate.complete && !candidate.comment && len(candidate.header.names) > 0 {
			lines.unread()
			break
		}
		if candidate.complete || !best.complete && candidate.score > best.score {
			best = candidate
		}
		if candidate.complete && !candidate.comment {
			break
		}
	}
	if len(best.header.names) == 0 {
		return nil, invalid.Errorf("the file is empty; it needs a header and rows")
	}
	*h, c.delimiter = best.header, best.delimiter
	return c, h.check(required)
}

// headerLine is a line read as if it were the header.
type headerLine struct {
	header            header
	delimiter         byte
	comment, complete bool
	score             int
}

// bestReading picks the delimiter that shows the most required columns, and then the most columns.
func bestReading(line []byte, required [][]string) headerLine {
	line, comment := bytes.CutPrefix(line, []byte("#"))
	var best headerLine
	for _, delimiter := range []byte(delimiters) {
		fields, _ := split(nil, line, delimiter)
		var names []string
		for _, field := range fields[:min(len(fields), maxColumns+1)] {
			names = append(names, strings.TrimSpace(string(line[field.start:field.end])))
		}
		for len(names) > 0 && names[len(names)-1] == "" {
			names = names[:len(names)-1]
		}
		h := newHeader(names)
		lacking := len(h.lacks(required))
		if score := (len(required)-lacking)*2*maxColumns + len(names); score > best.score {
			best = headerLine{header: h, delimiter: delimiter, score: score, complete: lacking == 0 && len(names) > 1 || len(names) > maxColumns}
		}
	}
	best.comment = comment
	return best
}

func (c *csvRows) cell(column int) []byte {
	field := c.fields[column]
	return c.row[field.start:field.end]
}

func (c *csvRows) place() string { return fmt.Sprintf("line %d", c.line) }

func (c *csvRows) next() error {
	for {
		line, err := c.lines.next()
		if err != nil {
			return err
		}
		if len(line) == 0 || bytes.HasPrefix(line, []byte("# ")) {
			continue
		}
		if err := c.parse(line); err != nil {
			return err
		}
		if !c.skippable() {
			return cmp.Or(c.checkHash(), c.checkWidth())
		}
	}
}

func (c *csvRows) parse(line []byte) error {
	c.row, c.line = line, c.lines.number
	var closed bool
	if c.fields, closed = split(c.fields[:0], line, c.delimiter); closed {
		return nil
	}
	const maxLinesInRow = 1000
	c.joined = append(c.joined[:0], line...)
	for !closed {
		more, err := c.lines.next()
		if err == io.EOF || len(c.joined) > maxLineBytes || c.lines.number-c.line > maxLinesInRow { //nolint:errorlint // a failure that wraps io.EOF must not pass for the end of the file
			return invalid.Errorf("line %d opens a quote that is never closed; the file may be cut off. Close the quote or copy the file again", c.line)
		}
		if err != nil {
			return err
		}
		c.joined = append(append(c.joined, '\n'), more...)
		if bytes.IndexByte(more, '"') >= 0 {
			c.fields, closed = split(c.fields[:0], c.joined, c.delimiter)
		}
	}
	c.row = c.joined
	return nil
}

// skippable reports an empty row, a comment, or the header again, as in files joined end to end.
func (c *csvRows) skippable() bool {
	first := c.cell(0)
	if len(first) > 0 && first[0]-'0' <= 9 {
		return false
	}
	// A whole row that starts with # may be data, such as #N/A.
	if bytes.HasPrefix(bytes.TrimSpace(first), []byte("#")) && (len(c.fields) < len(c.header.names) || c.emptyFrom(1)) {
		return true
	}
	if c.emptyFrom(0) {
		return true
	}
	if len(c.fields) < len(c.header.names) {
		return false
	}
	for i := len(c.header.keys) - 1; i >= 0; i-- {
		if Key(string(c.cell(i))) != c.header.keys[i] {
			return false
		}
	}
	return true
}

func (c *csvRows) emptyFrom(column int) bool {
	for ; column < len(c.fields); column++ {
		if len(bytes.TrimSpace(c.cell(column))) > 0 {
			return false
		}
	}
	return true
}

// checkHash tells rows that are all numbered like #12 from a row that may have been commented out.
func (c *csvRows) checkHash() error {
	if first := c.cell(0); c.row[0] != '#' {
		c.unhashed = true
	} else if c.hashed == 0 && !missing(string(first)) && !bytes.HasSuffix(first, []byte("!")) { // not a spreadsheet's error
		c.hashed = c.line
	}
	if c.hashed != 0 && c.unhashed {
		return invalid.Errorf("line %d starts with # and could be a comment or a row; put a space after the # to skip it, or remove the #", c.hashed)
	}
	return nil
}

func (c *csvRows) checkWidth() error {
	width := len(c.header.names)
	switch {
	case len(c.fields) < width:
		return invalid.Errorf("line %d has %d fields where the header has %d; the file may be cut off. Complete or remove the line", c.line, len(c.fields), width)
	case len(c.fields) > width && !c.emptyFrom(width):
		return invalid.Errorf("line %d has %d fields where the header has %d; name every column, and quote values that hold %q", c.line, len(c.fields), width, c.delimiter)
	case len(c.fields) > width || !c.header.used[width-1]:
		return nil
	}
	last := c.cell(width - 1)
	if !c.lines.ended && c.row[len(c.row)-1] != '"' && c.recent.suggestCut(last) {
		return invalid.Errorf("line %d ends in %s with no line break, and looks cut off; copy the file again or, if it is whole, end it with a line break", c.line, quote(string(last)))
	}
	c.recent.add(last)
	return nil
}

// recentValues remembers the last column of the latest rows. A file that stops inside that column
// still has all its fields, and only the value's shape can tell it from one with no final line break.
type recentValues struct {
	values [16][]byte
	count  uint
}

func (r *recentValues) add(value []byte) {
	slot := &r.values[r.count%uint(len(r.values))]
	*slot = append((*slot)[:0], value...)
	r.count++
}

// suggestCut reports whether value falls short of every recent one in length, decimal mark or exponent.
func (r *recentValues) suggestCut(value []byte) bool {
	if len(value) > 0 && missing(string(value)) && value[0] != '-' {
		return false
	}
	own, short, compared := shape(value), [3]bool{true, true, true}, false
	for _, earlier := range r.values[:min(r.count, uint(len(r.values)))] {
		if len(value) > 0 && missing(string(earlier)) {
			continue
		}
		compared = true
		for i, measure := range shape(earlier) {
			short[i] = short[i] && own[i] < measure
		}
	}
	return compared && short != [3]bool{}
}

func shape(value []byte) (measures [3]int) {
	measures[0] = len(value)
	if bytes.ContainsAny(value, ".,") {
		measures[1] = 1
	}
	if e := bytes.IndexAny(value, "eE"); e > 0 && value[e-1]-'0' <= 9 && value[0] <= '9' {
		measures[2] = len(value) - e
	}
	return measures
}

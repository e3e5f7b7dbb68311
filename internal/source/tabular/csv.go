package tabular

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const delimiters = ",;\t|"

type csvRows struct {
	lines  *lines
	reader *csv.Reader
	header *header
	// hashed is the first line of a whole row that starts with #, and unhashed whether any other was seen.
	hashed   int
	unhashed bool
}

func newCSVReader(r io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.TrimLeadingSpace = delimiter, delimiter != '\t'
	reader.FieldsPerRecord, reader.LazyQuotes, reader.ReuseRecord = -1, true, true
	return reader
}

func openCSV(r io.Reader, h *header, required [][]string) (*csvRows, error) {
	lines := newLines(r)
	// A header inside a comment, as NumPy writes it, counts only if no plain one follows at once.
	var best headerLine
	for lines.number < maxTitleRows && (!best.complete || best.comment) {
		line, err := lines.next()
		if err == io.EOF { //nolint:errorlint // a failure that wraps io.EOF must not pass for the end of the file
			break
		}
		if err != nil {
			return nil, err
		}
		candidate := bestReading(line, required)
		if best.complete && !candidate.complete && !candidate.comment && len(candidate.header.names) > 0 {
			lines.begin(line)
			break
		}
		if candidate.complete || !best.complete && candidate.score > best.score {
			best = candidate
		}
	}
	if len(best.header.names) == 0 {
		return nil, invalid.Errorf("the file is empty; it needs a header and rows")
	}
	*h = best.header
	return &csvRows{lines: lines, reader: newCSVReader(lines, h.delimiter), header: h}, h.check(required)
}

// headerLine is a line read as if it were the header.
type headerLine struct {
	header            header
	comment, complete bool
	score             int
}

// bestReading picks the delimiter that shows the most required columns, and then the most columns.
func bestReading(line []byte, required [][]string) (best headerLine) {
	line, comment := bytes.CutPrefix(tightenQuotes(line), []byte("#"))
	for _, delimiter := range delimiters {
		names, _ := newCSVReader(bytes.NewReader(line), delimiter).Read() // only an empty line fails
		h := newHeader(trimEnd(names[:min(len(names), maxColumns+1)], 0))
		h.delimiter = delimiter
		width, lacking := len(h.names), len(h.lacks(required))
		if score := (len(required)-lacking)*2*maxColumns + width; score > best.score {
			best = headerLine{header: h, score: score, complete: lacking == 0 && width > 1 || width > maxColumns}
		}
	}
	best.comment = comment
	return best
}

// trimEnd drops empty cells from the end, but keeps at least so many.
func trimEnd(cells []string, keep int) []string {
	for len(cells) > keep && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func (c *csvRows) appendRow(b *batch) error {
	for {
		for c.lines.pending == nil {
			line, err := c.lines.next()
			if err != nil {
				return err
			}
			if len(line) > 0 && !bytes.HasPrefix(line, []byte("# ")) {
				c.lines.begin(line)
			}
		}
		// Looking for spaces before each value would slow every file down.
		c.reader.TrimLeadingSpace = c.header.delimiter != '\t' && bytes.IndexByte(c.lines.pending, ' ') >= 0
		start := c.reader.InputOffset()
		cells, err := c.reader.Read()
		if err != nil {
			return err
		}
		if cells = trimEnd(cells, len(c.header.names)); c.skippable(cells) {
			continue
		}
		if err := c.check(cells); err != nil {
			return err
		}
		b.cells, b.places = append(b.cells, cells...), append(b.places, c.lines.rowStart)
		b.bytes += int(c.reader.InputOffset() - start)
		return nil
	}
}

// skippable reports an empty row, a comment, or the header again, as in files joined end to end.
func (c *csvRows) skippable(cells []string) bool {
	if cells[0] != "" && cells[0][0]-'0' <= 9 {
		return false
	}
	// A whole row that starts with # may be data, such as #N/A.
	filled := len(trimEnd(cells, 0))
	return filled == 0 || strings.HasPrefix(cells[0], "#") && (len(cells) < len(c.header.names) || filled == 1) ||
		slices.EqualFunc(cells, c.header.keys, func(cell, key string) bool { return Key(cell) == key })
}

func (c *csvRows) check(cells []string) error {
	line, width := c.lines.rowStart, len(c.header.names)
	// Rows may all be numbered like #12. One among others may have been commented out, unless it is a spreadsheet's error.
	if first := cells[0]; !strings.HasPrefix(first, "#") {
		c.unhashed = true
	} else if c.hashed == 0 && !missing(first) && !strings.HasSuffix(first, "!") {
		c.hashed = line
	}
	switch {
	case c.hashed != 0 && c.unhashed:
		return invalid.Errorf("line %d starts with # and could be a comment or a row; put a space after the # to skip it, or remove the #", c.hashed)
	case len(cells) < width:
		return invalid.Errorf("line %d has %d fields where the header has %d; the file may be cut off. Complete or remove the line", line, len(cells), width)
	case len(cells) > width:
		return invalid.Errorf("line %d has %d fields where the header has %d; name every column, and quote values that hold %q", line, len(cells), width, c.header.delimiter)
	}
	return nil
}

package tabular

import (
	"bytes"
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

type csvRows struct {
	lines  *lines
	reader *csv.Reader
	header *header
	// started says that the first row has been read.
	started bool
	// indexed says that each row starts with a number which the header does not name.
	indexed bool
	// hashed is the first line of a whole row that starts with #, and unhashed whether any other was seen.
	hashed   int
	unhashed bool
}

type csvRow struct {
	cells       []string
	line, bytes int
}

func newCSVReader(r io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.TrimLeadingSpace = delimiter, delimiter != '\t'
	reader.FieldsPerRecord, reader.LazyQuotes, reader.ReuseRecord = -1, true, true
	return reader
}

// trimEnd drops empty cells from the end, but keeps at least so many.
func trimEnd(cells []string, keep int) []string {
	for len(cells) > keep && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func newCSVRows(lines *lines, h *header) *csvRows {
	return &csvRows{lines: lines, reader: newCSVReader(lines, h.delimiter), header: h}
}

// showsIndex reads rows to see whether they have an index that the header does not name, as R and pandas may write.
// A row whose extra cell is empty may only end in a delimiter, so then a later one must tell, however far down.
func (c *csvRows) showsIndex() bool {
	width := len(c.header.names)
	for {
		row, err := c.next() // a fault shows again when the rows are read
		cells := trimEnd(row.cells, width+1)
		if err != nil || len(cells) != width+1 || !isIndex(cells[0]) {
			return false
		}
		if len(trimEnd(cells, width)) > width {
			return true
		}
	}
}

func isIndex(cell string) bool {
	_, err := strconv.ParseUint(strings.TrimSpace(cell), 10, 64)
	return err == nil
}

// valueOrZone is a number, a time or a flare's class, or a zone in which times would be misread.
var valueOrZone = regexp.MustCompile(`^[-+]?[\d.]+(?:[eE][-+]?\d+)?$|\d[-./:]\d|^(?i:[ABCMX][\d.,]+)$|\b(?:[A-Z]{1,2}[SD]T|[CEW]ET|[Ll]ocal|LT)\b`)

// isUnitsRow reports a row that has a unit and no value, or only dashes.
func isUnitsRow(cells []string) bool {
	if !slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(cell, " -=:") != "" }) {
		return true
	}
	return !slices.ContainsFunc(cells, func(cell string) bool { return valueOrZone.MatchString(strings.TrimSpace(cell)) }) &&
		slices.ContainsFunc(cells, func(cell string) bool {
			return isUnit(cell) && len(strings.TrimSpace(cell)) > 1
		})
}

// next returns a row that is neither empty, a comment nor the units. Its cells are valid until the next call.
func (c *csvRows) next() (csvRow, error) {
	for {
		for c.lines.pending == nil {
			line, err := c.lines.next()
			if err != nil {
				return csvRow{}, err
			}
			if len(line) > 0 && !bytes.HasPrefix(line, []byte("# ")) {
				c.lines.begin(line)
			}
		}
		// Looking for spaces before each value would slow every file down.
		c.reader.TrimLeadingSpace = c.header.delimiter != '\t' && bytes.IndexByte(c.lines.pending, ' ') >= 0
		start := c.reader.InputOffset()
		cells, err := c.reader.Read()
		if err != nil || !c.skippable(cells) && (c.started || !isUnitsRow(trimEnd(cells, 0))) {
			c.started = true
			return csvRow{cells, c.lines.rowStart, int(c.reader.InputOffset() - start)}, err
		}
	}
}

func (c *csvRows) appendRow(b *batch) error {
	row, err := c.next()
	if err != nil {
		return err
	}
	if c.indexed {
		if !isIndex(row.cells[0]) || len(row.cells) == len(c.header.names) {
			return invalid.Errorf("line %d lacks the index or extra field that the rows above have; name every column, and quote values that hold %q", row.line, c.header.delimiter)
		}
		row.cells = row.cells[1:]
	}
	row.cells = trimEnd(row.cells, len(c.header.names))
	if err := c.check(row.cells, row.line); err != nil {
		return err
	}
	b.cells, b.places, b.bytes = append(b.cells, row.cells...), append(b.places, row.line), b.bytes+row.bytes
	return nil
}

// skippable reports an empty row, a comment, or the header again, as in files joined end to end.
func (c *csvRows) skippable(cells []string) bool {
	if cells[0] != "" && cells[0][0]-'0' <= 9 {
		return false
	}
	// A whole row that starts with # may be data, such as #N/A.
	filled := len(trimEnd(cells, 0))
	return filled == 0 || strings.HasPrefix(cells[0], "#") && (len(cells) < len(c.header.names) || filled == 1) ||
		slices.EqualFunc(cells[:filled], c.header.keys, func(cell, key string) bool { return Key(strings.TrimSpace(cell)) == key })
}

func (c *csvRows) check(cells []string, line int) error {
	width := len(c.header.names)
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

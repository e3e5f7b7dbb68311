package tabular

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// lines feeds a csv.Reader one line at a time, and so bounds a row, which that reader does not.
type lines struct {
	scanner *bufio.Scanner
	feeds   bool
	number  int
	// pending is the part of the latest line that Read has yet to hand out.
	pending []byte
	// The current row's first line, and its bytes and quotes before the latest line.
	rowStart, rowBytes, rowQuotes int
}

func newLines(r io.Reader) *lines {
	l := &lines{scanner: bufio.NewScanner(r)}
	l.scanner.Buffer(nil, maxLineBytes+1)
	l.scanner.Split(l.scan)
	return l
}

// scan is bufio.ScanLines, but until it has seen a line feed it takes the lone carriage returns of Excel for the Mac.
func (l *lines) scan(data []byte, atEOF bool) (int, []byte, error) {
	if l.feeds = l.feeds || bytes.IndexByte(data, '\n') >= 0; !l.feeds {
		if end := bytes.IndexByte(data, '\r'); end >= 0 && end+1 < len(data) {
			return end + 1, data[:end], nil
		}
	}
	return bufio.ScanLines(data, atEOF)
}

// next returns a line that is valid until the next call, or io.EOF.
func (l *lines) next() ([]byte, error) {
	l.number++
	more := l.scanner.Scan()
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, invalid.Errorf("line %d is longer than %d MiB; check that this is a CSV file", l.number, maxLineBytes>>20)
	case err != nil || !more:
		return nil, cmp.Or(err, io.EOF)
	}
	return l.scanner.Bytes(), nil
}

var spaceAfterQuote = regexp.MustCompile(`" +([,;\t|]|$)`)

// tightenQuotes removes the spaces after a closing quote, which a csv.Reader would take to be inside it.
func tightenQuotes(line []byte) []byte {
	if !bytes.Contains(line, []byte(`" `)) {
		return line
	}
	return spaceAfterQuote.ReplaceAll(line, []byte(`"$1`))
}

// begin makes line the first of a row.
func (l *lines) begin(line []byte) {
	l.rowStart, l.rowBytes, l.rowQuotes, l.pending = l.number, 0, 0, tightenQuotes(line)
}

// Read goes past a row's first line only inside quotes.
func (l *lines) Read(p []byte) (int, error) {
	const maxLinesInRow = 1000
	if l.pending == nil {
		l.rowBytes += len(l.scanner.Bytes())
		l.rowQuotes += bytes.Count(l.scanner.Bytes(), []byte(`"`))
		var err error
		if l.pending, err = l.next(); err != nil && err != io.EOF { //nolint:errorlint // a failure that wraps io.EOF must not pass for the end of the file
			return 0, err
		}
		if err != nil || l.rowQuotes%2 == 0 || l.rowBytes > maxLineBytes || l.number-l.rowStart > maxLinesInRow {
			return 0, invalid.Errorf("line %d opens a quote that is never closed at the end of a value; close the quote or, if the file is cut off, copy it again", l.rowStart)
		}
	}
	n := copy(p, l.pending)
	if l.pending = l.pending[n:]; n < len(p) {
		p[n], l.pending = '\n', nil
		n++
	}
	return n, nil
}

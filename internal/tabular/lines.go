package tabular

import (
	"bytes"
	"encoding/binary"
	"io"
	"math/bits"

	"github.com/flare-operator/flare-operator/internal/invalid"
)

// lines hands out a text's lines without copying them.
type lines struct {
	reader  io.Reader
	buffer  []byte
	pending []byte // the part of buffer not yet handed out
	atEOF   bool
	newline byte
	// number counts from 1, and ended says whether that line had a line break.
	number int
	ended  bool
	// before is pending as it was before the latest line.
	before []byte
}

func newLines(r io.Reader) (*lines, error) {
	l := &lines{reader: r, buffer: make([]byte, 256<<10), newline: '\n'}
	err := l.fill()
	if bytes.IndexByte(l.pending, '\n') < 0 && bytes.IndexByte(l.pending, '\r') >= 0 {
		l.newline = '\r'
	}
	return l, err
}

// next returns a line that is valid until the next call, or io.EOF.
func (l *lines) next() ([]byte, error) {
	for {
		end := bytes.IndexByte(l.pending, l.newline)
		if end > maxLineBytes || end < 0 && len(l.pending) > maxLineBytes {
			return nil, invalid.Errorf("line %d is longer than %d MiB; check that this is a CSV file", l.number+1, maxLineBytes>>20)
		}
		if end < 0 && !l.atEOF {
			if err := l.fill(); err != nil {
				return nil, err
			}
			continue
		}
		if len(l.pending) == 0 {
			return nil, io.EOF
		}
		line := l.pending
		l.before = line
		l.number++
		l.pending, l.ended = nil, end >= 0
		if l.ended {
			line, l.pending = line[:end], line[end+1:]
		}
		for len(line) > 0 && line[len(line)-1] == '\r' {
			line, l.ended = line[:len(line)-1], true
		}
		return line, nil
	}
}

// unread makes next return the latest line again.
func (l *lines) unread() {
	l.pending = l.before
	l.number--
}

func (l *lines) fill() error {
	if len(l.pending) > len(l.buffer)/2 {
		l.buffer = make([]byte, 2*len(l.buffer))
	}
	filled := copy(l.buffer, l.pending)
	for filled < len(l.buffer) && !l.atEOF {
		n, err := l.reader.Read(l.buffer[filled:])
		filled += n
		if l.atEOF = err == io.EOF; err != nil && !l.atEOF {
			return err
		}
	}
	l.pending = l.buffer[:filled]
	return nil
}

// span is where a field lies in its row.
type span struct{ start, end int32 }

// splitPlain appends the fields of line[from:], which holds no quotes. It tests eight bytes at a
// time, which is why rows are not read with encoding/csv: that would double the time of a build.
func splitPlain(fields []span, line []byte, from int, delimiter byte) []span {
	const ones, lows = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	pattern := ones * uint64(delimiter)
	start, i := int32(from), from
	for ; i+8 <= len(line); i += 8 {
		word := binary.LittleEndian.Uint64(line[i:]) ^ pattern
		for hits := ^((word&lows + lows) | word | lows); hits != 0; hits &= hits - 1 {
			end := int32(i + bits.TrailingZeros64(hits)>>3)
			fields = append(fields, span{start, end})
			start = end + 1
		}
	}
	for ; i < len(line); i++ {
		if line[i] == delimiter {
			fields = append(fields, span{start, int32(i)})
			start = int32(i) + 1
		}
	}
	return append(fields, span{start, int32(len(line))})
}

// split appends the fields of a row, and reports false if the row ends inside quotes. Doubled quotes
// stay doubled, and text after a closing quote keeps the quotes in the field: no value that is read has any.
func split(fields []span, row []byte, delimiter byte) ([]span, bool) {
	lastQuote := -1
	for at := 0; ; {
		next := bytes.IndexByte(row[at:], '"')
		if next < 0 {
			break
		}
		lastQuote = at + next
		at = lastQuote + 1
	}
	start := 0
	for start <= lastQuote {
		open := start
		for row[open] == ' ' {
			open++
		}
		closing := open - 1
		if row[open] == '"' {
			if closing = closingQuote(row, open+1); closing < 0 {
				return fields, false
			}
		}
		end := len(row)
		if next := bytes.IndexByte(row[closing+1:], delimiter); next >= 0 {
			end = closing + 1 + next
		}
		if closing > open && len(bytes.TrimSpace(row[closing+1:end])) == 0 {
			fields = append(fields, span{int32(open + 1), int32(closing)})
		} else {
			fields = append(fields, span{int32(start), int32(end)})
		}
		if end == len(row) {
			return fields, true
		}
		start = end + 1
	}
	return splitPlain(fields, row, start, delimiter), true
}

func closingQuote(row []byte, from int) int {
	for {
		next := bytes.IndexByte(row[from:], '"')
		if next < 0 {
			return -1
		}
		if from += next + 1; from == len(row) || row[from] != '"' {
			return from - 1
		}
		from++
	}
}

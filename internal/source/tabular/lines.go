package tabular

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// lines hands out a text's lines without copying them. While one block of text is handed out, the
// next is read and inflated on another core.
type lines struct {
	reader  io.Reader
	current block
	// ahead gets the next block. Its goroutine ends by itself, so lines need no closing.
	ahead   chan block
	pending []byte // the whole lines of current that are not yet handed out
	newline byte
	// number counts from 1, and ended says whether that line had a line break.
	number int
	ended  bool
	// before is pending as it was before the latest line.
	before []byte
}

// block is a stretch of text that starts with a line, and the error that follows it, such as io.EOF.
type block struct {
	text []byte
	err  error
}

// Blocks start small, for the sake of small files.
const firstBlockBytes, blockBytes = 32 << 10, 256 << 10

func newLines(r io.Reader) *lines {
	l := &lines{reader: r, ahead: make(chan block, 1), newline: '\n'}
	first := readBlock(r, make([]byte, 0, firstBlockBytes))
	if bytes.IndexByte(first.text, '\n') < 0 && bytes.IndexByte(first.text, '\r') >= 0 {
		l.newline = '\r'
	}
	l.use(first)
	return l
}

// readBlock fills the spare capacity of text.
func readBlock(r io.Reader, text []byte) block {
	var err error
	for len(text) < cap(text) && err == nil {
		var n int
		n, err = r.Read(text[len(text):cap(text)])
		text = text[:len(text)+n]
	}
	return block{text, err}
}

// use makes b the current block, and starts reading into the memory of the one before.
func (l *lines) use(b block) {
	spare := l.current.text[:0]
	l.current, l.pending = b, b.text
	whole := bytes.LastIndexByte(b.text, l.newline) + 1
	unfinished := b.text[whole:]
	if b.err == io.EOF || len(unfinished) > maxLineBytes { //nolint:errorlint // a failure that wraps io.EOF must not pass for the end of the file
		return
	}
	if l.pending = b.text[:whole]; b.err == nil {
		go l.readAhead(spare, unfinished)
	}
}

func (l *lines) readAhead(spare, unfinished []byte) {
	defer func() {
		if cause := recover(); cause != nil {
			l.ahead <- block{err: fmt.Errorf("internal error: %v", cause)}
		}
	}()
	l.ahead <- readBlock(l.reader, append(slices.Grow(spare, max(blockBytes, 2*len(unfinished))), unfinished...))
}

// next returns a line that is valid until the next call, or io.EOF.
func (l *lines) next() ([]byte, error) {
	for len(l.pending) == 0 {
		if l.current.err != nil {
			return nil, l.current.err
		}
		l.use(<-l.ahead)
	}
	line, rest, ended := bytes.Cut(l.pending, []byte{l.newline})
	if len(line) > maxLineBytes {
		return nil, invalid.Errorf("line %d is longer than %d MiB; check that this is a CSV file", l.number+1, maxLineBytes>>20)
	}
	l.before, l.pending, l.ended = l.pending, rest, ended
	l.number++
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line, l.ended = line[:len(line)-1], true
	}
	return line, nil
}

// unread makes next return the latest line again.
func (l *lines) unread() {
	l.pending = l.before
	l.number--
}

// span is where a field lies in its row.
type span struct{ start, end int32 }

// splitPlain appends the fields of line[from:], which holds no quotes. It tests eight bytes at a
// time, which is why rows are not read with encoding/csv: that would double the time of a build.
func splitPlain(fields []span, line []byte, from int, delimiter byte) []span {
	const lows = 0x7f * eachByte
	pattern := eachByte * uint64(delimiter)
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

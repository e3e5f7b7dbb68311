package tabular

import (
	"bufio"
	"context"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns a file's content as UTF-8, unpacked if it is gzipped. It is for reports that are not tables.
func Text(ctx context.Context, file File) (io.Reader, error) {
	return (&source{ctx: ctx, File: file}).text()
}

// Start returns the first few kilobytes of Text, by which its format is told. A failure shows when the rest is read.
func Start(ctx context.Context, file File) []byte {
	text, err := Text(ctx, file)
	if err != nil {
		return nil
	}
	start, _ := io.ReadAll(io.LimitReader(text, 4096))
	return start
}

func (s *source) text() (text io.Reader, err error) {
	stored := io.NewSectionReader(s, 0, s.Size())
	text = stored
	var magic [2]byte
	if _, _ = s.ReadAt(magic[:], 0); string(magic[:]) == "\x1f\x8b" { // a failure shows again at the next read
		if text, err = gunzip(stored, s); err != nil {
			return nil, err
		}
	}
	return transform.NewReader(bufio.NewReaderSize(text, 64<<10), unicode.BOMOverride(transform.Nop)), nil
}

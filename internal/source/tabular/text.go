package tabular

import (
	"context"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns a file's content as UTF-8, unpacked if it is gzipped. It is for reports that are not tables.
func Text(ctx context.Context, file File) (text io.Reader, err error) {
	watched := &source{ctx: ctx, File: file}
	stored := io.NewSectionReader(watched, 0, file.Size())
	text = stored
	var magic [2]byte
	if _, _ = watched.ReadAt(magic[:], 0); string(magic[:]) == "\x1f\x8b" { // a failure shows again at the next read
		if text, err = gunzip(stored, watched); err != nil {
			return nil, err
		}
	}
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop)), nil
}

package tabular

import (
	"context"
	"io"
	"os"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"

	"github.com/flare-operator/flare-operator/internal/invalid"
)

// Limits on the size of a table.
const (
	MaxRows    = 20_000_000
	MaxColumns = 2_000
)

const (
	maxFileBytes       = 8 << 30
	maxExpandedBytes   = 8 << 30
	maxStreamedParquet = 256 << 20
	maxLineBytes       = 1 << 20
	maxTitleRows       = 200
	// Real tables shrink to between a third and a twentieth. Small files may shrink as they like.
	maxExpansion, freeExpansion = 100, 32 << 20
)

var errFileSize = invalid.Errorf("the file is larger than %d GiB; use a shorter period or fewer columns", maxFileBytes>>30)

// quotaBatch is how many rows pass between looks at the quota and the context.
const quotaBatch = 1024

// Quota is a number of rows that tables use up, possibly from several goroutines.
type Quota struct {
	limit int64
	used  atomic.Int64
}

// NewQuota allows so many rows.
func NewQuota(rows int) *Quota { return &Quota{limit: int64(rows)} }

func (q *Quota) take(rows int) error {
	if q.used.Add(int64(rows)) > q.limit {
		return invalid.Errorf("the files hold more than the limit of %d rows; use a shorter period or a longer cadence", q.limit)
	}
	return nil
}

// sized returns r for random access, if it is a regular file.
func sized(r io.Reader) (io.ReaderAt, int64) {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, info.Size()
		}
	}
	return nil, 0
}

// sourceReader remembers the source's own failure, which a retry may cure, unlike a damaged file.
type sourceReader struct {
	ctx    context.Context
	reader io.Reader
	count  int64
	err    error
}

func (s *sourceReader) Read(p []byte) (int, error) {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	if s.err != nil {
		return 0, s.err
	}
	n, err := s.reader.Read(p)
	if s.count += int64(n); s.count > maxFileBytes {
		err = errFileSize
	}
	if pathError, ok := err.(*os.PathError); ok { //nolint:errorlint // only a file's own error shows where it is mounted
		err = pathError.Err
	}
	if err != io.EOF {
		s.err = err
	}
	return n, err
}

func checkExpansion(stored, expanded int64) error {
	if expanded > maxExpandedBytes {
		return invalid.Errorf("the file expands to more than %d GiB; use a shorter period or fewer columns", maxExpandedBytes>>30)
	}
	if expanded > freeExpansion+maxExpansion*stored {
		return invalid.Errorf("the file expands to more than %d times its size, which no real table does; check it, or store it uncompressed", maxExpansion)
	}
	return nil
}

type gzipReader struct {
	reader *gzip.Reader
	source *sourceReader
	count  int64
}

func gunzip(r io.Reader, source *sourceReader) (io.Reader, error) {
	g := &gzipReader{source: source}
	var err error
	if g.reader, err = gzip.NewReader(r); err != nil {
		return nil, g.explain(err)
	}
	return g, nil
}

func (g *gzipReader) Read(p []byte) (int, error) {
	n, err := g.reader.Read(p)
	g.count += int64(n)
	if tooLarge := checkExpansion(g.source.count, g.count); tooLarge != nil {
		return n, tooLarge
	}
	if err != nil && err != io.EOF { //nolint:errorlint // a failure that wraps io.EOF must not pass for the end of the file
		err = g.explain(err)
	}
	return n, err
}

func (g *gzipReader) explain(err error) error {
	if g.source.err != nil {
		return g.source.err
	}
	return invalid.Errorf("the gzip data is cut off or damaged (%w); copy the file again", err)
}

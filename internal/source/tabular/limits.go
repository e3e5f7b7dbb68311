package tabular

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/memory"
)

// MaxRows bounds the rows of all the files that make up one table.
const MaxRows = 20_000_000

const (
	maxColumns       = 2_000
	maxFileBytes     = 8 << 30
	maxExpandedBytes = 8 << 30
	maxLineBytes     = 1 << 20
	maxFooterBytes   = 64 << 20
	maxFooterEntries = 500_000
	maxTitleRows     = 200
	// Real tables shrink to between a third and a twentieth. Small files may shrink as they like.
	maxExpansion, freeExpansion = 100, 32 << 20
)

// Quota is the rows and the memory that tables use up, possibly from several goroutines.
type Quota struct {
	limit  int64
	used   atomic.Int64
	memory memory.Meter
}

// NewQuota allows so many rows.
func NewQuota(rows int) *Quota { return &Quota{limit: int64(rows)} }

// Take counts rows that have been read, and the bytes that are kept of them.
func (q *Quota) Take(ctx context.Context, rows, bytes int) error {
	return cmp.Or(ctx.Err(), q.check(q.used.Add(int64(rows))), q.memory.Add(ctx, "the files", bytes))
}

func (q *Quota) check(rows int64) error {
	if rows > q.limit {
		return invalid.Errorf("the files hold more than the limit of %d rows; use a shorter period or a longer cadence", q.limit)
	}
	return nil
}

// source remembers the file's own failure, which a retry may cure, unlike damaged content.
type source struct {
	File
	ctx   context.Context
	err   error
	quota *Quota
	// held is the memory that reading the file takes, apart from its rows.
	held int
}

// hold counts memory that is needed until the file has been read.
func (s *source) hold(bytes int) error {
	s.held += bytes
	s.err = cmp.Or(s.err, s.quota.memory.Add(s.ctx, "the Parquet file's pages and footer", bytes))
	return s.err
}

func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	if s.err = cmp.Or(s.err, s.ctx.Err()); s.err != nil {
		return 0, s.err
	}
	if offset < 0 {
		return 0, io.ErrUnexpectedEOF // damaged content has pointed here
	}
	n, err := s.File.ReadAt(p, offset)
	if err != io.EOF { //nolint:errorlint // a failure that wraps io.EOF must not pass for the end of the file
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
	stored *io.SectionReader
	source *source
	count  int64
}

func gunzip(stored *io.SectionReader, file *source) (io.Reader, error) {
	g := &gzipReader{stored: stored, source: file}
	var err error
	if g.reader, err = gzip.NewReader(bufio.NewReaderSize(stored, 64<<10)); err != nil {
		return nil, g.explain(err)
	}
	return g, nil
}

func (g *gzipReader) Read(p []byte) (int, error) {
	n, err := g.reader.Read(p)
	g.count += int64(n)
	consumed, _ := g.stored.Seek(0, io.SeekCurrent) // this only reads a field
	if tooLarge := checkExpansion(consumed, g.count); tooLarge != nil {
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

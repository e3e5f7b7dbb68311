// Package tabular reads tables as people save them: CSV, plain or gzipped, and Parquet.
//
// A Table is read like a bufio.Scanner. The first fault, in the file or in a cell, ends the rows
// and is kept for Err, with its file and line.
package tabular

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Options say what kind of table is expected.
type Options struct {
	// Required lists the columns that the header must have, each by its accepted names.
	// They are how a header is told from the title rows above it.
	Required [][]string
	// Quota bounds the rows, and may be shared by several tables. Nil allows MaxRows.
	Quota *Quota
}

// rows is one file format.
type rows interface {
	// next moves to the next row, or returns io.EOF.
	next() error
	// cell is valid until the next call to next.
	cell(column int) []byte
	// place names the current row, such as "line 7".
	place() string
}

// Table is a cursor over the rows of one file.
type Table struct {
	ctx    context.Context
	name   string
	header header
	rows   rows
	// One of these is rows again: direct calls are measurably faster.
	csv     *csvRows
	parquet *parquetRows
	quota   *Quota
	count   int
	err     error
	done    bool
	marks   decimalMarks
	dates   dateOrder
	lastDay day
}

// File is the content of a file, such as a bytes.Reader or an io.SectionReader.
type File interface {
	io.ReaderAt
	Size() int64
}

// Open reads up to the header, telling the format by content. The name is used in messages.
// An error of the file itself is passed on, and is not marked invalid.
func Open(ctx context.Context, name string, file File, options Options) (*Table, error) {
	t := &Table{ctx: ctx, name: name, quota: options.Quota}
	if t.quota == nil {
		t.quota = NewQuota(MaxRows)
	}
	if err := t.open(&source{ctx: ctx, File: file}, options.Required); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

func (t *Table) open(file *source, required [][]string) (err error) {
	if file.Size() > maxFileBytes {
		return invalid.Errorf("the file is larger than %d GiB; use a shorter period or fewer columns", maxFileBytes>>30)
	}
	var magic [4]byte
	if _, _ = file.ReadAt(magic[:], 0); file.err != nil {
		return file.err
	}
	stored := io.NewSectionReader(file, 0, file.Size())
	var text io.Reader = stored
	switch {
	case string(magic[:]) == "PAR1":
		if t.parquet, err = openParquet(file, &t.header, required); err != nil {
			return err
		}
		t.rows = t.parquet
		return t.quota.check(int64(t.KnownRows()))
	case string(magic[:]) == "PK\x03\x04", string(magic[:]) == "\xd0\xcf\x11\xe0":
		return invalid.Errorf("this is a workbook or a zip archive; save the table as CSV or Parquet")
	case string(magic[:2]) == "\x1f\x8b":
		if text, err = gunzip(stored, file); err != nil {
			return err
		}
	}
	t.csv, err = openCSV(text, &t.header, required)
	t.rows = t.csv
	return err
}

// KnownRows returns the number of rows if the file states it, and otherwise 0.
func (t *Table) KnownRows() int {
	if t.parquet == nil {
		return 0
	}
	return int(t.parquet.file.NumRows())
}

// Names returns the header as it is written.
func (t *Table) Names() []string { return t.header.names }

// Column returns the index of the first of the names that the header has, or -1. Names are compared
// by Key. Every column to be read must be asked for before the first row.
func (t *Table) Column(names ...string) int {
	for _, name := range names {
		first, second := t.header.find(name)
		if second >= 0 && t.err == nil {
			t.err = invalid.Errorf("%s: columns %d and %d are both named %s; remove one", t.name, first+1, second+1, quote(t.header.names[first]))
		}
		if first >= 0 {
			t.header.used[first] = true
			return first
		}
	}
	return -1
}

// Next moves to the next row. It returns false at the end or after a fault.
func (t *Table) Next() bool {
	if t.err != nil || t.done {
		return false
	}
	err := t.rows.next()
	switch err {
	case io.EOF: //nolint:errorlint // a failure that wraps io.EOF must not pass for the end of the file
		t.done = true
		if err = t.quota.take(t.count % quotaBatch); err == nil {
			err = t.marks.settle(t.csv != nil && t.csv.delimiter == ';')
		}
	case nil:
		if t.count++; t.count%quotaBatch == 0 {
			if err = t.ctx.Err(); err == nil {
				err = t.quota.take(quotaBatch)
			}
		}
	}
	if err != nil {
		t.err = fmt.Errorf("%s: %w", t.name, err)
	}
	return t.err == nil && !t.done
}

// Err returns the first fault. The rows read are not to be trusted unless it is nil after the last one.
func (t *Table) Err() error { return t.err }

// Bytes returns a cell without the spaces around it, valid until the next row. Column -1 is empty.
func (t *Table) Bytes(column int) []byte {
	cell := t.raw(column)
	if n := len(cell); n > 0 && (cell[0]-'!' > '~'-'!' || cell[n-1]-'!' > '~'-'!') {
		return bytes.TrimSpace(cell)
	}
	return cell
}

func (t *Table) raw(column int) []byte {
	switch {
	case column < 0:
		return nil
	case t.csv != nil:
		return t.csv.cell(column)
	}
	return t.rows.cell(column)
}

// Text returns a cell, or "" if it holds one of the spellings of a missing value.
func (t *Table) Text(column int) string {
	if text := string(t.Bytes(column)); !missing(text) {
		return text
	}
	return ""
}

// Reject records a fault in a cell of the current row. The problem completes a sentence about the
// value, and gives the cure.
func (t *Table) Reject(column int, problem string) {
	if t.err == nil {
		t.err = invalid.Errorf("%s: %s %s", t.name, t.Describe(column), problem)
	}
}

// Describe gives the line, column and value of a cell of the current row, for a message.
func (t *Table) Describe(column int) string {
	return fmt.Sprintf("%s, column %s: %s", t.rows.place(), quote(t.header.names[column]), quote(string(t.Bytes(column))))
}

func missing(text string) bool {
	if text != "" && text[0]-'0' <= 9 {
		return false
	}
	switch strings.ToLower(text) {
	case "", "missing", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "nat", "null", "none", "-", "--",
		"inf", "+inf", "-inf", "infinity", "-infinity", "invalid keylink":
		return true
	}
	return false
}

// quote keeps a user's text short and printable.
func quote(text string) string {
	const longest = 60
	if len(text) > longest {
		return fmt.Sprintf("%q...", text[:longest])
	}
	return fmt.Sprintf("%q", text)
}

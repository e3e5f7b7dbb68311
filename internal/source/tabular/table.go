// Package tabular reads tables as people save them: CSV and JSON, plain or gzipped, and Parquet.
//
// A Table is read like a bufio.Scanner. The first fault, in the file or in a cell, ends the rows
// and is kept for Err, with its file and line.
package tabular

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/flare-operator/flare-operator/internal/task"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Options say what kind of table is expected.
type Options struct {
	Layout
	// Roles are all that the layout may name.
	Roles []Role
	// Required has groups of roles, of which the header must have one each. They tell it from the title rows above it.
	Required [][]Role
	// Quota bounds the rows, and may be shared by several tables. Nil allows MaxRows.
	Quota *Quota
}

// rows is one file format.
type rows interface {
	// appendRow adds the next row to the batch, or returns io.EOF.
	appendRow(*batch) error
}

// batch is some rows, and the error that follows them, such as io.EOF.
type batch struct {
	cells []string
	// doubles has the value of each cell that is doubleCell.
	doubles []float64
	// places are the numbers of the rows or, in CSV, of their first lines.
	places []int
	bytes  int
	err    error
}

// doubleCell stands for a Parquet number, which would be slow to spell out and parse again.
// Other Parquet cells are trimmed, so none is like it.
const doubleCell = " "

// Table is a cursor over the rows of one file.
type Table struct {
	ctx       context.Context
	name      string
	header    header
	rows      rows
	knownRows int
	file      File
	options   Options
	// kept is what the reader says that it has kept, and counted how much of that the quota knows.
	kept, counted int
	batch         batch
	// ahead gets the next batch, which another core reads. Its goroutine ends by itself, so a Table needs no closing.
	ahead chan batch
	// The current row of the batch, and its first cell.
	row, offset int
	err         error
	// errRow is the row of the batch that err is about.
	errRow int
	// later is true after the first batch.
	later bool
	marks decimalMarks
	// orders are those in which the dates may be written, once a date has raised the question.
	orders  []DateOrder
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
	if err := options.Layout.check(options.Roles); err != nil {
		return nil, err
	}
	options.Quota = cmp.Or(options.Quota, NewQuota(MaxRows))
	t := &Table{ctx: ctx, name: name, file: file, options: options}
	if err := t.open(&source{ctx: ctx, File: file, quota: options.Quota}); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

func (t *Table) open(file *source) (err error) {
	if file.Size() > maxFileBytes {
		return invalid.Errorf("the file is larger than %d GiB; use a shorter period or fewer columns", maxFileBytes>>30)
	}
	var magic [4]byte
	if _, _ = file.ReadAt(magic[:], 0); file.err != nil {
		return file.err
	}
	switch string(magic[:]) {
	case "PAR1":
		rows, err := openParquet(file, &t.header, t.options)
		if err != nil {
			return err
		}
		t.rows, t.knownRows = rows, int(rows.file.NumRows())
		return t.options.Quota.check(int64(t.knownRows))
	case "PK\x03\x04", "\xd0\xcf\x11\xe0":
		return invalid.Errorf("this is a workbook or a zip archive; save the table as CSV or Parquet")
	}
	if start := Start(t.ctx, t.file); jsonStart.Match(start) {
		t.rows, err = openJSON(file, start, &t.header, t.options)
	} else {
		t.rows, err = openCSV(file.text, &t.header, t.options)
	}
	return err
}

// Scan visits the rows with a second cursor, until visit returns false. It is for a look at whole columns before
// they are read.
func (t *Table) Scan(columns []int, visit func(*Table) bool) error {
	options := t.options
	options.Quota = nil
	again, err := Open(t.ctx, t.name, t.file, options)
	if err != nil {
		return err
	}
	if !slices.Equal(again.Names(), t.Names()) {
		return fmt.Errorf("%s changed while being read", t.name)
	}
	again.header.roles = t.header.roles
	for column := range again.header.used {
		again.header.used[column] = slices.Contains(columns, column)
	}
	for more := true; more && again.Next(); {
		more = visit(again)
	}
	return again.Err()
}

// Format names the file's format.
func (t *Table) Format() string {
	switch t.rows.(type) {
	case *parquetRows:
		return "Parquet"
	case *jsonRows:
		return "JSON"
	}
	return fmt.Sprintf("text with %q between values", t.header.delimiter)
}

// KnownRows returns the number of rows if the file states it, and otherwise 0.
func (t *Table) KnownRows() int { return t.knownRows }

// HasHeader is false if the columns have only their numbers for titles.
func (t *Table) HasHeader() bool { return t.header.firstRow == nil }

// Names returns the header as it is written.
func (t *Table) Names() []string { return t.header.names }

// Column returns the index of the column of that name, or -1. Names are compared by Key. Every column to be read
// must be asked for before the first row.
func (t *Table) Column(name string) int {
	first, second := t.header.find(name)
	if second >= 0 && t.err == nil {
		t.err = invalid.Errorf("%s: columns %d and %d are both named %s; remove one or, in text, give its role the title %s in columns",
			t.name, first+1, second+1, quote(t.header.names[first]), numberedTitle(first))
	}
	if first >= 0 {
		t.header.used[first] = true
	}
	return first
}

// Next moves to the next row. It returns false at the end or after a fault.
func (t *Table) Next() bool {
	if t.err == nil && t.row+1 < len(t.batch.places) {
		t.Seek(t.row + 1)
		return true
	}
	return t.NextBatch() > 0
}

// NextBatch moves to the first of the next few hundred rows, for a reader that takes them in an order
// of its own, and returns how many there are. It returns 0 at the end or after a fault.
func (t *Table) NextBatch() int {
	t.Seek(0)
	if t.ahead == nil && t.err == nil {
		t.ahead = make(chan batch, 1)
		t.read(batch{})
	}
	spare := t.batch
	t.batch, t.later = batch{err: spare.err}, len(spare.places) > 0
	if t.err != nil {
		return 0
	}
	if spare.err == nil {
		if t.batch = <-t.ahead; t.batch.err == nil {
			go t.read(spare)
		}
	}
	rows := len(t.batch.places)
	err := t.options.Quota.Take(t.ctx, rows, t.kept-t.counted)
	t.counted = t.kept
	if rows == 0 {
		err = cmp.Or(err, t.batch.err)
	}
	if err == io.EOF { //nolint:errorlint // a failure that wraps io.EOF must not pass for the end of the file
		err = t.marks.settle(t.header.delimiter == ';')
	}
	if err != nil {
		t.err = fmt.Errorf("%s: %w", t.name, err)
		return 0
	}
	return rows
}

// read sends the next batch to ahead, in the memory of an old one.
func (t *Table) read(old batch) {
	const mostRows, mostBytes, cellBytes = 1024, 1 << 20, 16
	b := batch{cells: old.cells[:0], doubles: old.doubles[:0], places: old.places[:0]}
	b.err = task.Guard(func() (err error) {
		for err == nil && len(b.places) < mostRows && b.bytes+cellBytes*len(b.cells) < mostBytes {
			err = t.rows.appendRow(&b)
		}
		return err
	})
	t.ahead <- b
}

// Kept says how many bytes the reader has kept of the table so far. The rows end if they would not fit in memory.
func (t *Table) Kept(bytes int) { t.kept = bytes }

// Seek moves to a row of the current batch.
func (t *Table) Seek(row int) { t.row, t.offset = row, row*len(t.header.names) }

// Err returns the first fault. The rows read are not to be trusted unless it is nil after the last one.
func (t *Table) Err() error { return t.err }

// Cell returns a cell without the spaces around it. Column -1 is empty. The text shares the memory of its row.
func (t *Table) Cell(column int) string {
	switch {
	case column < 0:
		return ""
	case t.isDouble(column):
		return strconv.FormatFloat(t.batch.doubles[t.offset+column], 'f', -1, 64)
	}
	return strings.TrimSpace(t.batch.cells[t.offset+column])
}

func (t *Table) isDouble(column int) bool {
	return t.batch.doubles != nil && column >= 0 && t.batch.cells[t.offset+column] == doubleCell
}

// Text returns a cell, or "" if it holds one of the spellings of a missing value.
func (t *Table) Text(column int) string {
	if text := t.Cell(column); !missing(text) {
		return text
	}
	return ""
}

// Reject records a fault in a cell of the current row. The problem completes a sentence about the
// value, and gives the cure. In the first row, the fault may be that the wrong column was taken.
func (t *Table) Reject(column int, problem string) {
	if t.err != nil && t.row >= t.errRow {
		return
	}
	if role := t.header.roles[column]; role != nil && t.row == 0 && !t.later {
		problem += ". If this is the wrong column: " + t.options.question(&t.header, []Role{*role})
	}
	t.err, t.errRow = invalid.Errorf("%s: %s %s", t.name, t.Describe(column), problem), t.row
}

// Describe gives the line, column and value of a cell of the current row, for a message.
func (t *Table) Describe(column int) string {
	unit := "line"
	if t.header.delimiter == 0 {
		unit = "row"
	}
	return fmt.Sprintf("%s %d, column %s: %s", unit, t.batch.places[t.row], quote(t.header.names[column]), quote(t.Cell(column)))
}

func missing(text string) bool {
	if text != "" && (text[0]-'0' <= 9 || text[len(text)-1]-'0' <= 9) {
		return false
	}
	switch strings.ToLower(text) {
	case "", "missing", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "nat", "null", "none", "-", "--",
		"inf", "+inf", "-inf", "infinity", "-infinity", "invalid keylink":
		return true
	}
	return strings.Trim(text, "/:") == "" // NOAA's mark
}

// quote keeps a user's text short and printable.
func quote(text string) string {
	const longest = 60
	if len(text) > longest {
		return fmt.Sprintf("%q...", text[:longest])
	}
	return fmt.Sprintf("%q", text)
}

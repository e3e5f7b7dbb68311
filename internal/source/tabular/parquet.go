package tabular

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/flare-operator/flare-operator/internal/task"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// parquetRows reads only the columns in use, and spells their values as a CSV file would.
type parquetRows struct {
	source  *source
	file    *parquet.File
	header  *header
	columns []*parquetColumn // nil where unused
	row     int
}

type parquetColumn struct {
	logical format.LogicalTypeValue
	reader  parquet.ValueReader
	batch   [512]parquet.Value
	pending []parquet.Value
}

func openParquet(source *source, h *header, options Options) (*parquetRows, error) {
	p := &parquetRows{source: source, header: h}
	return p, source.guardParquet(func() (err error) {
		if p.file, err = openChecked(source); err != nil {
			return err
		}
		var names []string
		for _, column := range p.file.Root().Columns() {
			names = append(names, column.Name())
		}
		*h = newHeader(names)
		return options.check(h)
	})
}

// guardParquet runs the library, which panics on some damaged files.
func (s *source) guardParquet(work func() error) error {
	err := task.Guard(work)
	if panicked, ok := errors.AsType[*task.PanicError](err); ok {
		err = fmt.Errorf("%v", panicked.Cause)
	}
	if err != nil && !invalid.Is(err) {
		err = invalid.Errorf("the Parquet data is cut off or damaged (%s); copy the file again", quote(err.Error()))
	}
	return cmp.Or(s.err, err)
}

func (p *parquetRows) appendRow(b *batch) error {
	if p.row >= int(p.file.NumRows()) {
		return cmp.Or(p.source.hold(-p.source.held), io.EOF)
	}
	return p.source.guardParquet(func() error {
		if p.columns == nil {
			if err := p.openColumns(); err != nil {
				return err
			}
		}
		for _, column := range p.columns {
			cell, double, err := column.next()
			if err != nil {
				return err
			}
			b.cells, b.doubles, b.bytes = append(b.cells, cell), append(b.doubles, double), b.bytes+len(cell)
		}
		p.row++
		b.places = append(b.places, p.row)
		return nil
	})
}

func (p *parquetRows) openColumns() error {
	p.columns = make([]*parquetColumn, len(p.header.names))
	audit, chunks := newPageAudit(p.source), parquet.MultiRowGroup(p.file.RowGroups()...).ColumnChunks()
	for i, column := range p.file.Root().Columns() {
		if !p.header.used[i] {
			continue
		}
		if !column.Leaf() || column.Repeated() {
			return invalid.Errorf("column %s holds lists or records; store it as text or numbers", quote(column.Name()))
		}
		for _, group := range p.file.Metadata().RowGroups {
			if err := audit.chunk(column, &group.Columns[column.Index()].MetaData, group.NumRows); err != nil {
				return err
			}
		}
		p.columns[i] = &parquetColumn{reader: parquet.NewColumnChunkValueReader(chunks[column.Index()])}
		if logical := column.Type().LogicalType(); logical != nil {
			p.columns[i].logical = logical.Value
		}
		switch logical := p.columns[i].logical.(type) {
		case *format.DecimalType, *format.Float16Type:
			return invalid.Errorf("column %s has the type %s; store it as float64", quote(column.Name()), logical)
		}
	}
	return nil
}

// next gives a cell, and its number if the cell is doubleCell. An unused column has empty cells.
func (c *parquetColumn) next() (string, float64, error) {
	if c == nil {
		return "", 0, nil
	}
	if len(c.pending) == 0 {
		n, err := c.reader.ReadValues(c.batch[:])
		if n == 0 {
			return "", 0, err
		}
		c.pending = c.batch[:n]
	}
	value := c.pending[0]
	if c.pending = c.pending[1:]; !value.IsNull() && value.Kind() == parquet.Double {
		return doubleCell, value.Double(), nil
	}
	return c.spell(value), 0, nil
}

const naiveLayout = "2006-01-02T15:04:05"

func (c *parquetColumn) spell(value parquet.Value) string {
	switch kind := value.Kind(); {
	case value.IsNull():
		return ""
	case kind == parquet.Int32:
		return c.spellInteger(int64(value.Int32()))
	case kind == parquet.Int64:
		return c.spellInteger(value.Int64())
	case kind == parquet.Int96: // Spark's timestamps: nanoseconds, then a Julian day
		const julian1970 = 2440588
		words := value.Int96()
		return time.Unix((int64(words[2])-julian1970)*86400, int64(words[1])<<32|int64(words[0])).UTC().Format(naiveLayout)
	}
	return strings.TrimSpace(value.String())
}

func (c *parquetColumn) spellInteger(n int64) string {
	switch logical := c.logical.(type) {
	case *format.TimestampType:
		at := time.Unix(0, n)
		switch logical.Unit.Value.(type) {
		case *format.MilliSeconds:
			at = time.UnixMilli(n)
		case *format.MicroSeconds:
			at = time.UnixMicro(n)
		}
		if logical.IsAdjustedToUTC {
			return at.UTC().Format(time.RFC3339)
		}
		return at.UTC().Format(naiveLayout)
	case *format.DateType:
		return time.Unix(n*86400, 0).UTC().Format(time.DateOnly)
	}
	return strconv.FormatInt(n, 10)
}

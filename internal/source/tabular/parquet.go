package tabular

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// parquetRows reads only the columns in use, and spells their values as a CSV file would.
type parquetRows struct {
	source  *source
	file    *parquet.File
	header  *header
	columns []*parquetColumn // nil where unused
	row     int64
}

type parquetColumn struct {
	logical format.LogicalTypeValue
	pages   parquet.Pages
	page    parquet.Page
	reader  parquet.ValueReader
	batch   [512]parquet.Value
	pending []parquet.Value
	value   parquet.Value
	text    []byte
}

func openParquet(source *source, h *header, required [][]string) (rows *parquetRows, err error) {
	defer source.explainParquet(&err)
	file, err := openChecked(source)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, column := range file.Root().Columns() {
		names = append(names, column.Name())
	}
	*h = newHeader(names)
	return &parquetRows{source: source, file: file, header: h}, h.check(required)
}

// explainParquet is deferred around the library, which panics on some damaged files.
func (s *source) explainParquet(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
	if s.err != nil {
		*err = s.err
	} else if *err != nil && !invalid.Is(*err) {
		*err = invalid.Errorf("the Parquet data is cut off or damaged (%s); copy the file again", quote((*err).Error()))
	}
}

func (p *parquetRows) place() string { return fmt.Sprintf("row %d", p.row) }

func (p *parquetRows) next() error {
	if p.row >= p.file.NumRows() {
		return io.EOF
	}
	p.row++
	return p.advance()
}

func (p *parquetRows) advance() (err error) {
	defer p.source.explainParquet(&err)
	if p.columns == nil {
		if err := p.openColumns(); err != nil {
			return err
		}
	}
	for _, column := range p.columns {
		if column != nil {
			if err := column.advance(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *parquetRows) openColumns() error {
	p.columns = make([]*parquetColumn, len(p.header.names))
	audit := newPageAudit(p.source)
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
		p.columns[i] = &parquetColumn{pages: column.Pages()}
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

func (c *parquetColumn) advance() error {
	for len(c.pending) == 0 {
		if c.reader == nil {
			if c.page != nil {
				parquet.Release(c.page)
			}
			var err error
			if c.page, err = c.pages.ReadPage(); err != nil {
				return err
			}
			c.reader = c.page.Values()
		}
		n, err := c.reader.ReadValues(c.batch[:])
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if c.pending = c.batch[:n]; n == 0 {
			c.reader = nil
		}
	}
	c.value, c.pending = c.pending[0], c.pending[1:]
	return nil
}

func (p *parquetRows) double(column int) (float64, bool) {
	value := p.columns[column].value
	if value.IsNull() || value.Kind() != parquet.Double {
		return 0, false
	}
	return value.Double(), true
}

func (p *parquetRows) cell(column int) []byte {
	c := p.columns[column]
	c.text = c.spell(c.text[:0])
	return c.text
}

const naiveLayout = "2006-01-02T15:04:05"

func (c *parquetColumn) spell(text []byte) []byte {
	if c.value.IsNull() {
		return text
	}
	switch c.value.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(text, c.value.Boolean())
	case parquet.Int32:
		return c.spellInteger(text, int64(c.value.Int32()))
	case parquet.Int64:
		return c.spellInteger(text, c.value.Int64())
	case parquet.Float:
		return strconv.AppendFloat(text, float64(c.value.Float()), 'g', -1, 32)
	case parquet.Double:
		return strconv.AppendFloat(text, c.value.Double(), 'f', -1, 64)
	case parquet.Int96: // Spark's timestamps: nanoseconds, then a Julian day
		const julian1970 = 2440588
		words := c.value.Int96()
		return time.Unix((int64(words[2])-julian1970)*86400, int64(words[1])<<32|int64(words[0])).UTC().AppendFormat(text, naiveLayout)
	}
	return append(text, c.value.ByteArray()...)
}

func (c *parquetColumn) spellInteger(text []byte, n int64) []byte {
	switch logical := c.logical.(type) {
	case *format.TimestampType:
		var at time.Time
		switch logical.Unit.Value.(type) {
		case *format.MilliSeconds:
			at = time.UnixMilli(n)
		case *format.MicroSeconds:
			at = time.UnixMicro(n)
		default:
			at = time.Unix(0, n)
		}
		if logical.IsAdjustedToUTC {
			return at.UTC().AppendFormat(text, time.RFC3339)
		}
		return at.UTC().AppendFormat(text, naiveLayout)
	case *format.DateType:
		return time.Unix(n*86400, 0).UTC().AppendFormat(text, time.DateOnly)
	}
	return strconv.AppendInt(text, n, 10)
}

package dataset

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// The Parquet file's metadata.
const (
	formatVersion = 2
	versionKey    = "flare-operator.io/format-version"
	summaryKey    = "flare-operator.io/summary"
	flaresKey     = "flare-operator.io/flares"
)

const (
	rowsPerGroup = 1 << 16
	rowsPerBatch = 1 << 10
)

// column is how one column of the file maps to the dataset.
type column struct {
	name string
	node parquet.Node
	get  func(row int) parquet.Value
	set  func(row int, value parquet.Value)
}

// columns lists the file's columns in order. Features are in upper case, so no name is taken twice.
func (d *Dataset) columns(noaa []string) []column {
	harps := func(name string, harps []solar.HARP) column {
		return column{
			name, parquet.Encoded(parquet.Int(32), &parquet.RLEDictionary),
			func(i int) parquet.Value { return parquet.Int32Value(int32(harps[i])) },
			func(i int, v parquet.Value) { harps[i] = solar.HARP(v.Int32()) },
		}
	}
	var columns []column
	if d.Sampling != Table {
		var written, read lastText
		columns = append(columns, harps("harp", d.HARPs), column{
			"time", parquet.Timestamp(parquet.Millisecond),
			func(i int) parquet.Value { return parquet.Int64Value(int64(d.Times[i]) * 1000) },
			func(i int, v parquet.Value) { d.Times[i] = solar.Instant(v.Int64() / 1000) },
		}, column{
			"noaa", parquet.Encoded(parquet.String(), &parquet.RLEDictionary),
			func(i int) parquet.Value { return written.of(d, d.HARPs[i]) },
			func(i int, v parquet.Value) { noaa[i] = read.intern(v.ByteArray()) },
		}, harps("group", d.Groups))
	}
	if d.Positions != nil {
		columns = append(columns, d.positionColumns()...)
	}
	columns = append(columns, column{
		"label", parquet.Leaf(parquet.BooleanType),
		func(i int) parquet.Value { return parquet.BooleanValue(d.Labels[i]) },
		func(i int, v parquet.Value) { d.Labels[i] = v.Boolean() },
	})
	width := len(d.Features)
	for n, feature := range d.Features {
		columns = append(columns, column{
			string(feature), parquet.Leaf(parquet.DoubleType),
			func(i int) parquet.Value { return parquet.DoubleValue(d.Values[i*width+n]) },
			func(i int, v parquet.Value) { d.Values[i*width+n] = v.Double() },
		})
	}
	return columns
}

const latitudeColumn = "lat"

// positionColumns have NaN for an unknown position. Each sets its own field, since columns are read side by side.
func (d *Dataset) positionColumns() []column {
	degrees := func(i int, value float32) parquet.Value {
		if !d.Positions[i].Known {
			value = float32(math.NaN())
		}
		return parquet.FloatValue(value)
	}
	return []column{{
		latitudeColumn, parquet.Leaf(parquet.FloatType),
		func(i int) parquet.Value { return degrees(i, d.Positions[i].Lat) },
		func(i int, v parquet.Value) { d.Positions[i].Lat = v.Float() },
	}, {
		"lon", parquet.Leaf(parquet.FloatType),
		func(i int) parquet.Value { return degrees(i, d.Positions[i].Lon) },
		func(i int, v parquet.Value) { d.Positions[i].Lon = v.Float() },
	}}
}

// lastText saves making the NOAA column's text anew for each row of a HARP.
type lastText struct {
	harp  solar.HARP
	bytes []byte
	text  string
}

func (l *lastText) of(d *Dataset, harp solar.HARP) parquet.Value {
	if l.bytes == nil || harp != l.harp {
		l.harp, l.bytes = harp, []byte{}
		for i, number := range d.Numbers[harp] {
			if i > 0 {
				l.bytes = append(l.bytes, ',')
			}
			l.bytes = strconv.AppendInt(l.bytes, int64(number), 10)
		}
	}
	return parquet.ByteArrayValue(l.bytes)
}

func (l *lastText) intern(text []byte) string {
	if string(text) != l.text {
		l.text = string(text)
	}
	return l.text
}

// orderedGroup keeps its fields in the given order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func schemaOf(columns []column) *parquet.Schema {
	root := orderedGroup{Group: parquet.Group{}}
	for _, c := range columns {
		root.Group[c.name] = c.node
		root.fields = append(root.fields, parquet.Group{c.name: c.node}.Fields()...)
	}
	return parquet.NewSchema("dataset", root)
}

// Encode writes the dataset as Parquet. Equal datasets give equal bytes.
func (d *Dataset) Encode() ([]byte, error) {
	summary, err := json.Marshal(d.Summary)
	if err != nil {
		return nil, fmt.Errorf("encoding a dataset: %w", err)
	}
	flares, err := d.Log.encode()
	if err != nil {
		return nil, fmt.Errorf("encoding a dataset: %w", err)
	}
	columns := d.columns(nil)
	options := []parquet.WriterOption{
		schemaOf(columns),
		parquet.CreatedBy("flare-operator", strconv.Itoa(formatVersion), "dataset"),
		parquet.KeyValueMetadata(versionKey, strconv.Itoa(formatVersion)),
		parquet.KeyValueMetadata(summaryKey, string(summary)),
		parquet.KeyValueMetadata(flaresKey, string(flares)),
	}
	for _, c := range columns {
		if kind := c.node.Type().Kind(); kind == parquet.Float || kind == parquet.Double {
			options = append(options, parquet.SkipPageBounds(c.name)) // bounds and NaN do not mix
		}
	}
	rows := len(d.Labels)
	var out bytes.Buffer
	out.Grow(rows*(8*len(d.Features)+21) + len(flares) + 64<<10)
	writer := parquet.NewWriter(&out, options...)
	for start := 0; start < rows && err == nil; start += rowsPerGroup {
		if err = writeGroup(writer.ColumnWriters(), columns, start, min(rows, start+rowsPerGroup)); err == nil {
			err = writer.Flush()
		}
	}
	if err == nil {
		err = writer.Close()
	}
	if err != nil {
		return nil, fmt.Errorf("encoding a dataset: %w", err)
	}
	return slices.Clip(out.Bytes()), nil
}

// writeGroup gives each core a share of the columns, and goes through them batch by batch while the rows are in its cache.
func writeGroup(writers []*parquet.ColumnWriter, columns []column, start, end int) error {
	shares := min(runtime.GOMAXPROCS(0), len(columns))
	return parallel.For(context.Background(), shares, func(share int) error {
		values := make([]parquet.Value, rowsPerBatch)
		for first := start; first < end; first += rowsPerBatch {
			batch := values[:min(rowsPerBatch, end-first)]
			for c := share * len(columns) / shares; c < (share+1)*len(columns)/shares; c++ {
				for i := range batch {
					batch[i] = columns[c].get(first + i)
				}
				if _, err := writers[c].WriteRowValues(batch); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

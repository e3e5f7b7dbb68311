package dataset

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/task/memory"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

// Decode reads what Encode wrote. A newer format is an invalid error, and damage an ordinary one.
func Decode(data []byte) (d *Dataset, err error) {
	// The Parquet library panics on some damaged files.
	err = task.Guard(func() error {
		d, err = decode(data)
		return err
	})
	if err != nil && !invalid.Is(err) && !errors.Is(err, memory.ErrFull) {
		return nil, fmt.Errorf("the stored dataset is damaged: %w", err)
	}
	return d, err
}

func decode(data []byte) (d *Dataset, err error) {
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	d = &Dataset{}
	if d.Summary, err = readSummary(file); err != nil {
		return nil, err
	}
	rows := int(file.NumRows())
	if rows < 0 || rows > len(data)/8/max(1, len(d.Features)) {
		return nil, errors.New("it claims more rows than it has room for")
	}
	if err := checkRoom(rows, len(d.Features)); err != nil {
		return nil, err
	}
	d.Values, d.Labels = make([]float64, rows*len(d.Features)), make([]bool, rows)
	var noaa []string
	if d.Sampling != Table {
		d.HARPs, d.Groups, d.Times = make([]solar.HARP, rows), make([]solar.HARP, rows), make([]solar.Instant, rows)
		d.Numbers, noaa = map[solar.HARP][]solar.NOAA{}, make([]string, rows)
	}
	if file.Root().Column(latitudeColumn) != nil {
		d.Positions = make([]solar.Position, rows)
	}
	columns := d.columns(noaa)
	err = parallel.All(context.Background(), func() (err error) {
		if text, found := file.Lookup(flaresKey); found {
			d.Log, err = decodeLog(text, d.Summary)
		}
		return err
	}, func() error {
		return parallel.For(context.Background(), len(columns), func(c int) error { return readColumn(file, columns[c], rows) })
	})
	if err != nil {
		return nil, err
	}
	for row, read := range d.Positions {
		d.Positions[row] = solar.At(float64(read.Lat), float64(read.Lon))
	}
	return d, d.readNumbers(noaa)
}

func readSummary(file *parquet.File) (summary Summary, err error) {
	text, _ := file.Lookup(versionKey)
	version, err := strconv.Atoi(text)
	if err != nil {
		return summary, errors.New("it has no format version")
	}
	if version > formatVersion {
		return summary, invalid.Errorf("the stored dataset has format version %d, and this program reads up to %d; upgrade flare-operator", version, formatVersion)
	}
	text, _ = file.Lookup(summaryKey)
	err = json.Unmarshal([]byte(text), &summary)
	return summary, err
}

func readColumn(file *parquet.File, c column, rows int) error {
	stored := file.Root().Column(c.name)
	if stored == nil || !stored.Leaf() || stored.Type().Kind() != c.node.Type().Kind() {
		return fmt.Errorf("it lacks the column %q", c.name)
	}
	values := make([]parquet.Value, rowsPerBatch)
	row := 0
	for _, group := range file.RowGroups() {
		reader := parquet.NewColumnChunkValueReader(group.ColumnChunks()[stored.Index()])
		for err := error(nil); err == nil; {
			var n int
			if n, err = reader.ReadValues(values); err != nil && !errors.Is(err, io.EOF) {
				return err
			}
			for _, value := range values[:n] {
				if row < rows {
					c.set(row, value)
				}
				row++
			}
		}
		reader.Close()
	}
	if row != rows {
		return fmt.Errorf("the column %q has %d of %d rows", c.name, row, rows)
	}
	return nil
}

func (d *Dataset) readNumbers(noaa []string) error {
	for row, text := range noaa {
		harp := d.HARPs[row]
		if text == "" || row > 0 && harp == d.HARPs[row-1] {
			continue
		}
		for word := range strings.SplitSeq(text, ",") {
			number, err := strconv.ParseInt(word, 10, 32)
			if err != nil {
				return err
			}
			d.Numbers[harp] = append(d.Numbers[harp], solar.NOAA(number))
		}
	}
	return nil
}

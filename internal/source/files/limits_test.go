package files_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/flare-operator/flare-operator/internal/source/files"
)

// wantCheapRefusal bounds all the memory that is allocated on the way, which also bounds the work.
func wantCheapRefusal(t *testing.T, kind string, reader *files.Reader, want string, mebibytes uint64) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := kinds[kind](t, reader)
	runtime.ReadMemStats(&after)
	wantRefusal(t, err, want)
	if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > mebibytes {
		t.Errorf("allocated %d MiB, want at most %d", used, mebibytes)
	}
}

func TestLimitsOnText(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"gzip bomb":          {zipped("x,label\n") + strings.Repeat(zipped(strings.Repeat("# "+strings.Repeat("z", 1021)+"\n", 1024)), 2000), "more than 100 times its size"},
		"gzip bomb, no line": {strings.Repeat(zipped(strings.Repeat("0", 1<<20)), 2000), "line 1 is longer than 1 MiB"},
		"long line":          {"x,label\n1,1\n" + strings.Repeat("1", 1<<20+1) + "\n", "line 3 is longer than 1 MiB"},
		"endless quote":      {"x,label\n\"" + strings.Repeat("1,1\n", 1<<20), "line 2 opens a quote"},
		"columns":            {strings.Repeat("x,", 2000) + "label\n", "more than 2000 columns"},
	} {
		t.Run(name, func(t *testing.T) { wantCheapRefusal(t, "table", readerOf(t, c.content), c.want, 16) })
	}
}

func TestLimitOnFileSize(t *testing.T) {
	folder := t.TempDir()
	name := filepath.Join(folder, "sparse.csv")
	check(t, os.WriteFile(name, []byte(clean), 0o600))
	check(t, os.Truncate(name, 8<<30+1))
	wantCheapRefusal(t, "flares", readerAt(t, folder), "larger than 8 GiB", 1)
}

func TestLimitOnFiles(t *testing.T) {
	folder := t.TempDir()
	first := filepath.Join(folder, "first")
	check(t, os.WriteFile(first, nil, 0o600))
	for i := range 50_000 {
		check(t, os.Link(first, filepath.Join(folder, fmt.Sprint(i))))
	}
	wantCheapRefusal(t, "sharp", readerAt(t, folder), "limit of 50000 files", 256)
}

func TestLimitOnRowsHoldsAcrossFiles(t *testing.T) {
	half := "peak,class,ar\n" + strings.Repeat(",A0.0,\n", 500_000)
	_, err := readFlares(t, readerOf(t, half, half))
	wantRefusal(t, err, "there are no flares")
	wantCheapRefusal(t, "flares", readerOf(t, half, half, clean), "limit of 1000000 rows", 16)
}

// forgery is a Parquet file of eight rows, whose columns all share one page, taken apart to be falsified.
type forgery struct {
	footer format.FileMetaData
	header format.PageHeader
	page   []byte
	// footerBytes, if set, stands in for the footer.
	footerBytes []byte
}

const forgedRows = 8

func newForgery(columns int) *forgery {
	f := &forgery{}
	f.footer.Schema = []format.SchemaElement{{Name: "table", NumChildren: thrift.New(int32(columns))}}
	f.footer.RowGroups = []format.RowGroup{{}}
	for i := range columns {
		name := fmt.Sprint("x", i)
		if i == 0 {
			name = "label"
		}
		f.footer.Schema = append(f.footer.Schema, format.SchemaElement{Name: name, Type: thrift.New(format.Double), RepetitionType: thrift.New(format.Required)})
		f.footer.RowGroups[0].Columns = append(f.footer.RowGroups[0].Columns, format.ColumnChunk{MetaData: format.ColumnMetaData{
			Type: format.Double, Encoding: []format.Encoding{format.Plain}, PathInSchema: []string{name}, NumValues: forgedRows, DataPageOffset: 4,
		}})
	}
	f.claimRows(forgedRows)
	f.header.DataPageHeader = thrift.New(format.DataPageHeader{NumValues: forgedRows, DefinitionLevelEncoding: format.RLE})
	f.setPage(make([]byte, 8*forgedRows))
	return f
}

func (f *forgery) claimRows(rows int64) { f.footer.NumRows, f.footer.RowGroups[0].NumRows = rows, rows }

func (f *forgery) setPage(page []byte) {
	f.page, f.header.CompressedPageSize, f.header.UncompressedPageSize = page, int32(len(page)), int32(len(page))
}

func (f *forgery) chunks(edit func(*format.ColumnMetaData)) {
	for i := range f.footer.RowGroups[0].Columns {
		edit(&f.footer.RowGroups[0].Columns[i].MetaData)
	}
}

// compress stores so many zeros, while the header still states the page's former size.
func (f *forgery) compress(codec compress.Codec, zeros int) {
	f.page, _ = codec.Encode(nil, make([]byte, zeros))
	f.header.CompressedPageSize = int32(len(f.page))
	f.chunks(func(chunk *format.ColumnMetaData) { chunk.Codec = codec.CompressionCodec() })
}

func (f *forgery) content(t *testing.T) string {
	header, err := thrift.Marshal(new(thrift.CompactProtocol), &f.header)
	check(t, err)
	f.chunks(func(chunk *format.ColumnMetaData) { chunk.TotalCompressedSize = int64(len(header) + len(f.page)) })
	footer := f.footerBytes
	if footer == nil {
		footer, err = thrift.Marshal(new(thrift.CompactProtocol), &f.footer)
		check(t, err)
	}
	magic := []byte("PAR1")
	return string(slices.Concat(magic, header, f.page, footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), magic))
}

func TestHonestForgeriesRead(t *testing.T) {
	for _, codec := range []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Zstd} {
		f := newForgery(2)
		f.compress(codec, 8*forgedRows)
		got, err := readTable(t, readerOf(t, f.content(t)))
		check(t, err)
		wantEqual(t, got.Values, make([]float64, forgedRows))
	}
}

func TestParquetThatLies(t *testing.T) {
	const disagree = "sizes disagree"
	longRun := binary.AppendUvarint(nil, math.MaxInt32<<1)
	for name, c := range map[string]struct {
		columns int
		forge   func(*forgery)
		want    string
	}{
		"too many rows":    {2, func(f *forgery) { f.claimRows(20_000_001) }, "limit of 20000000 rows"},
		"too many values":  {14, func(f *forgery) { f.claimRows(20_000_000) }, "limit of 250000000 values"},
		"too many columns": {2001, func(*forgery) {}, "more than 2000 columns"},
		"too large": {2, func(f *forgery) {
			f.chunks(func(chunk *format.ColumnMetaData) { chunk.TotalUncompressedSize = math.MaxInt64 })
		}, "expands to more than 8 GiB"},
		"more rows than values":  {2, func(f *forgery) { f.claimRows(9) }, disagree},
		"fewer rows than values": {2, func(f *forgery) { f.claimRows(7) }, disagree},
		"negative rows":          {2, func(f *forgery) { f.claimRows(-1) }, "damaged"},
		"rows of no group":       {2, func(f *forgery) { f.footer.NumRows++ }, disagree},
		"page's stored size":     {2, func(f *forgery) { f.header.CompressedPageSize = math.MaxInt32 }, disagree},
		"page's expanded size":   {2, func(f *forgery) { f.header.UncompressedPageSize = math.MaxInt32 }, "100 times its size"},
		"page's values":          {2, func(f *forgery) { f.header.DataPageHeader.V.NumValues = math.MaxInt32 }, disagree},
		"snappy bomb":            {2, func(f *forgery) { f.compress(&parquet.Snappy, 32<<20) }, disagree},
		"gzip bomb":              {2, func(f *forgery) { f.compress(&parquet.Gzip, 32<<20) }, disagree},
		"zstd bomb":              {2, func(f *forgery) { f.compress(&parquet.Zstd, 32<<20) }, disagree},
		"LZ4":                    {2, func(f *forgery) { f.compress(&parquet.Lz4Raw, 64) }, "save it with snappy"},
		"columns in the schema":  {2, func(f *forgery) { f.footer.Schema[0].NumChildren.V = 1 << 27 }, "damaged"},
		"length of a value": {2, func(f *forgery) {
			f.footer.Schema[1].Type.V, f.footer.Schema[1].TypeLength = format.FixedLenByteArray, thrift.New(int32(1<<27))
		}, "damaged"},
		"run of levels": {2, func(f *forgery) {
			f.footer.Schema[1].RepetitionType = thrift.New(format.Optional)
			f.setPage(slices.Concat([]byte{6, 0, 0, 0}, longRun, []byte{1}))
		}, disagree},
		"run of indexes": {2, func(f *forgery) {
			f.header.DataPageHeader.V.Encoding = format.RLEDictionary
			f.setPage(slices.Concat([]byte{1}, longRun, []byte{0}))
		}, disagree},
		// 0x29 opens the schema, and 0xfc and 0xf8 start long lists of structures and of texts.
		"list in the footer":  {2, func(f *forgery) { f.footerBytes = binary.AppendUvarint([]byte{0x29, 0xfc}, math.MaxInt32) }, "500000 entries"},
		"texts in the footer": {2, func(f *forgery) { f.footerBytes = binary.AppendUvarint([]byte{0x29, 0xf8}, math.MaxInt32) }, "damaged"},
		"nested footer":       {2, func(f *forgery) { f.footerBytes = bytes.Repeat([]byte{0x1c}, 1<<20) }, disagree},
		"large footer":        {2, func(f *forgery) { f.footerBytes = make([]byte, 64<<20+1) }, "limit of 64 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newForgery(c.columns)
			c.forge(f)
			wantCheapRefusal(t, "table", readerOf(t, f.content(t)), c.want, 16)
		})
	}
}

package tabular

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// pageAudit checks Parquet pages before the library reads them. It allocates whatever a page claims or
// expands to, so that a few damaged bytes could use up the operator's memory.
type pageAudit struct {
	file          *source
	expanded      int64
	pages         *bufio.Reader
	stored, plain bytes.Buffer
	// largest is the memory of each column's largest page of each type. The library holds one of each at once.
	largest map[pageKind]int
}

type pageKind struct {
	column     int
	dictionary bool
}

func newPageAudit(file *source) *pageAudit {
	const longestHeader = 64 << 10
	return &pageAudit{file: file, pages: bufio.NewReaderSize(nil, longestHeader), largest: map[pageKind]int{}}
}

func (a *pageAudit) chunk(column *parquet.Column, chunk *format.ColumnMetaData, rows int64) error {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	// The library expands every chunk with the codec of the first.
	if chunk.Codec != column.Compression().CompressionCodec() {
		return invalid.Errorf("column %s changes its compression; save the file again", quote(column.Name()))
	}
	a.pages.Reset(io.NewSectionReader(a.file, start, chunk.TotalCompressedSize))
	for {
		ahead, _ := a.pages.Peek(a.pages.Size()) // the source remembers a failure
		if len(ahead) == 0 {
			break
		}
		if err := checkThrift(ahead); err != nil {
			return err
		}
		var header format.PageHeader
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(a.pages)).Decode(&header); err != nil {
			return err
		}
		values, err := a.page(column, chunk.Codec, &header, rows)
		if err != nil {
			return err
		}
		rows -= values
	}
	if rows != 0 { // the column would shift against the others
		return errSizes
	}
	return nil
}

// page returns the number of rows in a page, of which there may be so many at most.
func (a *pageAudit) page(column *parquet.Column, codec format.CompressionCodec, header *format.PageHeader, most int64) (int64, error) {
	size := int64(header.UncompressedPageSize)
	a.expanded += max(size, 0)
	if err := checkExpansion(a.file.Size(), a.expanded); err != nil {
		return 0, err
	}
	if err := sizesAgree(int64(header.CompressedPageSize) <= a.file.Size()); err != nil {
		return 0, err
	}
	const decodedValue = 9 // bytes, at most
	values := int64(max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues))
	kind := pageKind{column.Index(), header.Type == format.DictionaryPage}
	if more := int(max(size+int64(header.CompressedPageSize), decodedValue*min(values, most))) - a.largest[kind]; more > 0 {
		a.largest[kind] += more
		if err := a.file.hold(more); err != nil {
			return 0, err
		}
	}
	a.stored.Reset()
	if _, err := io.CopyN(&a.stored, a.pages, int64(header.CompressedPageSize)); err != nil {
		return 0, errSizes
	}
	stored := a.stored.Bytes()
	var levels []byte
	rows, encoding := int64(header.DataPageHeader.V.NumValues), header.DataPageHeader.V.Encoding
	if v2 := &header.DataPageHeaderV2.V; header.Type == format.DataPageV2 {
		if v2.RepetitionLevelsByteLength != 0 || uint(v2.DefinitionLevelsByteLength) > uint(len(stored)) {
			return 0, errSizes
		}
		rows, encoding = int64(v2.NumValues), v2.Encoding
		levels, stored = stored[:v2.DefinitionLevelsByteLength], stored[v2.DefinitionLevelsByteLength:]
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			codec = format.Uncompressed
		}
	}
	data, err := a.expand(codec, stored, size-int64(len(levels)))
	if err != nil {
		return 0, err
	}
	if header.Type == format.DictionaryPage {
		return 0, sizesAgree(int64(header.DictionaryPageHeader.V.NumValues) <= size)
	}
	if header.Type == format.DataPage && column.Optional() {
		levels, data = cutPrefixed(data)
	}
	if err := sizesAgree(rows >= 0 && rows <= most && runsFit(levels, 1, rows)); err != nil {
		return 0, err
	}
	return rows, checkValues(encoding, data, rows)
}

func sizesAgree(agree bool) error {
	if agree {
		return nil
	}
	return errSizes
}

// expand returns a page's content, which must have the stated size.
func (a *pageAudit) expand(codec format.CompressionCodec, stored []byte, size int64) ([]byte, error) {
	a.plain.Reset()
	var content io.Reader
	switch {
	case codec != format.Uncompressed && codec != format.Snappy && codec != format.Gzip && codec != format.Zstd:
		return nil, invalid.Errorf("the Parquet data is compressed with %s; save it with snappy, zstd or gzip", codec)
	case codec == format.Uncompressed || len(stored) == 0:
		return stored, sizesAgree(int64(len(stored)) == size)
	case codec == format.Snappy:
		if own, err := snappy.DecodedLen(stored); err != nil || int64(own) != size {
			return nil, errSizes
		}
		a.plain.Grow(int(size))
		return snappy.Decode(a.plain.AvailableBuffer()[:size], stored)
	case codec == format.Gzip:
		reader, err := gzip.NewReader(bytes.NewReader(stored))
		if err != nil {
			return nil, err
		}
		content = reader
	default:
		reader, err := zstd.NewReader(bytes.NewReader(stored), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return nil, err
		}
		defer reader.Close()
		content = reader
	}
	if _, err := a.plain.ReadFrom(io.LimitReader(content, size+1)); err != nil {
		return nil, err
	}
	return a.plain.Bytes(), sizesAgree(int64(a.plain.Len()) == size)
}

// checkValues looks at the encodings that count their values themselves.
func checkValues(encoding format.Encoding, data []byte, rows int64) error {
	switch encoding {
	case format.Plain, format.ByteStreamSplit:
		return nil
	case format.PlainDictionary, format.RLEDictionary: //nolint:staticcheck // Spark still writes the deprecated one
		return sizesAgree(len(data) == 0 || runsFit(data[1:], int64(data[0]), rows))
	case format.RLE:
		runs, _ := cutPrefixed(data)
		return sizesAgree(runsFit(runs, 1, rows))
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray:
		var count uint64
		for head, n := bytes.NewReader(data), 0; n < 3; n++ { // the count follows two block sizes
			count, _ = binary.ReadUvarint(head) // the library refuses a head that is cut off
		}
		return sizesAgree(count <= uint64(rows))
	}
	return invalid.Errorf("the Parquet data has the encoding %s; save it with the default settings of pandas", encoding)
}

// cutPrefixed splits off a part that starts with its length.
func cutPrefixed(data []byte) (part, rest []byte) {
	if len(data) < 4 {
		return nil, nil
	}
	end := min(4+int(binary.LittleEndian.Uint32(data)), len(data))
	return data[4:end], data[end:]
}

// runsFit reports whether run-length data of the given bit width holds no more values than there are rows.
func runsFit(data []byte, width, rows int64) bool {
	const padding = 512 // writers may fill up their last run
	for rows += padding; len(data) > 0; {
		head, n := binary.Uvarint(data)
		if n <= 0 || head>>1 > uint64(rows) {
			return false
		}
		count, size := int64(head>>1), (width+7)/8
		if packed := head&1 == 1; packed || count == 0 {
			count, size = 8*count, width*count
		}
		if rows -= count; rows < 0 {
			return false
		}
		data = data[min(int64(n)+size, int64(len(data))):]
	}
	return true
}

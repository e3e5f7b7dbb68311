package tabular

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/flare-operator/flare-operator/internal/invalid"
)

var errSizes = errors.New("its stated sizes disagree")

// checkFooter holds what a Parquet file says of itself against the limits.
func checkFooter(file *parquet.File) error {
	var expanded, rows int64
	for _, group := range file.Metadata().RowGroups {
		if group.NumRows < 0 || group.NumRows > file.NumRows()-rows {
			return errSizes
		}
		rows += group.NumRows
		for _, chunk := range group.Columns {
			expanded += min(max(chunk.MetaData.TotalUncompressedSize, 0), maxExpandedBytes+1)
		}
	}
	if rows != file.NumRows() {
		return errSizes
	}
	return checkExpansion(file.Size(), expanded)
}

// pageAudit checks pages before the library reads them. It allocates whatever a page claims or
// expands to, and running out of memory cannot be recovered from.
type pageAudit struct {
	file     *source
	expanded int64
	page     bytes.Buffer
}

func (a *pageAudit) column(file *format.FileMetaData, index int) error {
	for _, group := range file.RowGroups {
		if err := a.chunk(&group.Columns[index].MetaData, group.NumRows); err != nil {
			return err
		}
	}
	return nil
}

func (a *pageAudit) chunk(chunk *format.ColumnMetaData, rows int64) error {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	pages := bufio.NewReader(io.NewSectionReader(a.file, start, chunk.TotalCompressedSize))
	decoder := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(pages))
	for {
		if _, err := pages.Peek(1); err != nil {
			break
		}
		var header format.PageHeader
		if err := decoder.Decode(&header); err != nil {
			return err
		}
		values := int64(header.DataPageHeader.V.NumValues) + int64(header.DataPageHeaderV2.V.NumValues)
		size := int64(header.UncompressedPageSize)
		if rows -= values; rows < 0 || size < 0 || min(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues) < 0 ||
			int64(header.DictionaryPageHeader.V.NumValues) > 8*size {
			return errSizes
		}
		a.expanded += size
		if err := checkExpansion(a.file.Size(), a.expanded); err != nil {
			return err
		}
		a.page.Reset()
		if _, err := io.CopyN(&a.page, pages, int64(header.CompressedPageSize)); err != nil {
			return errSizes
		}
		if err := checkPage(&header, chunk.Codec, a.page.Bytes()); err != nil {
			return err
		}
	}
	// A column with more or fewer values than its group would shift against the others.
	if rows != 0 {
		return errSizes
	}
	return nil
}

// checkPage confirms that a page expands to the size that its header states.
func checkPage(header *format.PageHeader, codec format.CompressionCodec, page []byte) error {
	stated := int64(header.UncompressedPageSize)
	if v2 := &header.DataPageHeaderV2; v2.Valid {
		levels := int64(v2.V.RepetitionLevelsByteLength) + int64(v2.V.DefinitionLevelsByteLength)
		if levels < 0 || levels > int64(len(page)) {
			return errSizes
		}
		if page, stated = page[levels:], stated-levels; v2.V.IsCompressed.Valid && !v2.V.IsCompressed.V {
			codec = format.Uncompressed
		}
	}
	size, err := expandedSize(codec, page, stated+1)
	if err == nil && size != stated {
		return errSizes
	}
	return err
}

// expandedSize may stop counting at the limit.
func expandedSize(codec format.CompressionCodec, page []byte, limit int64) (int64, error) {
	if len(page) == 0 {
		return 0, nil
	}
	switch codec {
	case format.Uncompressed:
		return int64(len(page)), nil
	case format.Snappy:
		size, err := snappy.DecodedLen(page)
		return int64(size), err
	case format.Gzip:
		content, err := gzip.NewReader(bytes.NewReader(page))
		if err != nil {
			return 0, err
		}
		return io.Copy(io.Discard, io.LimitReader(content, limit))
	case format.Zstd:
		content, err := zstd.NewReader(bytes.NewReader(page), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return 0, err
		}
		defer content.Close()
		return io.Copy(io.Discard, io.LimitReader(content, limit))
	}
	return 0, invalid.Errorf("the Parquet data is compressed with %s; save it with snappy, zstd or gzip", codec)
}

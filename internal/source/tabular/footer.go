package tabular

import (
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

var errSizes = errors.New("its stated sizes disagree")

// openChecked opens a Parquet file whose footer is sound and within the limits.
func openChecked(source *source) (*parquet.File, error) {
	var tail [8]byte
	if _, err := source.ReadAt(tail[:], source.Size()-8); err != nil {
		return nil, err
	}
	size := int64(binary.LittleEndian.Uint32(tail[:]))
	if string(tail[4:]) != "PAR1" || size > source.Size() {
		return nil, errors.New("it has no footer")
	}
	if size > maxFooterBytes {
		return nil, errFooter
	}
	// Decoded, a footer takes several times its size.
	if err := source.hold(8 * int(size)); err != nil {
		return nil, err
	}
	footer := make([]byte, size)
	if _, err := source.ReadAt(footer, source.Size()-8-size); err != nil {
		return nil, err
	}
	if err := checkThrift(footer); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(source, source.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	var expanded, rows int64
	for _, group := range file.Metadata().RowGroups {
		if group.NumRows < 0 || group.NumRows > file.NumRows()-rows {
			return nil, errSizes
		}
		rows += group.NumRows
		for _, chunk := range group.Columns {
			expanded += min(max(chunk.MetaData.TotalUncompressedSize, 0), maxExpandedBytes+1)
		}
	}
	if rows != file.NumRows() {
		return nil, errSizes
	}
	return file, checkExpansion(file.Size(), expanded)
}

var errFooter = invalid.Errorf("the Parquet footer is past the limit of %d MiB or %d entries; use larger row groups or fewer columns",
	maxFooterBytes>>20, maxFooterEntries)

// checkThrift confirms that the structure at the start of data holds all that it announces. The library
// allocates a list at its announced length, and running out of memory cannot be recovered from.
func checkThrift(data []byte) error {
	walk := thriftWalk{reader: new(thrift.CompactProtocol).NewReaderFromBytes(data)}
	return walk.value(thrift.STRUCT, 0)
}

type thriftWalk struct {
	reader thrift.Reader
	// entries counts the structures in lists.
	entries int
}

func (w *thriftWalk) value(kind thrift.Type, depth int) (err error) {
	const deepest = 32
	if depth > deepest {
		return errSizes
	}
	switch kind {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = w.reader.ReadInt8()
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = w.reader.ReadInt64()
	case thrift.DOUBLE:
		_, err = w.reader.ReadFloat64()
	case thrift.BINARY:
		_, err = w.reader.ReadBytes()
	case thrift.LIST:
		err = w.list(depth + 1)
	case thrift.STRUCT:
		err = w.fields(depth + 1)
	default:
		err = errors.New("it has a field of an unknown type")
	}
	return err
}

func (w *thriftWalk) list(depth int) error {
	list, err := w.reader.ReadList()
	if list.Type == thrift.STRUCT {
		if w.entries += int(list.Size); w.entries > maxFooterEntries {
			return errFooter
		}
	}
	for n := list.Size; n > 0 && err == nil; n-- {
		err = w.value(list.Type, depth)
	}
	return err
}

func (w *thriftWalk) fields(depth int) error {
	for {
		field, err := w.reader.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return err
		}
		if field.Type == thrift.TRUE || field.Type == thrift.FALSE { // the type is the value
			continue
		}
		if err := w.value(field.Type, depth); err != nil {
			return err
		}
	}
}

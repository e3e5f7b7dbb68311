package export

import (
	"io"

	"github.com/parquet-go/parquet-go"
)

// rowsPerGroup bounds what the writer holds.
const rowsPerGroup = 50_000

type parquetFile struct{ *parquet.GenericWriter[row] }

func newParquet(w io.Writer) encoder {
	return parquetFile{parquet.NewGenericWriter[row](w, parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(rowsPerGroup),
		parquet.KeyValueMetadata("flare-operator.io/format-version", "1"))}
}

func (f parquetFile) add(rows []row) error {
	_, err := f.Write(rows)
	return err
}

func (f parquetFile) finish() error { return f.Close() }

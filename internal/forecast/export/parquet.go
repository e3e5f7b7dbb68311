package export

import (
	"io"

	"github.com/parquet-go/parquet-go"
)

func (b Book) writeParquet(w io.Writer) error {
	file := parquet.NewGenericWriter[row](w, parquet.Compression(&parquet.Zstd), parquet.KeyValueMetadata("flare-operator.io/format-version", "1"))
	for _, entry := range b.Entries {
		if _, err := file.Write(b.rowsOf(entry)); err != nil {
			return err
		}
	}
	return file.Close()
}

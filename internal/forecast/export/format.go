package export

import (
	"bufio"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Format is a kind of file.
type Format string

// The formats that a ledger can be written in.
const (
	CSV     Format = "csv"
	JSON    Format = "json"
	Parquet Format = "parquet"
	XML     Format = "xml"
)

// encoder writes one file.
type encoder interface {
	// add takes the rows of one forecast.
	add(rows []row) error
	finish() error
}

var encoders = map[Format]func(io.Writer) encoder{CSV: newCSV, JSON: newJSON, Parquet: newParquet, XML: newXML}

// ParseFormat reads a format's name, in either case.
func ParseFormat(name string) (Format, error) {
	if format := Format(strings.ToLower(name)); encoders[format] != nil {
		return format, nil
	}
	return "", invalid.Errorf("%.40q is not an export format; choose one of %v", name, slices.Sorted(maps.Keys(encoders)))
}

// Write writes parts as one file, as they come. After an error the file lacks its ending, and must be discarded.
func Write(w io.Writer, format Format, parts Parts) error {
	format, err := ParseFormat(string(format))
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(w, 64<<10)
	file := encoders[format](buffered)
	for part, err := range parts {
		for i := 0; i < len(part.Entries) && err == nil; i++ {
			err = file.add(part.rowsOf(part.Entries[i]))
		}
		if err != nil {
			return err
		}
	}
	if err := file.finish(); err != nil {
		return err
	}
	return buffered.Flush()
}

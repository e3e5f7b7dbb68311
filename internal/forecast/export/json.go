package export

import (
	"encoding/json"
	"fmt"
	"io"
)

// jsonFile is an array with a row on each line.
type jsonFile struct {
	w         io.Writer
	separator string
}

func newJSON(w io.Writer) encoder {
	fmt.Fprint(w, "[") // Write's buffer keeps the error
	return &jsonFile{w: w}
}

func (f *jsonFile) add(rows []row) error {
	for _, r := range rows {
		encoded, err := json.Marshal(r)
		if err == nil {
			_, err = fmt.Fprintf(f.w, "%s\n%s", f.separator, encoded)
		}
		if err != nil {
			return err
		}
		f.separator = ","
	}
	return nil
}

func (f *jsonFile) finish() error {
	_, err := io.WriteString(f.w, "\n]\n")
	return err
}

package tabular

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// jsonStart matches a list of records, the HEK's reply around such a list, or a record for each line.
var jsonStart = regexp.MustCompile(`^\s*(?:(\{\s*"result"\s*:\s*)?(\[)\s*[{\]]|\{\s*")`)

// jsonRows spells the values of records as a CSV file would.
type jsonRows struct {
	source  *source
	fields  []string
	text    *io.LimitedReader
	decoder *json.Decoder
	// listed says that the records are in a list, and wrapped that other fields may follow it.
	listed, wrapped bool
	count           int
}

// openJSON reads the records once for the names of their fields, since any record may leave some out.
func openJSON(file *source, start []byte, h *header, options Options) (*jsonRows, error) {
	records, err := newJSONRows(file, start, nil)
	names, nested := map[string]json.RawMessage{}, 0
	for err == nil && len(names) <= maxColumns {
		var record map[string]json.RawMessage
		record, err = records.next()
		for name, value := range record {
			if names[name] = nil; value[0] == '{' || value[0] == '[' {
				nested++
			}
		}
	}
	if err != nil && err != io.EOF { //nolint:errorlint // a failure that wraps io.EOF must not pass for the end of the file
		return nil, err
	}
	if len(names) == 0 {
		return nil, invalid.Errorf("the JSON has no records")
	}
	fields := slices.Sorted(maps.Keys(names))
	*h = newHeader(slices.Clone(fields))
	err = options.check(h)
	if records.count == 1 && !records.listed && (nested == len(names) || nested > 0 && err != nil) {
		return nil, invalid.Errorf("the JSON is one object around the table; save a list with a record for each row, as pandas does with orient=\"records\"")
	}
	if err != nil {
		return nil, err
	}
	return newJSONRows(file, start, fields)
}

func newJSONRows(file *source, start []byte, fields []string) (*jsonRows, error) {
	text, err := file.text()
	if err != nil {
		return nil, err
	}
	parts := jsonStart.FindSubmatch(start)
	j := &jsonRows{source: file, fields: fields, text: &io.LimitedReader{R: text, N: maxLineBytes}, wrapped: len(parts[1]) > 0, listed: len(parts[2]) > 0}
	j.decoder = json.NewDecoder(j.text)
	for token := json.Token(nil); j.listed && token != json.Delim('[') && err == nil; {
		token, err = j.decoder.Token()
	}
	return j, j.explain(err)
}

// next returns a record, or io.EOF.
func (j *jsonRows) next() (record map[string]json.RawMessage, err error) {
	j.text.N = maxLineBytes
	if j.decoder.More() {
		j.count++
		err := j.decoder.Decode(&record)
		return record, j.explain(err)
	}
	if j.listed {
		if _, err := j.decoder.Token(); err != nil {
			return nil, j.explain(err)
		}
	}
	if _, err := j.decoder.Token(); !j.wrapped && (!errors.Is(err, io.EOF) || j.text.N == 0) {
		return nil, j.explain(errors.Join(err, errors.New("more follows the records")))
	}
	return nil, io.EOF
}

func (j *jsonRows) explain(err error) error {
	switch {
	case j.source.err != nil:
		return j.source.err
	case err == nil || invalid.Is(err):
		return err
	case j.text.N == 0:
		return invalid.Errorf("JSON record %d is longer than %d MiB; save the table with a record for each row", j.count, maxLineBytes>>20)
	}
	return invalid.Errorf("the JSON is cut off or damaged at record %d (%s); copy the file again", j.count, quote(err.Error()))
}

func (j *jsonRows) appendRow(b *batch) error {
	record, err := j.next()
	if err != nil {
		return err
	}
	for _, name := range j.fields {
		var cell string
		if value := record[name]; json.Unmarshal(value, &cell) != nil {
			cell = string(value) // a number or a list
		}
		b.cells, b.bytes = append(b.cells, cell), b.bytes+len(cell)
	}
	b.places = append(b.places, j.count)
	return nil
}

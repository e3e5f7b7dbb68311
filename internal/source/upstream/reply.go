package upstream

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

// Snippet quotes the start of some text from a reply, made safe for a status, a terminal or a page.
func Snippet[T ~string | ~[]byte](text T) string {
	const length = 60
	return `"` + clean(string(text[:min(len(text), length+1)]), length) + `"`
}

// clean keeps up to limit bytes of printable ASCII without markup.
func clean(text string, limit int) string {
	if len(text) > limit {
		text = text[:limit] + "..."
	}
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune("<>`", r)
	}), " ")
}

// CheckShape tells a few bad records from a feed that has changed its format.
func CheckShape(bad, total int) error {
	if 2*bad > total {
		return fmt.Errorf("%d of %d records cannot be read, so the format may have changed", bad, total)
	}
	return nil
}

// ParseTime reads a UTC time as HEK and SWPC write it, with or without its T and Z. It is zero if unreadable.
func ParseTime(text string) time.Time {
	t, err := time.Parse("2006-01-02T15:04:05", strings.Replace(strings.TrimSuffix(text, "Z"), " ", "T", 1))
	if err != nil || t.Year() < 1970 {
		return time.Time{}
	}
	return t
}

// Rows is a JSON array of records. A field of the wrong type stays zero, so that one odd record does not
// spoil the rest.
type Rows[T any] []T

// maxRows stops a reply of millions of empty records from filling memory.
const maxRows = 100_000

// UnmarshalJSON implements json.Unmarshaler.
func (r *Rows[T]) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, err := decoder.Token(); err != nil || open != json.Delim('[') {
		return errors.New("a list was expected, so the format may have changed")
	}
	*r = Rows[T]{}
	for decoder.More() {
		if len(*r) == maxRows {
			return fmt.Errorf("the list has more than %d records", maxRows)
		}
		var row T
		if err := decoder.Decode(&row); err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) {
			return err
		}
		*r = append(*r, row)
	}
	return nil
}

// Sanitize gives the text of an error that may quote a reply, shortened and made safe like a Snippet.
func Sanitize(err error) string { return clean(err.Error(), 200) }

package upstream

import (
	"fmt"
	"strings"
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

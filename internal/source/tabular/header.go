package tabular

import (
	"slices"
	"strings"
	"unicode"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Key is what is left of a column's name without letter case, spaces, punctuation or a unit in
// brackets: "Peak time (UTC)" and "peak_time" have the same key.
func Key(name string) string {
	if unit := strings.IndexAny(name, "(["); unit > 0 && isUnit(name[unit:]) {
		name = name[:unit]
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// isUnit knows only remarks that leave a value's meaning alone, so that "peak (JST)" and
// "USFLUX (log10)" are not taken for the plain columns.
func isUnit(bracketed string) bool {
	return slices.Contains([]string{"utc", "ut", "deg", "degrees", "mx"}, strings.ToLower(strings.Trim(bracketed, "()[] ")))
}

type header struct {
	names, keys []string
	used        []bool
	// delimiter is 0 for Parquet.
	delimiter rune
}

func newHeader(names []string) header {
	h := header{names: names, keys: make([]string, len(names)), used: make([]bool, len(names))}
	for i, name := range names {
		h.names[i] = strings.TrimSpace(name)
		h.keys[i] = Key(h.names[i])
	}
	return h
}

// find returns the first two columns of a name, with -1 for each that is absent.
func (h *header) find(name string) (first, second int) {
	key := Key(name)
	first = slices.Index(h.keys, key)
	if first >= 0 {
		if next := slices.Index(h.keys[first+1:], key); next >= 0 {
			return first, first + 1 + next
		}
	}
	return first, -1
}

// lacks returns the required columns that are absent.
func (h *header) lacks(required [][]string) [][]string {
	return slices.DeleteFunc(slices.Clone(required), func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(h.keys, Key(name)) })
	})
}

func (h *header) check(required [][]string) error {
	if len(h.names) > maxColumns {
		return invalid.Errorf("the table has more than %d columns; remove those that are not needed", maxColumns)
	}
	lacking := h.lacks(required)
	if len(lacking) == 0 {
		return nil
	}
	const shown = 24
	var found []string
	for _, name := range h.names[:min(len(h.names), shown)] {
		found = append(found, quote(name))
	}
	if len(h.names) > shown {
		found = append(found, "...")
	}
	return invalid.Errorf("no column is named %s; the header has %s. Add or rename a column",
		strings.Join(lacking[0][:min(len(lacking[0]), 3)], " or "), strings.Join(found, ", "))
}

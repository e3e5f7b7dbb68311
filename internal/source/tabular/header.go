package tabular

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Key is what is left of a column's name without letter case, spaces, punctuation or a unit: "Peak time (UTC)" and
// "peak_time" have the same key. A plus stays, as "M+" is not "M".
func Key(name string) string {
	name = strings.ToLower(name)
	if unit := strings.IndexAny(name, "(["); unit > 0 && isUnit(name[unit:]) {
		name = name[:unit]
	}
	for _, zone := range []string{"_utc", " utc", "_ut", " ut"} {
		name = strings.TrimSuffix(name, zone)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '+' {
			return r
		}
		return -1
	}, name)
}

// units are those in which the values are wanted, with their powers, and the patterns of dates.
var units = regexp.MustCompile(`^(?:(?:utc?|deg(?:rees?)?|°|º|mx|maxwells?|gauss|g|c?m|a|ergs?|w|msh|[uµμ]h(?:em)?|millionths|` +
	`(?:yy|mm|dd|hh|ss)+)(?:\^?-?[123²³])?(?:$|[ /:.*·-]+))+$`)

// isUnit knows only remarks that leave a value's meaning alone, so that "peak (JST)" and
// "USFLUX (log10)" are not taken for the plain columns.
func isUnit(text string) bool {
	return units.MatchString(strings.ToLower(strings.Trim(text, "()[] ")))
}

type header struct {
	names, keys []string
	used        []bool
	roles       []*Role
	// minutes marks the columns whose bare numbers have been seen to be hours and minutes.
	minutes map[int]bool
	// delimiter is 0 for formats that have none.
	delimiter rune
	// firstRow is kept for messages if the file has no header.
	firstRow []string
}

func newHeader(names []string) header {
	h := header{names: names, keys: make([]string, len(names)), used: make([]bool, len(names)), roles: make([]*Role, len(names)), minutes: map[int]bool{}}
	for i, name := range names {
		h.names[i] = strings.TrimSpace(name)
		h.keys[i] = Key(h.names[i])
	}
	return h
}

// find returns the first two columns of a name, with -1 for each that is absent. Columns that are spelt
// like the name hide those that only share its key.
func (h *header) find(name string) (first, second int) {
	var spelt, alike []int
	key := Key(name)
	for i := range h.keys {
		if h.keys[i] != key {
			continue
		}
		if alike = append(alike, i); strings.EqualFold(h.names[i], name) {
			spelt = append(spelt, i)
		}
	}
	if spelt != nil {
		alike = spelt
	}
	alike = append(alike, -1, -1)
	return alike[0], alike[1]
}

// words counts the names that do not start like a number, as most values do.
func (h *header) words() int {
	return len(slices.DeleteFunc(slices.Clone(h.keys), func(key string) bool { return key == "" || key[0]-'0' <= 9 }))
}

// String lists the names for a message.
func (h *header) String() string {
	const longest = 600
	var text string
	for column, name := range h.names {
		switch {
		case len(text) > longest:
			return text + "..."
		case h.firstRow != nil:
			text += name + " " + quote(h.firstRow[column]) + ", "
		case name == "" && h.delimiter != 0:
			text += numberedTitle(column) + " (untitled), "
		default:
			text += quote(name) + ", "
		}
	}
	return strings.TrimSuffix(text, ", ")
}

package tabular

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Role is one thing that a column can hold.
type Role struct {
	// Name is its key in a Layout's Columns.
	Name string
	// Titles are the names that its column goes by, the preferred one first. A final * stands for any ending.
	Titles []string
	// Field is set if a field of the spec names the column, in place of a key in columns.
	Field string
	// Otherwise is a sentence on what to do if no column has the role.
	Otherwise string
}

// Layout is what a user says of files that do not say it themselves.
type Layout struct {
	// Columns has a column's title for the name of a role. An empty title says that no column has the role.
	Columns map[string]string
	// DateOrder is empty to let the dates show it.
	DateOrder DateOrder
}

// Title returns the title that is declared for a role, if one is.
func (l Layout) Title(role Role) (title string, declared bool) {
	for name, title := range l.Columns {
		if strings.EqualFold(name, role.Name) {
			return title, true
		}
	}
	return "", false
}

// check refuses a misspelt role, which would otherwise leave its column unread.
func (l Layout) check(roles []Role) error {
	var known, seen []string
	for _, role := range roles {
		known = append(known, role.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(l.Columns)) {
		same := func(other string) bool { return strings.EqualFold(name, other) }
		if !slices.ContainsFunc(known, same) {
			return invalid.Errorf("columns has the unknown key %s; choose among %s", quote(name), strings.Join(known, ", "))
		}
		if slices.ContainsFunc(seen, same) {
			return invalid.Errorf("columns has the key %s twice; remove one", quote(name))
		}
		seen = append(seen, name)
	}
	return nil
}

// titlesOf returns the titles in the header that may have the role, the preferred one first. A column that is
// declared for one role has no other by its name.
func (l Layout) titlesOf(role Role, h *header) (titles []string) {
	candidates := role.Titles
	title, declared := l.Title(role)
	if declared {
		candidates = []string{title}
	}
	for _, candidate := range candidates {
		key, open := Key(candidate), !declared && role.Field == "" && strings.HasSuffix(candidate, "*")
		for i, own := range h.keys {
			switch {
			case candidate == "" || !declared && l.declares(h, i):
			case own == key:
				titles = append(titles, candidate)
			case open && strings.HasPrefix(own, key):
				titles = append(titles, h.names[i])
			}
		}
	}
	return slices.Compact(titles)
}

func (l Layout) declares(h *header, column int) bool {
	for _, title := range l.Columns {
		if first, _ := h.find(title); title != "" && first == column {
			return true
		}
	}
	return false
}

// lacks returns the declared roles whose column is absent, and the first of each required group that has no column.
func (o Options) lacks(h *header) (lacking []Role) {
	present := func(role Role) bool { return len(o.titlesOf(role, h)) > 0 }
	misnamed := func(role Role) bool {
		title, _ := o.Title(role)
		return title != "" && !present(role)
	}
	for _, role := range o.Roles {
		if misnamed(role) {
			lacking = append(lacking, role)
		}
	}
	for _, group := range o.Required {
		if !slices.ContainsFunc(group, present) && !slices.ContainsFunc(group, misnamed) {
			lacking = append(lacking, group[0])
		}
	}
	return lacking
}

// check refuses a header that is too wide, or lacks a column.
func (o Options) check(h *header) error {
	if len(h.names) > maxColumns {
		return invalid.Errorf("the table has more than %d columns; remove those that are not needed", maxColumns)
	}
	lacking := o.lacks(h)
	if len(lacking) == 0 {
		return nil
	}
	var titles []string
	for _, role := range lacking {
		title, _ := o.Title(role)
		titles = append(titles, cmp.Or(title, role.Titles[0]))
	}
	found := len(slices.DeleteFunc(slices.Clone(o.Roles), func(role Role) bool { return len(o.titlesOf(role, h)) == 0 }))
	problem := "no column is named " + strings.Join(titles, " or ")
	if found == 0 && h.delimiter != 0 && isRow(h.names) {
		numbered := headerOver(h.names)
		h, problem = &numbered, "the file seems to have no header, so the titles are column1, column2 and so on"
	}
	return invalid.Errorf("%w", &HeaderError{found, problem + "; " + o.question(h, lacking)})
}

// HeaderError says that a header lacks columns.
type HeaderError struct {
	// Found is how many roles it does have.
	Found   int
	message string
}

func (e *HeaderError) Error() string { return e.message }

// question lists the header, and shows the line of the spec that says which columns have the roles.
func (l Layout) question(h *header, roles []Role) string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(l.Columns)) {
		if !slices.ContainsFunc(roles, func(role Role) bool { return strings.EqualFold(name, role.Name) }) {
			entries = append(entries, name+": "+quote(l.Columns[name]))
		}
	}
	for _, role := range roles {
		entries = append(entries, role.Name+": TITLE")
	}
	line := "columns: {" + strings.Join(entries, ", ") + "}"
	if field := roles[0].Field; field != "" {
		line = field + ": TITLE"
	}
	shown := "the header"
	if h.firstRow != nil {
		shown = "a row"
	}
	text := fmt.Sprintf("%s has %s. To say which column is meant, add beside files: `%s`", shown, h, line)
	for _, role := range roles {
		if role.Otherwise != "" {
			text += ". " + role.Otherwise
		}
	}
	return text
}

// Find returns the column that has a role, or -1. Every column to be read must be asked for before the first row.
func (t *Table) Find(role Role) int {
	if titles := t.options.titlesOf(role, &t.header); len(titles) > 0 {
		return t.take(role, titles[0])
	}
	return -1
}

// FindAll is Find for a role that several columns may share. The preferred one comes first.
func (t *Table) FindAll(role Role) (columns []int) {
	for _, title := range t.options.titlesOf(role, &t.header) {
		columns = append(columns, t.take(role, title))
	}
	return columns
}

func (t *Table) take(role Role, title string) int {
	column := t.Column(title)
	t.header.roles[column] = &role
	return column
}

// RoleOf returns the name of the role for which a column was found, or "".
func (t *Table) RoleOf(column int) string {
	if role := t.header.roles[column]; role != nil {
		return role.Name
	}
	return ""
}

// Ask returns a refusal that states a problem, lists the header, and shows how to say which columns have the roles.
func (t *Table) Ask(problem string, roles ...Role) error {
	return invalid.Errorf("%s: %s; %s", t.name, problem, t.options.question(&t.header, roles))
}

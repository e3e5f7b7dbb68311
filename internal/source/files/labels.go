package files

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

// labelKind is one way to write a label.
type labelKind int

const (
	labelBlank labelKind = iota
	labelZero
	labelMinusOne
	labelOne
	labelCount
	labelFlared
	labelQuiet
	labelClass
	labelKinds
)

// The keys of the words that can mean only one thing. F is not among them: it is False, or a flare.
var (
	flaredWords = strings.Fields("true yes y positive pos p flare flares flaring flared fl")
	quietWords  = strings.Fields("false no n negative neg noflare noflares nonflare nonflaring notflaring nf quiet flarequiet fq q")
	// namesCodes matches the key of a column whose numbers may stand for letters, and not count flares.
	namesCodes = regexp.MustCompile(`class|type|categ|level`)
	// namesQuiet matches the key of a column in which 1 may mean that no flare came.
	namesQuiet = regexp.MustCompile(`allclear|quiet|non?flar`)
	namesTotal = regexp.MustCompile(`(?i)^(grand )?(totals?|sum)\b`)
)

const declareLabels = "say what the values mean beside files: `labels: {positive: [\"VALUE\"], negative: [\"VALUE\"]}`"

type label struct {
	kind            labelKind
	positive, known bool
}

// labelColumn reads labels that are 1 and 0, 1 and -1, counts, words or classes, or as the options declare them.
type labelColumn struct {
	table   *tabular.Table
	column  int
	options *TableOptions
	parsed  memo[label]
	// first describes the first cell of each kind.
	first labelsSeen
}

func (l *labelColumn) read() label {
	found := l.parsed.get(l.table, l.column, l.parse)
	if found.kind == labelCount && namesTotal.MatchString(l.table.Cell(0)) {
		l.table.Reject(l.column, "is in a row of totals; remove the row")
	}
	if l.first[found.kind] == "" {
		l.first[found.kind] = l.table.Describe(l.column)
	}
	return found
}

func (l *labelColumn) parse(table *tabular.Table, column int) label {
	number, numeric := table.TryNumber(column)
	if len(l.options.Positive) > 0 {
		listed := func(value string) bool {
			wanted, err := strconv.ParseFloat(value, 64)
			return strings.EqualFold(value, table.Cell(column)) || err == nil && wanted == number
		}
		positive := slices.ContainsFunc(l.options.Positive, listed)
		return label{positive: positive, known: positive || slices.ContainsFunc(l.options.Negative, listed)}
	}
	text := table.Text(column)
	class, classErr := solar.ParseClass(strings.Replace(text, ",", ".", 1))
	switch key := tabular.Key(text); {
	case numeric && math.IsNaN(number):
		return label{}
	case number == 0:
		return label{labelZero, false, true}
	case number == -1:
		return label{labelMinusOne, false, true}
	case number == 1:
		return label{labelOne, true, true}
	case number > 1 && number == math.Trunc(number):
		return label{labelCount, true, true}
	case slices.Contains(flaredWords, key):
		return label{labelFlared, true, true}
	case slices.Contains(quietWords, key):
		return label{labelQuiet, false, true}
	case classErr != nil:
		table.Reject(column, "is not a label; write 1 for a flare and 0 for none, or "+declareLabels)
	case len(text) == 1 && !class.AtLeast(l.options.Class) && (class == solar.ClassX || !l.options.Class.AtLeast(10*class)):
		table.Reject(column, fmt.Sprintf("has no magnitude, so it may or may not reach %s; change the target, or %s", l.options.Class, declareLabels))
	}
	return label{labelClass, class.AtLeast(l.options.Class), true}
}

// labelsSeen has the place of the first label of each kind, in all the files of a table.
type labelsSeen [labelKinds]string

// judge refuses labels that can be read in two ways. It returns a note on any reading that is not plain.
func (seen labelsSeen) judge(options *TableOptions) (notes []string, problem string) {
	has := func(kinds ...labelKind) bool {
		return slices.ContainsFunc(kinds, func(kind labelKind) bool { return seen[kind] != "" })
	}
	switch {
	case has(labelMinusOne) && has(labelZero, labelCount, labelQuiet):
		return nil, seen[labelMinusOne] + " is not a label beside the others, as it may mean no flare or not known"
	case has(labelCount) && namesCodes.MatchString(tabular.Key(options.LabelColumn)):
		return nil, seen[labelCount] + " may count flares or stand for a class"
	case has(labelCount) && !has(labelZero, labelQuiet):
		return nil, seen[labelCount] + " may be a code, since no label is 0"
	case has(labelOne, labelFlared) && namesQuiet.MatchString(tabular.Key(options.LabelColumn)):
		return nil, cmp.Or(seen[labelOne], seen[labelFlared]) + " may mean a flare or, by the column's title, none"
	case has(labelClass) && has(labelOne, labelCount, labelFlared):
		return nil, seen[labelClass] + " is a class, while other labels say only that there was a flare"
	case has(labelClass) && has(labelBlank) && !has(labelZero, labelMinusOne, labelQuiet):
		return nil, seen[labelBlank] + " may mean no flare or not known"
	case has(labelClass):
		return []string{fmt.Sprintf("The labels are classes: %s and above is positive.", options.Class)}, ""
	case has(labelCount):
		return []string{"The labels are taken to count flares: any number above 0 is positive."}, ""
	}
	return nil, ""
}

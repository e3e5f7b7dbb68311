package tabular

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Number returns a cell's value, or NaN if it is missing or infinite. Anything else is a fault.
func (t *Table) Number(column int) float64 {
	value, ok := t.TryNumber(column)
	if !ok {
		t.Reject(column, "is not a number; write it like 1234.5, with no unit or thousands separator, or leave it empty")
	}
	return value
}

// TryNumber is Number for a column that may hold text, for which it returns NaN and false.
func (t *Table) TryNumber(column int) (float64, bool) {
	if t.isDouble(column) {
		return finite(t.batch.doubles[t.offset+column]), true
	}
	text := t.Text(column)
	if text == "" {
		return math.NaN(), true
	}
	value, err := strconv.ParseFloat(text, 64)
	comma := err != nil && strings.Contains(text, ",")
	if err != nil {
		value, err = strconv.ParseFloat(otherMarks.Replace(text), 64)
	}
	switch {
	case err != nil || isGoLiteral(text):
		return math.NaN(), false
	case comma:
		if t.marks.firstComma == "" {
			t.marks.firstComma = t.Describe(column)
		}
		t.marks.surelyDecimal = t.marks.surelyDecimal || !mayBeThousands.MatchString(text)
	case !t.marks.point && strings.Contains(text, "."):
		t.marks.point = !strings.ContainsAny(text, "eE")
		t.marks.pointWithExponent = true
	}
	return finite(value), true
}

var otherMarks = strings.NewReplacer("−", "-", ",", ".")

// isGoLiteral reports spellings that only strconv takes for numbers, such as 0x1p3 and 20110215_0200.
func isGoLiteral(text string) bool {
	return len(text) > 2 && (text[1]|0x20 == 'x' || text[2]|0x20 == 'x' || strings.IndexByte(text, '_') >= 0)
}

func finite(value float64) float64 {
	if math.IsInf(value, 0) {
		return math.NaN()
	}
	return value
}

var mayBeThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)

// decimalMarks gathers the evidence on whether 1,234 is about one or about a thousand.
type decimalMarks struct {
	point, surelyDecimal bool
	// A spreadsheet that works with commas leaves 6.3e+21 alone, as text, and that point can mean only one thing.
	pointWithExponent bool
	firstComma        string
}

// settle takes semicolons between the fields as a sign of decimal commas, unless there is one against.
func (m *decimalMarks) settle(semicolons bool) error {
	switch {
	case m.firstComma == "":
		return nil
	case m.point:
		return invalid.Errorf("%s has a comma, while other numbers have a point; use one decimal mark and no thousands separator", m.firstComma)
	case !m.surelyDecimal && (!semicolons || m.pointWithExponent):
		return invalid.Errorf("%s may have a decimal comma or a thousands separator; use a decimal point and no thousands separator", m.firstComma)
	}
	return nil
}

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

// Numbers stores the Number of each column in values. It is the faster way to read many.
func (t *Table) Numbers(values []float64, columns []int) {
	for i := 0; i < len(columns); i++ {
		// Until a point has been seen, each number is evidence on the decimal mark.
		if t.csv != nil && t.marks.point {
			if i += parseShort(values[i:], t.csv.row, t.csv.fields, columns[i:]); i == len(columns) {
				return
			}
		}
		values[i] = t.Number(columns[i])
	}
}

// TryNumber is Number for a column that may hold text, for which it returns NaN and false.
func (t *Table) TryNumber(column int) (float64, bool) {
	if t.csv != nil && column >= 0 {
		cell := t.csv.cell(column)
		if value, point, ok := parsePlain(cell); ok {
			if point && !t.marks.point {
				t.marks.notePoint(string(cell))
			}
			return value, true
		}
	} else if t.parquet != nil && column >= 0 {
		if value, ok := t.parquet.double(column); ok {
			return finite(value), true
		}
	}
	return t.spelledNumber(column)
}

func (t *Table) spelledNumber(column int) (float64, bool) {
	text := strings.Replace(t.Text(column), "−", "-", 1)
	if text == "" {
		return math.NaN(), true
	}
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || strings.ContainsAny(text, "xX_") {
		return math.NaN(), false
	}
	if strings.Contains(text, ".") {
		t.marks.notePoint(text)
	}
	if strings.Contains(text, ",") {
		if t.marks.firstComma == "" {
			t.marks.firstComma = t.Describe(column)
		}
		t.marks.surelyDecimal = t.marks.surelyDecimal || !mayBeThousands.MatchString(text)
	}
	return finite(value), true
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

func (m *decimalMarks) notePoint(number string) {
	if strings.ContainsAny(number, "eE") {
		m.pointWithExponent = true
	} else {
		m.point = true
	}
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

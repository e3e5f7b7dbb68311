package tabular

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/flare-operator/flare-operator/internal/invalid"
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
		if value, point, ok := parsePlain(t.csv.cell(column)); ok {
			t.marks.point = t.marks.point || point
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
	t.marks.point = t.marks.point || strings.Contains(text, ".")
	if strings.Contains(text, ",") {
		if t.marks.firstComma == "" {
			t.marks.firstComma = t.Describe(column)
		}
		t.marks.surelyDecimal = t.marks.surelyDecimal || t.csv != nil && t.csv.delimiter == ';' || !mayBeThousands.MatchString(text)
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
	firstComma           string
}

func (m *decimalMarks) settle() error {
	switch {
	case m.firstComma == "":
		return nil
	case m.point:
		return invalid.Errorf("%s has a comma, while other numbers have a point; use one decimal mark and no thousands separator", m.firstComma)
	case !m.surelyDecimal:
		return invalid.Errorf("%s may have a decimal comma or a thousands separator; use a decimal point and no thousands separator", m.firstComma)
	}
	return nil
}

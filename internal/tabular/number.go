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

// TryNumber is Number for a column that may hold text, for which it returns NaN and false.
func (t *Table) TryNumber(column int) (float64, bool) {
	if t.csv != nil && column >= 0 {
		if value, point, ok := parsePlain(t.csv.cell(column)); ok {
			t.marks.point = t.marks.point || point
			return value, true
		}
	} else if parquet, ok := t.rows.(*parquetRows); ok && column >= 0 {
		if value, ok := parquet.double(column); ok {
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

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// parsePlain reads the numbers whose digits and power of ten are both exact in a float64, so that one
// operation gives the same bits as strconv.ParseFloat. The fast parsers of libraries round twice,
// which would let a dataset's digest depend on how its numbers were spelled.
func parsePlain(text []byte) (value float64, point, ok bool) {
	if len(text) == 0 {
		return 0, false, false
	}
	i, digits, exponent := 0, uint64(0), 0
	negative := text[0] == '-'
	if negative {
		i++
	}
	start := i
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		digits = digits*10 + uint64(text[i]-'0')
	}
	count := i - start
	if point = i < len(text) && text[i] == '.'; point {
		i++
		for start = i; i < len(text) && text[i]-'0' <= 9; i++ {
			digits = digits*10 + uint64(text[i]-'0')
		}
		exponent = start - i
		count -= exponent
	}
	if i < len(text) {
		rest := text[i:]
		if len(rest) != 4 || rest[0]|0x20 != 'e' || rest[1] != '+' && rest[1] != '-' || rest[2]-'0' > 9 || rest[3]-'0' > 9 {
			return 0, false, false
		}
		power := int(rest[2]-'0')*10 + int(rest[3]-'0')
		if rest[1] == '-' {
			power = -power
		}
		exponent += power
	}
	switch {
	case count == 0 || count > 15 || exponent < -22 || exponent > 22:
		return 0, false, false
	case exponent < 0:
		value = float64(int64(digits)) / powersOfTen[-exponent]
	default:
		value = float64(int64(digits)) * powersOfTen[exponent]
	}
	if negative {
		value = -value
	}
	return value, point, true
}

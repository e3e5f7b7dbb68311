package files

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

var regionPattern = regexp.MustCompile(`^(?:NOAA)?(?:AR)?(\d{1,5})(?:\.0*)?$`)

// exactExponent is a number in a spreadsheet's scientific format, with none of its digits rounded away.
var exactExponent = regexp.MustCompile(`^(\d)\.(?:(\d{4})0*E\+0?4|(\d{3})0*E\+0?3)$`)

// noRegion is a zero in scientific format, or a fill value.
var noRegion = regexp.MustCompile(`^(?:0[.,]?0*E\+00?|-(?:1|9+|2147483648)(?:[.,]0*)?)$`)

// regionNumbers reads a cell such as 11158, 1158.0, AR11158 or "11158,11160". Zero, which means
// none, is left out, and four-digit numbers are returned as they are.
func regionNumbers(table *tabular.Table, column int) []int {
	text := strings.ToUpper(table.Text(column))
	if noRegion.MatchString(text) {
		return nil
	}
	if strings.Contains(text, "E+") {
		text = strings.Replace(text, ",", ".", 1)
	}
	var numbers []int
	width := 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|[]'"`, r) }) {
		if word == "NOAA" || word == "AR" {
			continue
		}
		parts := regionPattern.FindStringSubmatch(exactExponent.ReplaceAllString(word, "$1$2$3"))
		if parts == nil {
			table.Reject(column, "is not a NOAA region number; write it like 11158, or leave it empty")
			return nil
		}
		number, _ := strconv.Atoi(parts[1]) // the pattern admits only digits
		if number == 0 && (width == 0 || width >= 4) {
			continue
		}
		// A spreadsheet that takes 11158,11160 for a number drops the last zero, and 11,158 is not two regions.
		if width != 0 && len(parts[1]) != width {
			table.Reject(column, "mixes numbers of different lengths; write regions like 11158 or \"11158,11160\", in a column of text")
			return nil
		}
		numbers, width = append(numbers, number), len(parts[1])
	}
	return numbers
}

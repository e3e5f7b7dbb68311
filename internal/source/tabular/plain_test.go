package tabular

import (
	"flag"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// padded puts digits in the spare capacity, where they must make no difference.
func padded(text string) []byte { return []byte(text + strings.Repeat("7", 24))[:len(text)] }

func TestPlainNumbersHaveTheBitsOfParseFloat(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	spelling := rapid.OneOf(
		rapid.StringMatching(`-?[0-9]{0,12}\.?[0-9]{0,12}([eE][-+][0-2][0-9])?`),
		rapid.StringMatching(`[0-9]{0,4}[.®/][0-9]{0,5}([eEd]\+[0-2][0-9])?`),
		rapid.StringMatching(`[-+0-9.eE,/:® ]{1,18}`),
	)
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(spelling, 300, 300).Draw(t, "texts") {
			got, point, ok := parsePlain(padded(text))
			want, err := strconv.ParseFloat(text, 64)
			if ok && (err != nil || math.Float64bits(got) != math.Float64bits(want) || point != strings.Contains(text, ".")) {
				t.Fatalf("%q gave %v with point %v, want %v, %v", text, got, point, want, err)
			}
			var short [1]float64
			read := parseShort(short[:], padded(text), []span{{0, int32(len(text))}}, []int{0})
			if (read == 1) != ok || ok && math.Float64bits(short[0]) != math.Float64bits(want) {
				t.Fatalf("%q gave %v in a row, want %v", text, short[:read], want)
			}
		}
	})
}

var usualNumbers = strings.Fields("0 -0 1237 5. .5 43.166 -0.00242645 6.01982e+21 -1.5E-07 12345678 1234567. 12345678.9 123456789012345")

func TestUsualNumbersArePlain(t *testing.T) {
	declined := slices.DeleteFunc(slices.Clone(usualNumbers), func(text string) bool {
		_, _, ok := parsePlain(padded(text))
		return ok
	})
	if len(declined) > 0 {
		t.Errorf("%q take the slow path", declined)
	}
}

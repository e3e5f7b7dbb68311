package report

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/learn"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func count(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// plain is a count for a table that is also saved as CSV.
func plain(n int) string { return strconv.Itoa(n) }

func decimal(value float64) string { return unsignedZeros(strconv.FormatFloat(value, 'f', 3, 64)) }

var negativeZero = regexp.MustCompile(`-(0\.0+)\b`)

// unsignedZeros drops the sign of the numbers that were rounded to zero.
func unsignedZeros(text string) string { return negativeZero.ReplaceAllString(text, "$1") }

var plainExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

// quantity writes a value of any magnitude briefly.
func quantity(value float64) string {
	return plainExponent.Replace(strconv.FormatFloat(value, 'g', 5, 64))
}

func percent(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) }

func share(part, whole int) string {
	if whole == 0 {
		return "n/a"
	}
	return percent(float64(part) / float64(whole))
}

const timeLayout, shortLayout = "2006-01-02 15:04", "15:04 on Mon 2 Jan"

func moment(t time.Time) string { return t.UTC().Format(timeLayout) + " UTC" }

func period(p solar.Period) string {
	return p.Start.UTC().Format(timeLayout) + " to " + p.End.UTC().Format(timeLayout)
}

func sentence(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		text += "."
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func featureName(feature solar.Feature) string { return string(feature) }

func featureList(features []solar.Feature) string {
	return strings.Join(each(features, featureName), ", ")
}

var algorithmNames = map[model.Algorithm]string{
	model.AlgorithmLogistic: "Logistic regression",
	model.AlgorithmForest:   "Random forest",
}

func algorithmName(algorithm model.Algorithm) string {
	return cmp.Or(algorithmNames[algorithm], string(algorithm))
}

func hyperparameters(p learn.Params) string {
	var set []string
	add := func(name string, value float64) {
		if value != 0 {
			set = append(set, name+" = "+quantity(value))
		}
	}
	add("C", p.C)
	add("γ", p.Gamma)
	add("k", float64(p.Neighbors))
	add("trees", float64(p.Trees))
	return strings.Join(set, ", ")
}

package files_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

func utc(day, hour, minute, second int) time.Time {
	return time.Date(2011, time.February, day, hour, minute, second, 0, time.UTC)
}

// record gives the instant of a T_REC: TAI was 34 s ahead in 2011.
func record(day, hour, minute int) solar.Instant { return solar.InstantOf(utc(day, hour, minute, -34)) }

// cleanResults is what the CSV files in testdata say.
var cleanResults = map[string]any{
	"sharp": &solar.Archive{
		Features: []solar.Feature{"TOTUSJH", "USFLUX", "MEANJZH"},
		Tracks: []solar.Track{{
			HARP: 9, Times: []solar.Instant{record(17, 0, 0)}, Values: []float64{0.75, 1e20, 0.5},
			Positions: []solar.Position{solar.At(3.5, 60.5)}, Quality: []solar.Quality{0},
		}, {
			HARP: 12, Times: []solar.Instant{record(16, 13, 24)}, Values: []float64{31.5, 2.25e22, math.NaN()},
			Positions: []solar.Position{solar.At(15.125, -44.5)}, Quality: []solar.Quality{0x10000},
			Numbers: []solar.Numbering{{Region: 11067, Since: record(16, 13, 24)}, {Region: 11068, Since: record(16, 13, 24)}},
		}, {
			HARP: 377, Times: []solar.Instant{record(15, 0, 0), record(15, 0, 12)},
			Values:    []float64{255.479, 6.3e21, -0.00242645, 1287, 6.31e21, 1.5e-5},
			Positions: []solar.Position{solar.At(-20.5, 10.25), solar.At(-20.5, 10.375)}, Quality: []solar.Quality{0, 0x400},
			Numbers: []solar.Numbering{{Region: 11158, Since: record(15, 0, 0)}},
		}},
	},
	"flares": solar.FlareList{
		Flares: solar.Flares{
			{Start: utc(15, 1, 44, 0), Peak: utc(15, 1, 56, 0), Class: class("X2.2"), Scale: solar.ScaleAsReported, Region: 11158, Position: solar.At(-20, 10)},
			{Start: utc(15, 23, 58, 0), Peak: utc(16, 0, 5, 0), Class: solar.ClassM, Scale: solar.ScaleAsReported, Region: 11161},
			{Start: utc(17, 13, 0, 0), Peak: utc(17, 13, 20, 0), Class: class("C4.5"), Scale: solar.ScaleAsReported, Position: solar.At(15, -44)},
		},
		Coverage: solar.Coverage{{Start: utc(15, 1, 56, 0), End: utc(17, 13, 20, 0)}},
	},
	"table": &files.Labelled{
		Features: []solar.Feature{"TOTUSJH", "USFLUX", "SHEAR"},
		Values:   []float64{255.479, 6.3e21, -0.00242645, 1287, 6.31e21, 1.5e-5, 31.5, 2.25e22, math.NaN()},
		Labels:   []bool{true, false, false},
	},
}

func class(text string) solar.Class {
	parsed, _ := solar.ParseClass(text)
	return parsed
}

// A saving rewrites a file.
type saving func(text string) string

func chain(steps ...saving) saving {
	return func(text string) string {
		for _, step := range steps {
			text = step(text)
		}
		return text
	}
}

func replace(pattern, with string) saving {
	return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, with) }
}

// editRows saves the edited rows, the header among them, with the given delimiter.
func editRows(delimiter rune, edit func(rows [][]string) [][]string) saving {
	return func(text string) string {
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil {
			panic(err)
		}
		var out strings.Builder
		writer := csv.NewWriter(&out)
		writer.Comma = delimiter
		_ = writer.WriteAll(edit(rows))
		return out.String()
	}
}

func editCells(delimiter rune, edit saving) saving {
	return editRows(delimiter, func(rows [][]string) [][]string {
		for _, row := range rows {
			for i := range row {
				row[i] = edit(row[i])
			}
		}
		return rows
	})
}

func indexed(title string) saving {
	return editRows(',', func(rows [][]string) [][]string {
		rows[0] = slices.Insert(rows[0], 0, title)
		for i := 1; i < len(rows); i++ {
			rows[i] = slices.Insert(rows[i], 0, fmt.Sprint(i*7%5))
		}
		return rows
	})
}

// times respells both kinds of time with no zone, so that each keeps its column's clock.
func times(layout string) saving {
	return editCells(',', func(cell string) string {
		for _, usual := range []string{solar.TRecLayout, time.RFC3339} {
			if at, err := time.Parse(usual, cell); err == nil {
				return at.Format(layout)
			}
		}
		return cell
	})
}

var (
	unchanged    = chain()
	decimalComma = chain(replace(`^(-?[CMX]?\d+)\.(\d+(e[-+]\d+)?)$`, "$1,$2"), replace(`(\d)e([-+])`, "${1}E$2"))
	crlf         = replace(`\n`, "\r\n")
)

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

var savings = map[string]saving{
	"clean":                          unchanged,
	"gzip":                           zipped,
	"byte-order mark":                replace(`^`, "\ufeff"),
	"UTF-16 with tabs":               chain(editCells('\t', unchanged), crlf, utf16),
	"CRLF":                           crlf,
	"CR":                             replace(`\n`, "\r"),
	"no final line break":            replace(`\n$`, ""),
	"semicolons":                     editCells(';', unchanged),
	"semicolons and decimal commas":  editCells(';', decimalComma),
	"commas but for exponents":       editCells(';', replace(`^(-?\d+)\.(\d+)$`, "$1,$2")),
	"quoted decimal commas":          editCells(',', decimalComma),
	"tabs and decimal commas":        editCells('\t', decimalComma),
	"a spreadsheet's separator line": chain(editCells(';', decimalComma), replace(`^`, "\ufeffsep=;\n"), crlf),
	"tabs":                           editCells('\t', unchanged),
	"bars":                           editCells('|', unchanged),
	"lower case":                     strings.ToLower,
	"upper case":                     strings.ToUpper,
	"spaces around values":           editCells(',', replace(`^(.*)$`, " $1 ")),
	"spaces in names":                replace(`(?i)(noaa|fwt|lat|lon)_`, "$1 "),
	"title rows":                     replace(`^`, "Active regions, February 2011\nExported 2011-03-01\n\n"),
	"comments":                       replace(`(?m)^`, "# checked, twice\n"),
	"header in a comment":            replace(`^`, "# "),
	"empty rows":                     replace(`\n`, "\n\n,,,\n  \n"),
	"empty last columns":             replace(`\n`, ",,\n"),
	"pandas' index":                  indexed(""),
	"pandas' index, saved again":     indexed("Unnamed: 0"),
	"columns reversed": editRows(',', func(rows [][]string) [][]string {
		for _, row := range rows {
			slices.Reverse(row)
		}
		return rows
	}),
	"missing values spelled out": editCells(',', replace(`^$`, "NaN")),
	"times with a space":         times(time.DateTime),
	"times with milliseconds":    times("2006-01-02T15:04:05.000"),
	"times with slashes":         times("2006/01/02 15:04"),
	"times day first":            times("02.01.2006 15:04"),
	"times month first":          times("1/2/2006 3:04 PM"),
	"times with a month's name":  times("02-Jan-2006 15:04:05"),
	"compact times":              times("20060102_150405"),
	"four-digit regions":         replace(`\b1(1\d{3})\b`, "$1"),
	"whole numbers as floats":    editCells(',', replace(`^\d+$`, "$0.0")),
	"whole numbers with a comma": editCells(';', chain(replace(`^\d+$`, "$0.0"), decimalComma)),
	"regions with an exponent":   editCells(';', chain(replace(`^1(1\d{3})$`, "1.${1}e+04"), replace(`^0$`, "0.00e+00"), decimalComma)),
}

// A labelled table keeps its rows as they come, so these apply to the other two.
var reorderings = map[string]saving{
	"unsorted":      editRows(',', func(rows [][]string) [][]string { slices.Reverse(rows[1:]); return rows }),
	"repeated rows": editRows(',', func(rows [][]string) [][]string { return append(rows, rows[2], rows[1]) }),
	"joined files":  func(text string) string { return text + text },
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for kind, read := range kinds {
		contents := map[string]string{}
		for _, writer := range []string{"default", "typed", "spark"} {
			contents["Parquet, "+writer] = fixture(t, kind+"."+writer+".parquet")
		}
		for name, save := range savings {
			contents[name] = save(fixture(t, kind+".csv"))
		}
		for name, save := range reorderings {
			if kind != "table" {
				contents[name] = save(fixture(t, kind+".csv"))
			}
		}
		for name, content := range contents {
			t.Run(kind+"/"+name, func(t *testing.T) {
				got, err := read(t, readerOf(t, content))
				check(t, err)
				wantEqual(t, got, cleanResults[kind], cmpopts.IgnoreTypes(solar.Tally{}))
			})
		}
	}
}

func TestAmbiguousFilesAreRefused(t *testing.T) {
	for _, c := range []struct {
		kind string
		save saving
		want string
	}{
		{"sharp", replace(`1287`, `"1,287"`), `line 3, column "TOTUSJH": "1,287" has a comma, while other numbers have a point`},
		{"sharp", chain(editCells(';', decimalComma), replace(`1287`, "1.287")), "use one decimal mark"},
		{"sharp", replace(`"11067,11068"`, "11067,11068"), "line 4 has 11 fields"},
		{"sharp", replace(`11067,11068`, "11067,1107"), "mixes numbers of different lengths"},
		{"sharp", replace(`"11067,11068"`, "1106711068"), "is not a NOAA region number"},
		{"sharp", replace(`"11067,11068"`, "11067.11068"), "is not a NOAA region number"},
		{"sharp", replace(`,11158,11158`, ",1.12E+04,1.12E+04"), "is not a NOAA region number"},
		{"sharp", replace(`,1024`, ",00010000"), "hexadecimal or decimal"},
		{"sharp", replace(`,1024`, ",4E000000"), "hexadecimal or decimal"},
		{"sharp", replace(`00:12:00`, "00:00:00"), "disagree on TOTUSJH"},
		{"sharp", replace(`2011.02.15_00:12:00_TAI`, "40589.0083"), "is not a date and time"},
		{"sharp", replace(`MEANJZH`, "usflux"), "both named"},
		{"flares", replace(`2011-02-15T01:44:00Z`, "01/02/2011 01:44"), "the day or the month first"},
		{"flares", replace(`T01:56:00Z`, ""), "has no time of day"},
		{"flares", replace(`peak`, "peak (JST)"), "no column is named peak"},
		{"flares", replace(`X2.2`, "2.2"), "is not a flare class"},
		{"flares", chain(indexed(""), replace(`\n4,`, "\n#4,")), "line 3 starts with #"},
		{"table", replace(`1287`, "#DIV/0!"), `line 3, column "TOTUSJH": "#DIV/0!" is not a number`},
		{"table", replace(`,1\n`, ",-1\n"), "is not a label"},
		{"table", replace(`(?s).*`, "USFLUX\tlabel\n1,287\t1\n"), "a decimal comma or a thousands separator"},
		{"table", replace(`(?s).*`, "USFLUX;label\n1,287;1\n6.3e+21;0\n"), "a decimal comma or a thousands separator"},
		{"table", replace(`^`, "PK\x03\x04"), "save the table as CSV"},
	} {
		_, err := kinds[c.kind](t, readerOf(t, c.save(fixture(t, c.kind+".csv"))))
		wantRefusal(t, err, c.want)
	}
}

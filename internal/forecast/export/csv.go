package export

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
)

var csvHeader = []string{
	"namespace", "name", "slot", "issuedAt", "validUntil", "trigger", "target", "scale", "simulated", "modelDigest",
	"scope", "harp", "noaa", "location", "observedAt", "probability", "score", "alarm", "allClear", "reason", "outcome", "flared",
	"allClearBelow", "drivers", "basis", "spots", "c", "m", "x", "outlook", "curve",
}

type csvFile struct{ *csv.Writer }

func newCSV(w io.Writer) encoder {
	file := csv.NewWriter(w)
	_ = file.Write(csvHeader) // the first error is kept for Error
	return csvFile{file}
}

func (f csvFile) add(rows []row) error {
	for _, r := range rows {
		_ = f.Write([]string{
			Text(r.Namespace), Text(r.Name), stamp(r.Slot), stamp(r.IssuedAt), stamp(r.ValidUntil), Text(r.Trigger),
			Text(r.Target), Text(r.Scale), bit(r.Simulated), Text(r.ModelDigest),
			r.Scope, optional(r.HARP, integer), numbers(r.NOAA), r.Location, stamp(r.ObservedAt),
			optional(r.Probability, decimal), optional(r.Score, decimal), optional(r.Alarm, bit),
			Text(r.AllClear), Text(r.Reason), Text(r.Outcome), optional(r.Flared, bit),
			optional(r.AllClearBelow, decimal), Text(effects(r.Drivers)),
			r.Basis, Text(r.Spots), optional(r.C, decimal), optional(r.M, decimal), optional(r.X, decimal), cellsText(r.Outlook), optional(r.Curve, curve.text),
		})
	}
	return f.Error()
}

func (f csvFile) finish() error {
	f.Flush()
	return f.Error()
}

func effects(drivers []driver) string {
	texts := make([]string, len(drivers))
	for i, d := range drivers {
		texts[i] = string(d.Feature) + ":" + decimal(d.Effect)
	}
	return strings.Join(texts, ",")
}

// WriteCases writes the short table of a backtest. For each case, the whole disk comes first, if it had a
// probability; its alarm says that no all-clear was given.
func WriteCases(w io.Writer, cases []verify.Case) error {
	flared := map[verify.Outcome]string{verify.Flared: bit(true), verify.Quiet: bit(false)}
	file := csv.NewWriter(w)
	_ = file.Write([]string{"issuedAt", "harp", "noaa", "probability", "alarm", "flared"}) // the first error is kept for Error
	for _, c := range cases {
		issuedAt := stamp(c.IssuedAt)
		if c.Disk != nil {
			_ = file.Write([]string{issuedAt, "", "", decimal(c.Disk.Probability), bit(!c.Clear), flared[c.Outcome]})
		}
		for _, region := range c.Regions {
			var probability string
			if region.Calibrated {
				probability = decimal(region.Probability)
			}
			_ = file.Write([]string{issuedAt, integer(int32(region.HARP)), numbers(region.NOAA), probability, bit(region.Alarm), flared[region.Outcome]})
		}
	}
	file.Flush()
	return file.Error()
}

// Text puts an apostrophe before anything that a spreadsheet might run. It also replaces the separators that some
// spreadsheets split on in place of commas, after which a formula could start.
func Text(cell string) string {
	cell = strings.Map(func(r rune) rune {
		if r == ';' || unicode.IsControl(r) {
			return ' '
		}
		return r
	}, cell)
	if first, _ := utf8.DecodeRuneInString(cell); cell != "" && !unicode.IsLetter(first) && !unicode.IsDigit(first) {
		return "'" + cell
	}
	return cell
}

func optional[T any](value *T, format func(T) string) string {
	if value == nil {
		return ""
	}
	return format(*value)
}

func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

func bit(yes bool) string {
	if yes {
		return "1"
	}
	return "0"
}

func integer(n int32) string { return strconv.Itoa(int(n)) }

func decimal(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

func numbers(regions []solar.NOAA) string {
	texts := make([]string, len(regions))
	for i, region := range regions {
		texts[i] = integer(int32(region))
	}
	return strings.Join(texts, ",")
}

package api

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const hapiLayout = "2006-01-02T15:04:05Z"

func hapiTime(t time.Time) string { return t.UTC().Format(hapiLayout) }

// parseHAPITime reads a day, as a date or as a day of the year, cut short anywhere. The Z may be left out.
func parseHAPITime(text string) (time.Time, bool) {
	date, clock, timed := strings.Cut(strings.TrimSuffix(text, "Z"), "T")
	first := func(text string, layouts ...string) (time.Time, bool) {
		for _, layout := range layouts {
			if t, err := time.Parse(layout, text); err == nil {
				return t, true
			}
		}
		return time.Time{}, false
	}
	if !timed {
		return first(date, time.DateOnly, "2006-002", "2006-01", "2006")
	}
	midnight, dated := first(date, time.DateOnly, "2006-002")
	// The end of a day may be written as hour 24, or as a leap second.
	if rest, found := strings.CutPrefix(clock, "24"); found && strings.Trim(rest, "0:.") == "" || strings.HasPrefix(clock, "23:59:60") {
		return midnight.Add(day), dated
	}
	t, clocked := first(strings.TrimSuffix(clock, "."), time.TimeOnly, "15:04", "15")
	return midnight.Add(t.Sub(t.Truncate(day))), dated && clocked
}

func hapiPeriod(query url.Values) (solar.Period, error) {
	const example = " must be a time such as 2025-01-31T12:00Z"
	start, startOK := parseHAPITime(either(query, "start", "time.min"))
	stop, stopOK := parseHAPITime(either(query, "stop", "time.max"))
	switch {
	case !startOK:
		return solar.Period{}, refusal{http.StatusBadRequest, badStart, "start" + example}
	case !stopOK:
		return solar.Period{}, refusal{http.StatusBadRequest, badStop, "stop" + example}
	case !stop.After(start):
		return solar.Period{}, refusal{http.StatusBadRequest, backwards, "stop must be after start"}
	}
	return solar.Period{Start: start, End: stop}, nil
}

// data answers a period that reaches past the dataset's with what there is, since clients ask for "up to tomorrow".
func (a *API) data(w http.ResponseWriter, r *http.Request) error {
	d, query, err := a.datasetOf(r, "start", "stop", "time.min", "time.max", "format", "include")
	if err != nil {
		return err
	}
	period, err := hapiPeriod(query)
	if err := cmp.Or(err, a.checkLength(period)); err != nil {
		return err
	}
	file := hapiFile{Writer: bufio.NewWriterSize(w, 64<<10), format: export.Format(cmp.Or(query.Get("format"), string(export.CSV)))}
	switch include := query.Get("include"); {
	case contentTypes[file.format] == "":
		return refusal{http.StatusBadRequest, badFormat, "format must be csv or json"}
	case include != "" && include != "header":
		return refusal{http.StatusBadRequest, badInclude, "only header can be included"}
	case include != "" || file.format == export.JSON:
		info, err := a.describe(r.Context(), d)
		if err != nil {
			return err
		}
		info.Format, file.info = string(file.format), &info
	}
	w.Header().Set("Content-Type", contentTypes[file.format])
	// A forecast may be issued up to one interval after its slot.
	slots := solar.Period{Start: period.Start.Add(-day - d.interval(period.Start)), End: period.End.Add(time.Second)}
	if slots.End.Year() > 9999 { // it cannot be written, and means no end
		slots.End = time.Time{}
	}
	return a.stream(w, r, d.object, slots, func(parts export.Parts) error {
		for issued, err := range inOrderOfIssue(parts) {
			if err == nil && period.Contains(issued.IssuedAt) {
				err = file.add(d.columns, d.records(issued))
			}
			if err != nil {
				return err
			}
		}
		return file.finish()
	})
}

// interval is the time between the two slots that follow a time. It is zero if the schedule is a bad one.
func (d dataset) interval(after time.Time) time.Duration {
	slots, err := schedule.Parse(d.object.Spec.Schedule, d.object.Spec.TimeZone)
	if err != nil {
		return 0
	}
	next := slots.Next(after)
	return slots.Next(next).Sub(next)
}

// inOrderOfIssue reorders a ledger, which is in order of slot. No forecast is issued before its slot, so only those
// that were late need be held back.
func inOrderOfIssue(parts export.Parts) iter.Seq2[*forecast.Forecast, error] {
	return func(yield func(*forecast.Forecast, error) bool) {
		var held []*forecast.Forecast
		release := func(by time.Time) bool {
			for ; len(held) > 0 && (by.IsZero() || !held[0].IssuedAt.After(by)); held = held[1:] {
				if !yield(held[0], nil) {
					return false
				}
			}
			return true
		}
		for part, err := range parts {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, entry := range part.Entries {
				held = append(held, &entry.Forecast)
				slices.SortStableFunc(held, func(a, b *forecast.Forecast) int { return a.IssuedAt.Compare(b.IssuedAt) })
				if !release(entry.Slot) {
					return
				}
			}
		}
		release(time.Time{})
	}
}

// hapiFile writes records as they come. Its header waits for the first, as it says whether there are any.
type hapiFile struct {
	*bufio.Writer
	format export.Format
	// info is nil if no header is wanted.
	info    *hapiInfo
	records int
}

func (f *hapiFile) writeHeader() error {
	if f.info == nil {
		return nil
	}
	header, err := json.Marshal(f.info)
	if err != nil {
		return err
	}
	if f.format == export.JSON {
		_, err = fmt.Fprintf(f, `%s,"data":[`, header[:len(header)-1])
	} else {
		_, err = fmt.Fprintf(f, "#%s\n", header)
	}
	return err
}

// add needs no escaping, since every value is a number, a time or a class.
func (f *hapiFile) add(columns []column, records []record) (err error) {
	open, quote, end := "", "", "\n"
	if f.format == export.JSON {
		open, quote, end = ",\n[", `"`, "]"
	}
	for i := 0; i < len(records) && err == nil; i++ {
		line := []byte(open)
		if f.records++; f.records == 1 {
			if err := f.writeHeader(); err != nil {
				return err
			}
			line = []byte(strings.TrimPrefix(open, ","))
		}
		for j, c := range columns {
			if j > 0 {
				line = append(line, ',')
			}
			if value := cmp.Or(c.value(records[i]), c.fill()); c.Length > 0 {
				line = append(line, quote+value+quote...)
			} else {
				line = append(line, value...)
			}
		}
		_, err = f.Write(append(line, end...))
	}
	return err
}

func (f *hapiFile) finish() error {
	if f.records == 0 && f.info != nil {
		f.info.hapiHeader = headerOf(noData, "OK - no data for time range")
		if err := f.writeHeader(); err != nil {
			return err
		}
	}
	if f.format == export.JSON {
		_, _ = f.WriteString("\n]}\n") // Flush gives the error
	}
	return f.Flush()
}

package noaatext

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
)

var (
	eventsMark  = regexp.MustCompile(`(?im)^:Product: *\d*events|^#Event +Begin +Max +End|EDITED EVENTS for`)
	eventsDate  = regexp.MustCompile(`^(?::PRODUCT: (\d{8})EVENTS|:DATE: (\d{4} \d\d \d\d)|(?:# )?EDITED EVENTS FOR (\d{4} \w{3} \d\d?))`)
	createdLine = regexp.MustCompile(`^:CREATED: (\d{4} \w{3} \d\d? \d{4})`)
	// eventLine has the number that an event's reports share, three times, the type and the particulars.
	eventLine = regexp.MustCompile(`^(\d+) ?\+? [ABU]?([\d/]{4}) [ABU]?([\d/]{4}) [ABU]?([\d/]{4}) \w{3} (?:\S )?([A-Z]{3})\b(.*)$`)
)

// IsEvents reports whether a text starts like one of SWPC's daily event reports.
func IsEvents(start []byte) bool { return eventsMark.Match(start) }

// Events reads the X-ray flares of one or more daily event reports. Each states that it covers its day, up to
// when it was written.
func Events(text []byte) (*catalog.Reading, error) {
	var r eventsReader
	if err := eachLine(text, r.read); err != nil {
		return nil, err
	}
	if r.endReport(); r.reading.Stated == nil {
		return nil, errors.New("it has neither events nor NO EVENT REPORTS")
	}
	return &r.reading, nil
}

type eventsReader struct {
	reading catalog.Reading
	report  eventsReport
}

type eventsReport struct {
	day, created time.Time
	// listed is true once an event, or the lack of any, has been stated.
	listed bool
	flares []numberedFlare
	// seen has what the optical reports say of each event's origin.
	seen map[string]solar.Flare
}

type numberedFlare struct {
	solar.Flare
	event string
}

func (r *eventsReader) read(text string) error {
	line := strings.Join(strings.Fields(strings.ToUpper(text)), " ")
	if r.report.listed && (strings.HasPrefix(line, ":") || eventsDate.MatchString(line)) {
		r.endReport()
	}
	if parts := createdLine.FindStringSubmatch(line); parts != nil {
		r.report.created, _ = time.Parse("2006 Jan 2 1504", parts[1]) // zero if unreadable
	}
	if parts := eventsDate.FindStringSubmatch(line); parts != nil {
		for i, layout := range []string{"20060102", "2006 01 02", "2006 Jan 2"} {
			if day, err := time.Parse(layout, parts[i+1]); err == nil {
				r.report.day = day
			}
		}
		return nil
	}
	event := eventLine.FindStringSubmatch(line)
	switch quiet := strings.HasPrefix(line, "NO EVENT REPORTS"); {
	case event == nil && !quiet && (line == "" || line[0]-'0' > 9) && !strings.Contains(line, " XRA "), strings.HasPrefix(line, "#"):
		return nil
	case r.report.day.IsZero():
		return errors.New("has no date above it, such as :Date: 2011 02 13")
	case event != nil:
		r.report.add(event)
	case !quiet:
		return errors.New("is not a whole event")
	}
	r.report.listed = true
	return nil
}

func (r *eventsReport) add(event []string) {
	clock := func(text string) time.Time {
		at, err := time.Parse("1504", text)
		if err != nil {
			return time.Time{}
		}
		return r.day.Add(time.Duration(at.Hour()*60+at.Minute()) * time.Minute)
	}
	flare := solar.Flare{Start: clock(event[2]), Peak: clock(event[3]), End: clock(event[4]), Scale: solar.ScaleAsReported}.AcrossMidnight()
	// The particulars are a position or band, a class, perhaps more, and perhaps a region.
	words := append(strings.Fields(event[6]), "", "")
	if last := words[max(len(words)-3, 0)]; len(words) > 4 && len(last) >= 4 {
		if number, err := strconv.ParseUint(last, 10, 16); err == nil {
			flare.Region = solar.NOAAOn(int(number), r.day)
		}
	}
	switch event[5] {
	case "XRA":
		flare.Class, _ = solar.ParseClass(strings.Replace(words[1], ",", ".", 1)) // zero casts doubt on its time
		if len(words[1]) == 1 {
			flare.Class = 0
		}
		r.flares = append(r.flares, numberedFlare{flare, event[1]})
	case "FLA", "XFL":
		if r.seen == nil {
			r.seen = map[string]solar.Flare{}
		}
		flare.Position, _ = solar.ParsePosition(words[0]) // unknown if unreadable
		r.seen[event[1]] = cmp.Or(r.seen[event[1]], flare)
	}
}

func (r *eventsReader) endReport() {
	report := r.report
	if r.report = (eventsReport{}); !report.listed {
		return
	}
	covered := solar.Period{Start: report.day, End: report.day.Add(day)}
	if report.created.After(covered.Start) && report.created.Before(covered.End) {
		covered.End = report.created
	}
	r.reading.Stated = append(r.reading.Stated, covered)
	// Of two satellites' reports of one flare, the larger comes first and is kept.
	slices.SortStableFunc(report.flares, func(a, b numberedFlare) int { return cmp.Compare(b.Class, a.Class) })
	for _, flare := range report.flares {
		if seen := report.seen[flare.event]; flare.Region == 0 || flare.Region == seen.Region {
			flare.Region, flare.Position = seen.Region, seen.Position
		}
		r.reading.Add(flare.Flare, covered)
	}
}

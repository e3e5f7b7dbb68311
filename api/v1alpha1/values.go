package v1alpha1

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

var durationPart = regexp.MustCompile(`[^dhms]+[dhms]|.+`)

// Parse reads the duration.
func (d Duration) Parse() (time.Duration, error) {
	var total time.Duration
	for _, part := range durationPart.FindAllString(string(d), -1) {
		length, err := time.ParseDuration(strings.Replace(part, "d", "h", 1))
		const longest = 1_000_000 * time.Hour / 24 // so that days cannot overflow
		if err != nil || length < 0 || length > longest {
			return 0, fmt.Errorf("%q is not a duration such as 24h, 1d or 1h30m", d)
		}
		if strings.HasSuffix(part, "d") {
			length *= 24
		}
		total += length
	}
	return total, nil
}

var timestampLayouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}

// Parse reads the timestamp as UTC. An empty one is the zero time.
func (t Timestamp) Parse() (time.Time, error) {
	if t == "" {
		return time.Time{}, nil
	}
	for _, layout := range timestampLayouts {
		if parsed, err := time.Parse(layout, strings.Replace(string(t), " ", "T", 1)); err == nil {
			return parsed.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a date such as 2015-01-01 or a time such as 2015-01-01T12:00:00Z", t)
}

// Name is the region's first NOAA number, or else its HARP.
func (r Region) Name() string {
	if len(r.NOAA) > 0 {
		return fmt.Sprint(r.NOAA[0])
	}
	return fmt.Sprint("HARP ", r.HARP)
}

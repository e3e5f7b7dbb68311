package swpc

import (
	"io"
	"regexp"

	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

var eventsStart = regexp.MustCompile(`^\s*\[\s*\{[^}]*"particulars1"`)

// IsEvents reports whether a text starts like the feed of edited events.
func IsEvents(start []byte) bool { return eventsStart.Match(start) }

// SavedEvents reads a copy of the feed of edited events.
func SavedEvents(text io.Reader) (catalog.Reading, error) {
	body, err := io.ReadAll(text)
	if err != nil {
		return catalog.Reading{}, err
	}
	events, err := parseEvents(upstream.Reply{Body: body})
	if err != nil {
		return catalog.Reading{}, err
	}
	return events.Reading, nil
}

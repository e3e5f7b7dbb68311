package ncei

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/source/noaatext"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

const (
	day = 24 * time.Hour
	// maxLines is ten times the flares of the busiest year.
	maxLines = 50_000
	// maxBadLines bounds the search for bad lines in a science report.
	maxBadLines = 50
)

// yearFile gathers the lines of a file, which are in order of time.
type yearFile struct {
	catalog.Reading
	year solar.Period
	bad  int
	// previous is the peak of the last good line, and open marks a doubt that began there.
	previous time.Time
	open     bool
}

func (y *yearFile) good(flare solar.Flare) {
	if flare.Peak.Before(y.year.Start.Add(-day)) || flare.Peak.After(y.year.End.Add(day)) {
		y.Dropped.Add(solar.OutsidePeriod, 1)
		return
	}
	y.closeDoubt(flare.Peak)
	y.Flares, y.previous = append(y.Flares, flare), flare.Peak
}

// unreadable notes a line whose flare peaked somewhere between those of the good lines around it.
func (y *yearFile) unreadable() {
	y.bad++
	y.open = true
	y.Dropped.Add(solar.Malformed, 1)
}

func (y *yearFile) closeDoubt(at time.Time) {
	if y.open {
		from := cmp.Or(y.previous, y.year.Start)
		y.Doubts, y.open = append(y.Doubts, solar.Period{Start: solar.Earlier(from, at), End: solar.Later(from, at).Add(time.Second)}), false
	}
}

func (y *yearFile) finish(lines int) (*catalog.Reading, error) {
	y.closeDoubt(y.year.End)
	if err := upstream.CheckShape(y.bad, lines); err != nil {
		return nil, err
	}
	if len(y.Flares) == 0 {
		return nil, fmt.Errorf("it lists no flare of %d", y.year.Start.Year())
	}
	return &y.Reading, nil
}

func splitLines(body []byte) ([][]byte, error) {
	var lines [][]byte
	for line := range bytes.Lines(body) {
		if len(lines) == maxLines {
			return nil, fmt.Errorf("it has more than %d lines", maxLines)
		}
		if line = bytes.TrimRight(line, " \r\n"); len(line) > 0 {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return nil, errors.New("the file is empty")
	}
	return lines, nil
}

func parseScience(ctx context.Context, body []byte, year solar.Period) (*catalog.Reading, error) {
	lines, err := splitLines(body)
	if err != nil {
		return nil, err
	}
	header, rows := lines[0], lines[1:]
	file := yearFile{year: year}
	// The file reader refuses a table with any bad line, so halving finds them.
	var read func(rows [][]byte) error
	read = func(rows [][]byte) error {
		table := bytes.Join(slices.Concat([][]byte{header}, rows, [][]byte{nil}), []byte("\n"))
		list, err := files.ParseFlares(ctx, "the report", bytes.NewReader(table), files.FlareOptions{Scale: solar.ScaleCurrent})
		switch {
		case err == nil && list.Dropped[files.NoClass] == 0:
			for _, flare := range list.Flares {
				file.good(flare)
			}
			file.Dropped.Merge(list.Dropped)
			return nil
		case len(rows) > 1:
			if err := read(rows[:len(rows)/2]); err != nil {
				return err
			}
			return read(rows[len(rows)/2:])
		case file.bad == maxBadLines:
			return errors.Join(fmt.Errorf("over %d lines cannot be read, so the format may have changed", maxBadLines), err)
		}
		file.unreadable()
		return ctx.Err()
	}
	if err := read(rows); err != nil {
		return nil, err
	}
	return file.finish(len(rows))
}

func parseLegacy(_ context.Context, body []byte, year solar.Period) (*catalog.Reading, error) {
	lines, err := splitLines(body)
	if err != nil {
		return nil, err
	}
	file := yearFile{year: year}
	for _, line := range lines {
		if flare, ok := noaatext.LegacyFlare(string(line)); ok {
			file.good(flare)
		} else {
			file.unreadable()
		}
	}
	return file.finish(len(lines))
}

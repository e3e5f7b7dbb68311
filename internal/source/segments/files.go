// Package segments computes features from SHARP segments that are kept as local FITS files.
package segments

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/fits"
	"github.com/flare-operator/flare-operator/internal/source/magnetogram"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const exampleName = "hmi.sharp_cea_720s.377.20110215_020000_TAI.Br.fits"

var namePattern = regexp.MustCompile(`^hmi\.sharp_cea_720s(_nrt)?\.(\d{1,9})\.(\d{8}_\d{6})_TAI\.(Br|Bp|Bt|bitmap|conf_disambig)\.fits$`)

type record struct {
	harp     solar.HARP
	observed solar.Instant
}

// index gives the names of each record's files.
type index map[record]map[magnetogram.Segment]string

type files struct {
	dir      *datadir.Dir
	patterns []string

	mu    sync.Mutex
	index index
}

// Files serves the matching files that are named as JSOC exports them, and ignores the others.
// The names are listed once, on first use: make a new value to see files that were added since.
func Files(dir *datadir.Dir, patterns []string) source.Maps {
	return &files{dir: dir, patterns: patterns}
}

func (f *files) Features(ctx context.Context, harp solar.HARP, observed solar.Instant) (map[solar.Feature]float64, error) {
	index, err := f.list()
	if err != nil {
		return nil, err
	}
	names := index[record{harp, observed}]
	if names == nil {
		return nil, fmt.Errorf("HARP %d at %s: %w", harp, observed.TAI(), source.ErrNoMaps)
	}
	contents := map[magnetogram.Segment][]byte{}
	for _, segment := range magnetogram.Segments {
		if names[segment] == "" {
			return nil, invalid.Errorf("HARP %d at %s has some of its magnetogram files, but none for the segment %s; export all of %v, and check that the patterns match them",
				harp, observed.TAI(), segment, magnetogram.Segments)
		}
		if contents[segment], err = f.read(names[segment]); err != nil {
			return nil, err
		}
	}
	features, err := magnetogram.Features(ctx, contents, magnetogram.Geometry{})
	if fault, ok := errors.AsType[*magnetogram.SegmentError](err); ok {
		return nil, invalid.Errorf("%s: %w; export the file from JSOC again, or remove the record's files", names[fault.Segment], fault.Err)
	}
	return features, err
}

func (f *files) read(name string) ([]byte, error) {
	file, err := f.dir.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if file.Size() > fits.MaxFileSize {
		return nil, invalid.Errorf("%s is larger than the limit of %d MiB for a segment; export the file from JSOC again", name, fits.MaxFileSize>>20)
	}
	data := make([]byte, file.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	return data, nil
}

// list does not keep a failure, which may pass.
func (f *files) list() (index, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.index != nil {
		return f.index, nil
	}
	names, err := f.dir.Glob(f.patterns)
	if err == nil {
		f.index, err = indexOf(names)
	}
	return f.index, err
}

func indexOf(names []string) (index, error) {
	found := index{}
	var first, series string
	for _, name := range names {
		parts := namePattern.FindStringSubmatch(filepath.Base(name))
		if parts == nil {
			continue
		}
		if first == "" {
			first, series = name, parts[1]
		}
		if parts[1] != series {
			return nil, invalid.Errorf("%s and %s mix the definitive and near-real-time series, which number their HARPs differently; match the files of one", first, name)
		}
		clock, err := time.Parse("20060102_150405", parts[3])
		if err != nil {
			return nil, invalid.Errorf("%s has an impossible time in its name; name it like %s", name, exampleName)
		}
		harp, _ := strconv.Atoi(parts[2]) // the pattern admits only digits
		key, segment := record{solar.HARP(harp), solar.TAI(clock.Unix()).UTC()}, magnetogram.Segment(parts[4])
		if found[key] == nil {
			found[key] = map[magnetogram.Segment]string{}
		}
		if other := found[key][segment]; other != "" {
			return nil, invalid.Errorf("%s and %s are the same segment of one record; match only one of them", other, name)
		}
		found[key][segment] = name
	}
	if len(found) == 0 {
		return nil, invalid.Errorf("none of the %d magnetogram files is named as JSOC exports a segment, such as %s; rename them or change the patterns", len(names), exampleName)
	}
	return found, nil
}

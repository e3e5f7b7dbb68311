package files

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// Sharp returns a source that gives all the records in the matching files, whatever the period.
func (r *Reader) Sharp(patterns []string) source.Sharp {
	return matching{reader: r, patterns: slices.Clone(patterns)}
}

// thinned is an archive, and the thinning that left some of its values unread, if any did.
type thinned struct {
	archive *solar.Archive
	by      thinning
}

// Records shares an archive between queries if it can: an hourly file, say, is the same for all.
func (m matching) Records(ctx context.Context, query source.Query) (*solar.Archive, error) {
	thin := thinningFor(query)
	// Other columns are read only for those who ask: a file may have hundreds, and some give the answer away.
	own := slices.DeleteFunc(slices.Clone(query.Features), func(feature solar.Feature) bool {
		return slices.Contains(knownFeatures, feature) || tabular.Key(string(feature)) == ""
	})
	slices.Sort(own)
	wanted := sharpWanted{slices.Compact(own), thin}
	key, sharp := fmt.Sprintf("%q", wanted.own), sharpLoader(wanted)
	got, err := sharp.load(ctx, m.reader, key, m.patterns)
	if err == nil && got.by != (thinning{}) && got.by != thin {
		got, err = sharp.load(ctx, m.reader, fmt.Sprint(key, thin), m.patterns)
	}
	return got.archive, err
}

func sharpLoader(wanted sharpWanted) loader[*sharpPart, thinned] {
	return loader[*sharpPart, thinned]{
		step: "reading SHARP files", maxRows: tabular.MaxRows,
		read: func(ctx context.Context, in *input) (*sharpPart, error) { return readSharpFile(ctx, in, wanted) },
		join: func(parts []*sharpPart) (got thinned, err error) {
			got.archive, err = joinSharp(parts)
			if err == nil && slices.ContainsFunc(got.archive.Tracks, func(track solar.Track) bool { return track.Ends != nil }) {
				got.by = wanted.thin
			}
			return got, err
		},
		bytes: func(got thinned) (size int) {
			for _, track := range got.archive.Tracks {
				size += 180 + 8*(cap(track.Values)+cap(track.Times)) + 12*cap(track.Positions) + 4*(cap(track.Quality)+cap(track.Ends))
			}
			return size
		},
	}
}

func joinSharp(parts []*sharpPart) (*solar.Archive, error) {
	first := parts[0]
	for _, part := range parts[1:] {
		if err := sameColumns(first.name, first.records.Features, part.name, part.records.Features); err != nil {
			return nil, err
		}
		if part.byRegion != first.byRegion {
			return nil, invalid.Errorf("only one of %s and %s has HARP numbers, so a region could count twice; give all files the same columns", first.name, part.name)
		}
		first.records.Absorb(&part.records)
		first.dropped.Merge(part.dropped)
		first.nameless = append(first.nameless, part.nameless...)
		first.simulated = first.simulated || part.simulated
	}
	name := describeFiles(first.name, len(parts))
	archive, err := first.records.Archive()
	switch {
	case err != nil && first.byRegion:
		return nil, fmt.Errorf("%s has no HARPNUM, so NOAA's numbers stand in for it; add it if several patches share one: %w", name, err)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case len(archive.Tracks) == 0 && len(first.dropped) > 0:
		return nil, invalid.Errorf("%s: no row has the number of a patch; fill in HARPNUM, or add beside files: `columns: {harp: TITLE}`", name)
	case len(archive.Tracks) == 0:
		return nil, invalid.Errorf("%s: there are no rows under the header; export the records again", name)
	}
	archive.Simulated = first.simulated
	archive.Dropped.Merge(first.dropped)
	slices.Sort(first.nameless)
	archive.Nameless = slices.Compact(first.nameless)
	return archive, nil
}

func sameColumns[T ~string](nameA string, a []T, nameB string, b []T) error {
	var odd []string
	for _, column := range slices.Concat(a, b) {
		if !slices.Contains(a, column) || !slices.Contains(b, column) {
			odd = append(odd, string(column))
		}
	}
	if odd != nil {
		return invalid.Errorf("only one of %s and %s has %.200s; give all files the same columns", nameA, nameB, strings.Join(odd, ", "))
	}
	return nil
}

func describeFiles(first string, count int) string {
	if count > 1 {
		return fmt.Sprintf("%s and %d more", first, count-1)
	}
	return first
}

package files

import (
	"context"
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

// Sharp returns a source that gives all the records in the matching files, whatever the period.
func (r *Reader) Sharp(patterns []string) source.Sharp {
	return sharpFiles{r, slices.Clone(patterns)}
}

type sharpFiles struct {
	reader   *Reader
	patterns []string
}

// thinned is an archive, and the thinning that left some of its values unread, if any did.
type thinned struct {
	archive *solar.Archive
	by      thinning
}

// Records shares an archive between queries if it can: an hourly file, say, is the same for all.
func (s sharpFiles) Records(ctx context.Context, query source.Query) (*solar.Archive, error) {
	thin := thinningFor(query)
	got, err := s.load(ctx, "sharp", thin)
	if err == nil && got.by != (thinning{}) && got.by != thin {
		got, err = s.load(ctx, fmt.Sprint("sharp ", thin), thin)
	}
	return got.archive, err
}

func (s sharpFiles) load(ctx context.Context, kind string, thin thinning) (thinned, error) {
	return load(ctx, s.reader, kind, s.patterns, func(ctx context.Context) (got thinned, size int, err error) {
		options := tabular.Options{Required: sharpRequired, Quota: tabular.NewQuota(tabular.MaxRows)}
		parts, err := readEach(ctx, s.reader.dir, s.patterns, "reading SHARP files", options,
			func(name string, table *tabular.Table) (*sharpPart, error) { return readSharp(name, table, thin) })
		if err != nil {
			return got, 0, err
		}
		if got.archive, err = joinSharp(parts); err != nil {
			return got, 0, err
		}
		for _, track := range got.archive.Tracks {
			size += 180 + 8*(cap(track.Values)+cap(track.Times)) + 12*cap(track.Positions) + 4*(cap(track.Quality)+cap(track.Ends))
			if track.Ends != nil {
				got.by = thin
			}
		}
		return got, size, nil
	})
}

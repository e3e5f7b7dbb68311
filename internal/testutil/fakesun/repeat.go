package fakesun

import (
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// repeated is the archive as a pipeline that stuck would publish it: no new patch, and for each that was in
// view, its last row in every slot up to now.
func repeated(archive *solar.Archive, stuck, now solar.Instant) *solar.Archive {
	published := &solar.Archive{Features: archive.Features}
	for _, track := range archive.Tracks {
		last := track.Newest(stuck)
		if last < 0 {
			continue
		}
		// sources has the real record behind each published one.
		var sources []int
		for i := range last + 1 {
			sources = append(sources, i)
		}
		copied := solar.Track{HARP: track.HARP, Times: slices.Clone(track.Times[:last+1])}
		if track.Times[last] >= stuck.Add(-time.Hour) {
			for at := (stuck.TAI()/slot + 1) * slot; at.UTC() <= now; at += slot {
				sources, copied.Times = append(sources, last), append(copied.Times, at.UTC())
			}
		}
		for _, i := range sources {
			copied.Values = append(copied.Values, track.Row(i)...)
			if track.Positions != nil {
				copied.Positions = append(copied.Positions, track.Positions[i])
			}
			if track.Quality != nil {
				copied.Quality = append(copied.Quality, track.Quality[i])
			}
		}
		copied.Numbers = slices.DeleteFunc(slices.Clone(track.Numbers), func(n solar.Numbering) bool { return n.Since > stuck })
		published.Tracks = append(published.Tracks, copied)
	}
	return published
}

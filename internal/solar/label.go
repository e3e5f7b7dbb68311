package solar

// Outcome is what a window turned out to hold.
type Outcome string

// Only Flared and Quiet may be learnt from or scored.
const (
	Flared Outcome = "Flared"
	Quiet  Outcome = "Quiet"
	// Uncertain is a region that may have produced a flare of unknown origin.
	Uncertain Outcome = "Uncertain"
	// Unverifiable has a window that the flare list does not cover.
	Unverifiable Outcome = "Unverifiable"
)

// Known reports whether the outcome is Flared or Quiet.
func (o Outcome) Known() bool { return o == Flared || o == Quiet }

// Flaring is the flares that a region produced, and those of unknown origin that it may have. The whole Sun's are all Own.
type Flaring struct {
	Own, Suspected Flares
}

// Label is the one rule for what followed a forecast: whether a flare that the target includes peaked in the window.
func (f Flaring) Label(target Target, window Period, coverage Coverage) Outcome {
	switch {
	case !coverage.Covers(window):
		return Unverifiable
	case f.Own.Any(target, window):
		return Flared
	case f.Suspected.Any(target, window):
		return Uncertain
	}
	return Quiet
}

// Assign gives each track its part of the flares that the target includes.
func (l *Locator) Assign(flares Flares, smallest Target) []Flaring {
	assigned := make([]Flaring, len(l.tracks))
	for _, flare := range flares {
		if !smallest.Includes(flare) {
			continue
		}
		tie := l.Locate(flare)
		for _, t := range tie.Sources {
			assigned[t].Own = append(assigned[t].Own, flare)
		}
		for _, t := range tie.Suspects {
			assigned[t].Suspected = append(assigned[t].Suspected, flare)
		}
	}
	return assigned
}

// GroupTracks gives each track the lowest index among those linked to it by shared NOAA regions. Such tracks
// share their flares, so they are not independent.
func GroupTracks(tracks []Track) []int {
	parent := make([]int, len(tracks))
	root := func(t int) int {
		for ; parent[t] != t; t = parent[t] {
			parent[t] = parent[parent[t]]
		}
		return t
	}
	holder := map[NOAA]int{}
	for t := range tracks {
		parent[t] = t
		for _, number := range tracks[t].Numbers {
			if other, held := holder[number.Region]; held {
				a, b := root(t), root(other)
				parent[max(a, b)] = min(a, b)
			}
			holder[number.Region] = t
		}
	}
	for t := range tracks {
		parent[t] = root(t)
	}
	return parent
}

// Follower joins sightings into tracks without values, so that regions which forecasts saw can be labelled as a
// dataset's are. The zero value is ready to use.
type Follower struct {
	// Tracks is in order of appearance.
	Tracks  []Track
	current map[regionKey]int
}

// regionKey is a patch's HARP or, for a region without a patch, its number.
type regionKey struct {
	harp   HARP
	number NOAA
}

// Add takes sightings in time order, and returns the index of the region's track. The HARP is zero if there is no patch.
func (f *Follower) Add(harp HARP, seen Sighting) int {
	key, at := regionKey{harp: harp}, InstantOf(seen.ObservedAt)
	if harp == 0 && len(seen.NOAA) > 0 {
		key.number = seen.NOAA[0]
	}
	if f.current == nil {
		f.current = map[regionKey]int{}
	}
	// After a long absence a HARP number names another patch, as it does after a change of series.
	t, known := f.current[key]
	if !known || at > f.Tracks[t].lastSeen()+crossing {
		t = len(f.Tracks)
		f.current[key], f.Tracks = t, append(f.Tracks, Track{HARP: harp})
	}
	track := &f.Tracks[t]
	if len(track.Times) == 0 || at > track.lastSeen() {
		track.Times, track.Positions = append(track.Times, at), append(track.Positions, seen.Position)
	}
	for _, number := range seen.NOAA {
		track.number(Numbering{Region: number, Since: track.lastSeen()})
	}
	return t
}

func (t *Track) lastSeen() Instant { return t.Times[len(t.Times)-1] }

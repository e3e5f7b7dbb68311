package solar

import "time"

// AcrossMidnight mends a flare that runs past midnight, whose peak or end is still dated by the day of its
// start. HEK, SWPC and NCEI all have such entries.
func (f Flare) AcrossMidnight() Flare {
	f.Peak = advanced(f.Peak, f.Start)
	f.End = advanced(f.End, Later(f.Start, f.Peak))
	return f
}

// advanced moves t to the next day if it should follow earlier, but lies most of a day before it.
func advanced(t, earlier time.Time) time.Time {
	if behind := earlier.Sub(t); behind > 12*time.Hour && behind < 24*time.Hour {
		return t.Add(24 * time.Hour)
	}
	return t
}

package solar

// Reason says, in one CamelCase word, why a row was left out.
type Reason string

// Reasons that several packages give.
const (
	Duplicate     Reason = "Duplicate"
	Malformed     Reason = "Malformed"
	OutsidePeriod Reason = "OutsidePeriod"
	NotSampled    Reason = "NotSampled"
	BadQuality    Reason = "BadQuality"
	BeyondAngle   Reason = "BeyondMaxAngle"
	NoPosition    Reason = "NoPosition"
	MissingValue  Reason = "MissingValue"
	NoMaps        Reason = "NoMagnetogram"
)

// Tally counts rows by reason. The zero value is ready to use.
type Tally map[Reason]int

// Add counts n more rows.
func (t *Tally) Add(reason Reason, n int) {
	if n == 0 {
		return
	}
	if *t == nil {
		*t = Tally{}
	}
	(*t)[reason] += n
}

// Merge adds another tally's counts.
func (t *Tally) Merge(other Tally) {
	for reason, n := range other {
		t.Add(reason, n)
	}
}

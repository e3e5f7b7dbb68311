package outlook

import (
	"fmt"
	"slices"
	"strings"
)

// Basis is a set of kinds of evidence.
type Basis uint8

// The kinds of evidence. Each fails in its own way, so there is a model for each combination.
const (
	Flares Basis = 1 << iota
	Sunspots
	Magnetograms
)

var evidenceNames = []string{"Flares", "Sunspots", "Magnetograms"}

// Bases lists the combinations that can forecast the whole Sun, the richest first.
var Bases = [...]Basis{Flares | Sunspots | Magnetograms, Flares | Sunspots, Flares | Magnetograms, Flares}

// Has reports whether b holds all of other.
func (b Basis) Has(other Basis) bool { return b&other == other }

// Names lists the kinds of evidence.
func (b Basis) Names() (names []string) {
	for i, name := range evidenceNames {
		if b.Has(1 << i) {
			names = append(names, name)
		}
	}
	return names
}

// String gives a form such as Flares+Sunspots.
func (b Basis) String() string { return strings.Join(b.Names(), "+") }

// ParseBasis reverses Names.
func ParseBasis(names ...string) (b Basis, err error) {
	for _, name := range names {
		i := slices.Index(evidenceNames, name)
		if i < 0 {
			return 0, fmt.Errorf("%.60q is no kind of evidence; choose among %v", name, evidenceNames)
		}
		b |= 1 << i
	}
	return b, nil
}

// MarshalText stores a basis by name.
func (b Basis) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reverses MarshalText.
func (b *Basis) UnmarshalText(text []byte) (err error) {
	*b, err = ParseBasis(strings.FieldsFunc(string(text), func(r rune) bool { return r == '+' })...)
	return err
}

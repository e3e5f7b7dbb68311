package solar

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// DefaultMaxAngle is how far from the line of sight, in degrees, magnetograms are still trusted.
const DefaultMaxAngle = 70

const (
	radiansPerDegree = math.Pi / 180
	// rotationPerDay is the Sun's turn as seen from Earth at the latitudes of sunspots, in degrees.
	rotationPerDay = 13.2
)

// Position is a place on the Sun in Stonyhurst degrees, north and west positive.
// The zero value is an unknown position.
type Position struct {
	Lat   float32 `json:"lat"`
	Lon   float32 `json:"lon"`
	Known bool    `json:"known"`
}

// At returns a position, which is unknown if a coordinate is NaN or out of range.
func At(lat, lon float64) Position {
	if math.Abs(lat) <= 90 && math.Abs(lon) <= 180 {
		// Adding zero turns the -0 of E00 into 0, as caches do. A dataset's digest must not depend on them.
		return Position{Lat: float32(lat + 0), Lon: float32(lon + 0), Known: true}
	}
	return Position{}
}

var positionPattern = regexp.MustCompile(`^([NS])(\d{1,2}) ?([EW])(\d{1,3})$`)

// ParsePosition reads a location such as S16E22.
func ParsePosition(text string) (Position, error) {
	parts := positionPattern.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text)))
	if parts == nil {
		return Position{}, fmt.Errorf("%q is not a location such as S16E22", text)
	}
	signed := func(side, digits string) float64 {
		degrees, _ := strconv.ParseFloat(digits, 64) // the pattern admits only digits
		if side == "S" || side == "E" {
			return -degrees
		}
		return degrees
	}
	return At(signed(parts[1], parts[2]), signed(parts[3], parts[4])), nil
}

// String gives a location such as S16E22, or "" if it is unknown.
func (p Position) String() string {
	if !p.Known {
		return ""
	}
	northSouth, eastWest := 'N', 'W'
	if p.Lat < 0 {
		northSouth = 'S'
	}
	if p.Lon < 0 {
		eastWest = 'E'
	}
	return fmt.Sprintf("%c%02.0f%c%02.0f", northSouth, math.Abs(float64(p.Lat)), eastWest, math.Abs(float64(p.Lon)))
}

// After returns where rotation carries p in the given time.
func (p Position) After(elapsed time.Duration) Position {
	if !p.Known {
		return p
	}
	return At(float64(p.Lat), math.Remainder(float64(p.Lon)+rotationPerDay*elapsed.Hours()/24, 360))
}

// Distance is the arc between two known positions, in degrees.
func (p Position) Distance(q Position) float64 {
	sinP, cosP := math.Sincos(float64(p.Lat) * radiansPerDegree)
	sinQ, cosQ := math.Sincos(float64(q.Lat) * radiansPerDegree)
	cosine := sinP*sinQ + cosP*cosQ*math.Cos(float64(p.Lon-q.Lon)*radiansPerDegree)
	return math.Acos(max(-1, min(1, cosine))) / radiansPerDegree
}

// Angle is how far a known position lies from the line of sight at the given time, in degrees.
func (p Position) Angle(at time.Time) float64 { return p.Distance(DiskCentre(at)) }

// beyond reports whether Angle is over a limit. Most positions lie too near the centre to need working out.
func (p Position) beyond(limit float64, at time.Time) bool {
	const mostTilt = 7.3
	return math.Abs(float64(p.Lat))+math.Abs(float64(p.Lon))+mostTilt > limit && p.Angle(at) > limit
}

// DiskCentre is the point below the Earth. Its latitude, B0, swings by 7.25° over the year.
// The low-precision solar longitude used here is good to a few hundredths of a degree in B0.
func DiskCentre(at time.Time) Position {
	const j2000 = 946728000
	days := float64(at.Unix()-j2000) / 86400
	anomaly := (357.529 + 0.98560028*days) * radiansPerDegree
	longitude := 280.459 + 0.98564736*days + 1.915*math.Sin(anomaly)
	node := 75.76 + 1.397*days/36525
	sine := math.Sin((longitude-node)*radiansPerDegree) * math.Sin(7.25*radiansPerDegree)
	return At(math.Asin(sine)/radiansPerDegree, 0)
}

package simulate

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// halfPassage takes a patch from the central meridian to just behind the limb, where its flares still show.
	halfPassage = 172 * hour
	// trackedLongitude is how far from the meridian, in degrees, a patch has records.
	trackedLongitude = 86
	// trackedSize is the least size that has records.
	trackedSize = -1.9
	// dailyGap is the QUALITY of the records at 06:00 and 18:00 TAI, when HMI calibrates.
	dailyGap solar.Quality = 0x10400
)

// state is what drives both the keywords and the flares of a patch.
type state struct {
	// size is log10 of the unsigned flux in units of 1e22 Mx.
	size float64
	// stress is the free energy density beyond what is usual for the size, in standard deviations.
	stress float64
}

// patch is one passage of an active region across the disk.
type patch struct {
	random   *rand.Rand
	harp     solar.HARP
	latitude float64
	meridian solar.Instant

	// The patch grows to fullSize at the time prime, and decays from then on.
	prime      solar.Instant
	fullSize   float64
	decay      float64
	baseStress float64

	// numbers are given once the patch has been tracked for so many hours.
	numbers []number
	// observer has random numbers of its own, so that the spots change no record or flare.
	observer observer
}

type number struct {
	region solar.NOAA
	hours  int
}

func newPatch(random *rand.Rand, harp solar.HARP, meridian solar.Instant) *patch {
	p := &patch{
		random: random, harp: harp, meridian: meridian,
		latitude:   hundredths(min(35, 4+math.Abs(11+6*random.NormFloat64()))),
		fullSize:   min(1.1, -0.03+0.53*random.NormFloat64()),
		decay:      0.01 + 0.05*random.Float64(),
		baseStress: 0.75*random.NormFloat64() - 0.15,
	}
	if random.IntN(2) == 0 {
		p.latitude = -p.latitude
	}
	// Large regions live long, so most of them come round the limb already grown.
	p.prime = meridian + solar.Instant((-2.5-3*p.fullSize+4*random.NormFloat64())*day)
	p.decay += 0.1 * max(0, -p.fullSize)
	return p
}

// takeNumbers gives the patch up to two NOAA numbers from next on, and returns the first one left.
func (p *patch) takeNumbers(next solar.NOAA) solar.NOAA {
	if p.fullSize < -0.9+0.3*p.random.NormFloat64() {
		return next
	}
	wait := 0
	if p.random.Float64() < 0.2 {
		wait = 6 + p.random.IntN(48)
	}
	p.numbers = []number{{next, wait}}
	if p.random.Float64() < 0.2+0.2*p.fullSize {
		p.numbers = append(p.numbers, number{next + 1, wait + p.random.IntN(96)})
	}
	return next + solar.NOAA(len(p.numbers))
}

// numbersAfter returns the numbers that the patch has once it has been tracked for so many hours.
func (p *patch) numbersAfter(hours int) (regions []solar.NOAA) {
	for _, number := range p.numbers {
		if number.hours <= max(0, hours-1) {
			regions = append(regions, number.region)
		}
	}
	return regions
}

// trend is the patch's state without its fluctuations. Emerging flux is the most stressed.
func (p *patch) trend(at solar.Instant) state {
	age := float64(at-p.prime) / day
	stress := p.baseStress + 0.9/(1+(age+1)*(age+1)/9) - 0.25
	if age < 0 {
		return state{p.fullSize - 0.07*age*age, stress}
	}
	return state{p.fullSize - p.decay*age, stress}
}

// cross follows the patch hour by hour, and returns what of it falls in the period.
func (p *patch) cross(period solar.Period) (solar.Track, solar.Flares) {
	const hours = 2 * halfPassage / hour
	var (
		track = solar.Track{
			HARP:      p.harp,
			Times:     make([]solar.Instant, 0, hours),
			Values:    make([]float64, 0, hours*len(keywordLaws)),
			Positions: make([]solar.Position, 0, hours),
			Quality:   make([]solar.Quality, 0, hours),
		}
		meter                  = newMeter(p.random)
		eruptions              = eruptions{random: p.random}
		sizeDrift, stressDrift = newDrift(p.random, 60), newDrift(p.random, 70)
		regions                []solar.NOAA
		tracked                int
	)
	first := (p.meridian - halfPassage).TAI() / hour * hour
	for slot := first; slot < first+hours*hour; slot += hour {
		at := slot.UTC()
		now := p.trend(at)
		now.size += 0.06 * sizeDrift.next(p.random)
		now.stress += 0.55 * stressDrift.next(p.random)
		if now.size < trackedSize {
			continue
		}
		position := solar.At(p.latitude, 0).After(time.Duration(at-p.meridian) * time.Second)
		position.Lon = float32(hundredths(float64(position.Lon)))
		if math.Abs(float64(position.Lon)) <= trackedLongitude {
			if tracked++; len(regions) < len(p.numbers) {
				regions = p.numbersAfter(tracked)
			}
			values := meter.read(p.random, now)
			if period.Contains(at.Time()) {
				record(&track, slot, position, regions, values[:])
			}
		}
		if slot%day == 0 {
			p.observer.sketch(at.Time().Round(24*time.Hour), now, position, p.numbersAfter(tracked))
		}
		eruptions.during(at, now, position, regions, period)
	}
	return track, eruptions.flares
}

func record(track *solar.Track, slot solar.TAI, position solar.Position, regions []solar.NOAA, values []float64) {
	var quality solar.Quality
	if slot%(12*hour) == 6*hour {
		quality = dailyGap
	}
	track.Times = append(track.Times, slot.UTC())
	track.Values = append(track.Values, values...)
	track.Positions = append(track.Positions, position)
	track.Quality = append(track.Quality, quality)
	for _, region := range regions[len(track.Numbers):] {
		track.Numbers = append(track.Numbers, solar.Numbering{Region: region, Since: slot.UTC()})
	}
}

func hundredths(degrees float64) float64 { return math.Round(degrees*100) / 100 }

// drift is a standard normal variable that forgets its past gradually.
type drift struct{ value, keep, renew float64 }

func newDrift(random *rand.Rand, memoryHours float64) drift {
	keep := math.Exp(-1 / memoryHours)
	return drift{random.NormFloat64(), keep, math.Sqrt(1 - keep*keep)}
}

// next moves on by an hour.
func (d *drift) next(random *rand.Rand) float64 {
	d.value = d.keep*d.value + d.renew*random.NormFloat64()
	return d.value
}

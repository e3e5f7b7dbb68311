package simulate

import (
	"math"
	"math/rand/v2"
)

// digits is how many significant digits a value has, so that the files hold it exactly.
const digits = 5

// law gives log10 of a keyword as a linear function of the state and of three kinds of scatter: how diffuse
// the field is and how much net current it carries, which keywords share, and the keyword's own.
type law struct {
	level, size, stress float64
	diffuse, net, own   float64
	// memory is how many hours the keyword's own scatter lasts.
	memory float64
}

// keywordLaws follows solar.PaperKeywords. The terms are least-squares fits to the hourly records of
// 2011 to 2014, adjusted for the last two keywords, which are bounded.
var keywordLaws = [...]law{
	{2.813, 0.964, 0.055, 0.098, 0, 0.035, 20},      // TOTUSJH
	{22.965, 1.292, 0.264, 0.022, 0, 0.033, 20},     // TOTPOT
	{13.129, 0.948, 0.042, 0.111, 0, 0.020, 20},     // TOTUSJZ
	{1.644, 0.902, 0.160, 0.120, 0.360, 0.325, 24},  // ABSNJZH
	{12.440, 0.784, 0.061, 0.155, 0.240, 0.218, 10}, // SAVNCPP
	{22, 1, 0, 0, 0, 0, 1},                          // USFLUX
	{2.631, 0.824, 0.058, 0.170, 0, 0.165, 200},     // AREA_ACR
	{3.649, 0.308, 0.270, 0, 0, 0.010, 10},          // MEANPOT
	{3.430, 1.282, 0.300, 0.080, 0, 0.400, 20},      // R_VALUE, itself a logarithm
	{-0.440, 0.550, 0.520, 0.115, 0, 0.185, 30},     // SHRGT45, as the odds of its share of mostSheared
}

const (
	rValue  = 8
	shrgt45 = 9
	// mostSheared is the percentage that SHRGT45 nears in the most stressed patches.
	mostSheared = 66
)

// meter turns the states of one patch into keyword values.
type meter struct {
	diffuse, net drift
	own          [len(keywordLaws)]drift
}

func newMeter(random *rand.Rand) *meter {
	m := &meter{diffuse: newDrift(random, 150), net: newDrift(random, 24)}
	for i, law := range keywordLaws {
		m.own[i] = newDrift(random, law.memory)
	}
	return m
}

// read moves on by an hour.
func (m *meter) read(random *rand.Rand, now state) (values [len(keywordLaws)]float64) {
	diffuse, net := m.diffuse.next(random), m.net.next(random)
	for i := range keywordLaws {
		law := &keywordLaws[i]
		log := law.level + law.size*now.size + law.stress*now.stress +
			law.diffuse*diffuse + law.net*net + law.own*m.own[i].next(random)
		switch i {
		case rValue:
			// A patch with no strong polarity inversion line has an R_VALUE of exactly 0.
			if log+0.35*now.stress > 2.4+0.4*random.NormFloat64() {
				values[i] = math.Round(log*1000) / 1000
			}
		case shrgt45:
			values[i] = math.Round(1000*mostSheared/(1+math.Exp(-log*math.Ln10))) / 1000
		default:
			values[i] = roundedPower(log)
		}
	}
	return values
}

// roundedPower is 10^log, as the float64 nearest to a short decimal.
func roundedPower(log float64) float64 {
	exponent := int(math.Floor(log)) - (digits - 1)
	mantissa := math.Round(math.Exp((log - float64(exponent)) * math.Ln10))
	if exponent < 0 {
		return mantissa / math.Pow10(-exponent)
	}
	return mantissa * math.Pow10(exponent)
}

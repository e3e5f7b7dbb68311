package tabular

import (
	"encoding/binary"
	"math"
	"math/bits"
)

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// parsePlain reads the numbers whose digits and power of ten are both exact in a float64, so that one
// operation gives the same bits as strconv.ParseFloat. The fast parsers of libraries round twice,
// which would let a dataset's digest depend on how its numbers were spelled.
//
// It takes eight characters at a time, since a loop over them mispredicts the end of most numbers.
// For that it looks into the spare capacity of text, and declines if there is too little.
func parsePlain(text []byte) (value float64, point, ok bool) {
	n := len(text)
	if n == 0 || cap(text) < 24 {
		return 0, false, false
	}
	exponent := 0
	if n > 4 && text[n-4]|0x20 == 'e' {
		sign, tens, units := text[n-3], text[n-2]-'0', text[n-1]-'0'
		if sign != '+' && sign != '-' || tens > 9 || units > 9 {
			return 0, false, false
		}
		exponent, n = int(tens*10+units)*(','-int(sign)), n-4 // the comma lies between + and -
	}
	negative := 0
	if text[0] == '-' {
		negative = 1
	}
	window := text[negative:24]
	n -= negative
	if n == 0 || n > 15 {
		return 0, false, false
	}

	digits, mark, fault := withoutPoint(lastOf(binary.LittleEndian.Uint64(window), min(n, 8)))
	whole := wholeNumber(digits)
	decimals := bits.LeadingZeros64(mark) >> 3 & 7
	if rest := n - 8; rest > 0 {
		digits, second, more := withoutPoint(lastOf(binary.LittleEndian.Uint64(window[8:]), rest))
		if fault |= more; mark != 0 {
			decimals, fault = decimals+rest, fault|second
		} else if second != 0 {
			decimals, mark, rest = bits.LeadingZeros64(second)>>3, second, rest-1
		}
		whole = whole*powersOfTen[rest] + wholeNumber(digits)
	}
	exponent -= decimals
	if fault != 0 || n == 1 && mark != 0 || exponent < -22 || exponent > 22 {
		return 0, false, false
	}
	value = whole * powersOfTen[max(exponent, 0)] / powersOfTen[max(-exponent, 0)]
	return math.Float64frombits(math.Float64bits(value) | uint64(negative)<<63), mark != 0, true
}

const eachByte = 0x0101010101010101

// lastOf turns the first n characters of word into digit values, and moves them to its end.
func lastOf(word uint64, n int) uint64 { return (word ^ '0'*eachByte) << (uint(64-8*n) & 63) }

// withoutPoint closes the gap of a decimal point among digit values. The mark is the lowest bit of the
// point's byte, or 0. The fault is not 0 if there is anything but digits and one point.
func withoutPoint(word uint64) (digits, mark, fault uint64) {
	mark = (word + 0x76*eachByte | word) >> 7 & eachByte
	upToMark := mark<<8 - min(mark, 1)
	return word<<8&upToMark | word&^upToMark, mark, mark&(mark-1) | (word&(mark*0xff) ^ mark*('.'^'0'))
}

// wholeNumber joins eight digit values by pairs, fours and eights.
func wholeNumber(digits uint64) float64 {
	digits = digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	digits = digits * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return float64(int64(digits * (10000<<32 + 1) >> 32))
}

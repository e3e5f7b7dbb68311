package tabular

import (
	"encoding/binary"
	"math/bits"
)

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// parsePlain reads the numbers whose digits and power of ten are both exact in a float64, so that one
// operation gives the same bits as strconv.ParseFloat. The fast parsers of libraries round twice,
// which would let a dataset's digest depend on how its numbers were spelled.
func parsePlain(text []byte) (value float64, point, ok bool) {
	if len(text) == 0 {
		return 0, false, false
	}
	i, digits, exponent := 0, uint64(0), 0
	negative := text[0] == '-'
	if negative {
		i++
	}
	start := i
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		digits = digits*10 + uint64(text[i]-'0')
	}
	count := i - start
	if point = i < len(text) && text[i] == '.'; point {
		i++
		for start = i; i < len(text) && text[i]-'0' <= 9; i++ {
			digits = digits*10 + uint64(text[i]-'0')
		}
		exponent = start - i
		count -= exponent
	}
	if i < len(text) {
		rest := text[i:]
		if len(rest) != 4 || rest[0]|0x20 != 'e' || rest[1] != '+' && rest[1] != '-' || rest[2]-'0' > 9 || rest[3]-'0' > 9 {
			return 0, false, false
		}
		power := int(rest[2]-'0')*10 + int(rest[3]-'0')
		if rest[1] == '-' {
			power = -power
		}
		exponent += power
	}
	switch {
	case count == 0 || count > 15 || exponent < -22 || exponent > 22:
		return 0, false, false
	case exponent < 0:
		value = float64(int64(digits)) / powersOfTen[-exponent]
	default:
		value = float64(int64(digits)) * powersOfTen[exponent]
	}
	if negative {
		value = -value
	}
	return value, point, true
}

const eachByte = 0x0101010101010101

// parseShort reads the columns of a row into values, and returns how many it read before one that is
// not plain. Most numbers have no sign and at most eight characters before their exponent. It takes
// those in one word, since a loop over them mispredicts their end.
func parseShort(values []float64, row []byte, fields []span, columns []int) int {
	row = row[:cap(row)]
	for i, column := range columns {
		start, end := int(fields[column].start), int(fields[column].end)
		n, exponent := end-start, 0
		if n > 4 && row[end-3] == '+' {
			e, tens, units := row[end-4], row[end-2]-'0', row[end-1]-'0'
			if e|0x20 != 'e' || tens > 9 || units > 9 {
				return i
			}
			n, exponent = n-4, int(tens*10+units)
		}
		if uint(n-2) <= 6 && start+8 <= len(row) {
			// Digit values, moved to the end of the word; then the lowest bit of each byte that is no digit.
			word := (binary.LittleEndian.Uint64(row[start:start+8]) ^ '0'*eachByte) << (uint(64-8*n) & 63)
			mark := (word + 0x76*eachByte | word) >> 7 & eachByte
			word ^= mark * ('.' ^ '0')
			exponent -= bits.LeadingZeros64(mark) >> 3 & 7
			if mark != 0 && mark&(mark-1)|word&(mark*0xff) == 0 && exponent <= 22 {
				digits := wholeNumber(word&(mark-1)*0xff + word) // closes the gap of the point
				if exponent < 0 {
					values[i] = digits / powersOfTen[-exponent]
				} else {
					values[i] = digits * powersOfTen[exponent]
				}
				continue
			}
		}
		var ok bool
		if values[i], _, ok = parsePlain(row[start:end]); !ok {
			return i
		}
	}
	return len(columns)
}

// wholeNumber joins eight digit values by pairs, fours and eights.
func wholeNumber(digits uint64) float64 {
	digits = digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	digits = digits * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return float64(int64(digits * (10000<<32 + 1) >> 32))
}

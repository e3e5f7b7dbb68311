package fits

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"strconv"
)

// rice holds the parameters of the RICE_1 code. A tile is its first value and then blocks of
// differences, each block opening with a field that says how many low bits are stored as they are.
type rice struct {
	blockSize int
	// valueBits is the width of a value, and fieldBits that of a block's opening field.
	valueBits, fieldBits uint
	// rawField marks a block whose differences are stored whole.
	rawField uint32
}

var riceByPixelBytes = map[int]rice{
	1: {valueBits: 8, fieldBits: 3, rawField: 7},
	2: {valueBits: 16, fieldBits: 4, rawField: 15},
	4: {valueBits: 32, fieldBits: 5, rawField: 26},
}

func readRice(c *cards, bitpix int) rice {
	blockSize, pixelBytes := 32, 4
	for n := 1; c.has("ZNAME" + strconv.Itoa(n)); n++ {
		switch value := "ZVAL" + strconv.Itoa(n); c.Header["ZNAME"+strconv.Itoa(n)] {
		case "BLOCKSIZE":
			blockSize = c.integer(value, 1, maxSide)
		case "BYTEPIX":
			pixelBytes = c.integer(value, 1, 4)
		}
	}
	code, known := riceByPixelBytes[pixelBytes]
	if !known || 8*pixelBytes < bitpix {
		c.failf("BYTEPIX is %d, which does not suit pixels of %d bits", pixelBytes, bitpix)
	}
	code.blockSize = blockSize
	return code
}

// decode fills row with a tile's stored values. The tile must end where they do.
func (r rice) decode(tile []byte, row []float64) error {
	// Values are kept in the top of 32 bits, so that they wrap as the narrower type would.
	unused := (32 - r.valueBits) & 31
	last := uint32(peek(tile, 0)>>(64-r.valueBits)) << unused
	at, end := r.valueBits, 8*uint(len(tile))
	for rest := row; len(rest) > 0; {
		block := rest[:min(r.blockSize, len(rest))]
		rest = rest[len(block):]
		field := uint32(peek(tile, at) >> (64 - r.fieldBits))
		at += r.fieldBits
		switch {
		case field == 0:
			for i := range block {
				block[i] = float64(int32(last) >> unused)
			}
		case field < r.rawField:
			at, last = decodeSplit(tile, at, uint(field-1), unused, last, block)
		case field == r.rawField:
			for i := range block {
				last += difference(uint32(peek(tile, at)>>(64-r.valueBits))) << unused
				at += r.valueBits
				block[i] = float64(int32(last) >> unused)
			}
		default:
			return errors.New("a block has an impossible code length")
		}
		if at > end {
			return errors.New("its compressed bytes end too soon")
		}
	}
	if end-at >= 8 {
		return errors.New("it has compressed bytes left over")
	}
	if r.valueBits == 8 { // the one unsigned type of FITS
		for i, value := range row {
			row[i] = float64(uint8(int8(value)))
		}
	}
	return nil
}

// decodeSplit reads codes made of a run of zeros, a one and lowBits bits. It returns the next bit's
// place, which is past the end if the tile ran out, and the last value.
func decodeSplit(tile []byte, at, lowBits, unused uint, last uint32, block []float64) (uint, uint32) {
	for i := 0; i < len(block); {
		// Take as many codes as lie whole in one load.
		window, start := peek(tile, at), i
		for left := uint(peekBits); i < len(block); i++ {
			zeros := uint(bits.LeadingZeros64(window | 1))
			length := zeros + 1 + lowBits
			if length > left {
				break
			}
			// The code read as a number includes its one, which stands in for one of the zeros.
			last += difference(uint32(window>>((64-length)&63))+uint32(zeros-1)<<(lowBits&31)) << (unused & 31)
			block[i] = float64(int32(last) >> (unused & 31))
			window <<= length & 63
			left -= length
			at += length
		}
		if i == start {
			var code uint32
			code, at = longCode(tile, at, lowBits)
			last += difference(code) << unused
			block[i] = float64(int32(last) >> unused)
			i++
		}
	}
	return at, last
}

// longCode reads a code of any length.
func longCode(tile []byte, at, lowBits uint) (code uint32, next uint) {
	start := at
	for at < 8*uint(len(tile)) && peek(tile, at)>>63 == 0 {
		at++
	}
	return uint32(at-start)<<lowBits | uint32(peek(tile, at+1)>>(64-lowBits)), at + 1 + lowBits
}

// difference undoes the folding of signed numbers into 0, -1, 1, -2...
func difference(code uint32) uint32 { return code>>1 ^ -(code & 1) }

// peekBits is how many of the top bits of peek's result are always the tile's own.
const peekBits = 57

// peek returns the bits from the given one on, with zeros past the end.
func peek(tile []byte, at uint) uint64 {
	rest := tile[min(at/8, uint(len(tile))):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.BigEndian.Uint64(rest) << (at % 8)
}

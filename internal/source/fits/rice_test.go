package fits

import (
	"slices"
	"testing"
)

// plainRice decodes one bit at a time, straight from the description of the code.
func plainRice(code rice, tile []byte, pixels int) (row []float64, ok bool) {
	at, end := 0, 8*len(tile)
	read := func(bits uint) (value int64) {
		for range bits {
			value <<= 1
			if at < end {
				value |= int64(tile[at/8] >> (7 - at%8) & 1)
			}
			at++
		}
		return value
	}
	last, field := read(code.valueBits), int64(0)
	for i := range pixels {
		if i%code.blockSize == 0 {
			field = read(code.fieldBits)
		}
		var folded int64
		switch {
		case field > int64(code.rawField):
			return nil, false
		case field == int64(code.rawField):
			folded = read(code.valueBits)
		case field > 0:
			for read(1) == 0 && at <= end {
				folded++
			}
			folded = (folded<<(field-1) + read(uint(field-1))) % (1 << 32)
		}
		if folded%2 == 0 {
			last += folded / 2
		} else {
			last -= (folded + 1) / 2
		}
		row = append(row, map[uint]float64{8: float64(uint8(last)), 16: float64(int16(last)), 32: float64(int32(last))}[code.valueBits])
	}
	return row, at <= end && end-at < 8
}

func FuzzRice(f *testing.F) {
	for _, name := range []string{"fpack8", "fpack16", "fpack32"} {
		image, err := Parse(fixture(f, name))
		if err != nil {
			f.Fatal(err)
		}
		heap := image.tiles.heap
		for descriptor := range slices.Chunk(image.tiles.descriptors, descriptorSize) {
			length := int(descriptor[2])<<8 | int(descriptor[3])
			f.Add(heap[:length], uint8(image.bitpix/16), uint8(fixtureWidth))
			heap = heap[length:]
		}
	}
	f.Fuzz(func(t *testing.T, tile []byte, kind, pixels uint8) {
		code := riceByPixelBytes[1<<(kind%3)]
		code.blockSize = 32
		got := make([]float64, max(1, pixels))
		err := code.decode(tile, got)
		if want, ok := plainRice(code, tile, len(got)); ok != (err == nil) || ok && !slices.Equal(got, want) {
			t.Errorf("got %v, %v; want %v, %v", got, err, want, ok)
		}
	})
}

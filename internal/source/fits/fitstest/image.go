// Package fitstest writes small FITS files for tests.
package fitstest

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// Image returns a plain image of 64-bit floats. Each card is a line such as "CDELT1  = 0.03".
func Image(width, height int, pixel func(x, y float64) float64, cards ...string) []byte {
	layout := []string{"SIMPLE  = T", "BITPIX  = -64", "NAXIS   = 2", fmt.Sprint("NAXIS1  = ", width), fmt.Sprint("NAXIS2  = ", height)}
	var file []byte
	for _, card := range slices.Concat(layout, cards, []string{"END"}) {
		file = fmt.Appendf(file, "%-80s", card)
	}
	file = pad(file, ' ')
	for i := range width * height {
		file = binary.BigEndian.AppendUint64(file, math.Float64bits(pixel(float64(i%width), float64(i/width))))
	}
	return pad(file, 0)
}

func pad(file []byte, with byte) []byte {
	for len(file)%2880 != 0 {
		file = append(file, with)
	}
	return file
}

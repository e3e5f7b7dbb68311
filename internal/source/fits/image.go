// Package fits reads the two kinds of FITS image that JSOC serves as SHARP segments: plain primary
// images, and integer images compressed row by row with RICE_1.
package fits

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
)

const (
	// MaxFileSize is the largest file, in bytes, that Parse accepts.
	MaxFileSize = 64 << 20
	// maxPixels would hold a patch of 120° by 60°, at SHARP's 0.03° a pixel.
	maxPixels = 8_000_000
	maxSide   = 16384
)

// Image is a two-dimensional image whose rows are decoded on demand. It is safe for concurrent use.
type Image struct {
	Width, Height int
	// Header is that of the image, which in a compressed file is the second one.
	Header Header

	// bitpix is the size of a stored pixel in bits, and is negative for floating point.
	bitpix      int
	scale, zero float64
	// blank is the stored value of a missing pixel, or NaN if there is none.
	blank float64
	// Either pixels or tiles is set.
	pixels []byte
	tiles  *tiles
}

// Parse checks a file's layout, size and checksum. The image refers to data, which must not change.
func Parse(data []byte) (*Image, error) {
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", MaxFileSize>>20)
	}
	if !bytes.HasPrefix(data, []byte("SIMPLE  =")) {
		return nil, errors.New("not a FITS file: it does not start with a SIMPLE card")
	}
	header, body, err := readHeader(data)
	if err != nil {
		return nil, err
	}
	layOut := (*Image).layOutPlain
	if header.Number("NAXIS") == 0 {
		if len(body) == 0 {
			return nil, errors.New("the file is cut off before its image")
		}
		if header, body, err = readHeader(body); err != nil {
			return nil, err
		}
		layOut = (*Image).layOutTiles
	}

	c := &cards{Header: header}
	image := &Image{Header: header, scale: c.numberOr(1, "BSCALE"), zero: c.numberOr(0, "BZERO"), blank: math.NaN()}
	if image.scale == 0 {
		c.failf("BSCALE is 0, which would make all pixels equal")
	}
	layOut(image, c, body)
	if image.bitpix > 0 {
		image.blank = c.numberOr(c.numberOr(math.NaN(), "BLANK"), "ZBLANK")
	}
	if c.err != nil {
		return nil, c.err
	}
	return image, nil
}

// readShape reads the cards that a compressed image repeats with the prefix Z.
func (m *Image) readShape(c *cards, prefix string) {
	c.integer(prefix+"NAXIS", 2, 2)
	m.Width, m.Height = c.integer(prefix+"NAXIS1", 1, maxSide), c.integer(prefix+"NAXIS2", 1, maxSide)
	if m.Width*m.Height > maxPixels {
		c.failf("the image has %d x %d pixels, more than the limit of %d", m.Width, m.Height, maxPixels)
	}
	switch m.bitpix = c.integer(prefix+"BITPIX", -64, 64); m.bitpix {
	case 8, 16, 32, -32, -64:
	default:
		c.failf("%sBITPIX is %d, and only 8, 16, 32, -32 and -64 are supported", prefix, m.bitpix)
	}
}

func (m *Image) layOutPlain(c *cards, body []byte) {
	m.readShape(c, "")
	m.pixels = c.data(body, m.Height*m.rowSize())
}

func (m *Image) rowSize() int { return m.Width * max(m.bitpix, -m.bitpix) / 8 }

// data returns the bytes that the header describes, if they are all there and match its DATASUM.
func (c *cards) data(body []byte, size int) []byte {
	if len(body) < size {
		c.failf("the file is cut off: it has %d of %d bytes of data", len(body), size)
	}
	if c.err != nil {
		return nil
	}
	if want, err := strconv.ParseUint(c.Header["DATASUM"], 10, 32); err == nil && want != checksum(body[:size]) {
		c.failf("the data is damaged: it does not match the header's DATASUM")
	}
	return body[:size]
}

// checksum is the ones' complement sum of 32-bit words, the last one padded with zeros.
func checksum(data []byte) uint64 {
	var sum uint64
	for ; len(data) >= 4; data = data[4:] {
		sum += uint64(binary.BigEndian.Uint32(data))
	}
	var last [4]byte
	copy(last[:], data)
	sum += uint64(binary.BigEndian.Uint32(last[:]))
	for sum > math.MaxUint32 {
		sum = sum>>32 + sum&math.MaxUint32
	}
	return sum
}

// ReadRow fills row, of length Width, with the physical values of row y, counted from 0.
// A missing or infinite pixel is NaN.
func (m *Image) ReadRow(y int, row []float64) error {
	if m.tiles == nil {
		m.readPlain(m.pixels[y*m.rowSize():], row)
	} else if err := m.tiles.read(y, row); err != nil {
		return fmt.Errorf("row %d is damaged: %w", y+1, err)
	}
	scale, zero, blank := m.scale, m.zero, m.blank
	for x, stored := range row {
		value := zero + scale*stored
		if stored == blank || value > math.MaxFloat64 || value < -math.MaxFloat64 {
			value = math.NaN()
		}
		row[x] = value
	}
	return nil
}

func (m *Image) readPlain(data []byte, row []float64) {
	switch m.bitpix {
	case 8:
		for x := range row {
			row[x] = float64(data[x])
		}
	case 16:
		for x := range row {
			row[x] = float64(int16(binary.BigEndian.Uint16(data[2*x:])))
		}
	case 32:
		for x := range row {
			row[x] = float64(int32(binary.BigEndian.Uint32(data[4*x:])))
		}
	case -32:
		for x := range row {
			row[x] = float64(math.Float32frombits(binary.BigEndian.Uint32(data[4*x:])))
		}
	case -64:
		for x := range row {
			row[x] = math.Float64frombits(binary.BigEndian.Uint64(data[8*x:]))
		}
	}
}

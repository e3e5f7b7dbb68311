package fits

import (
	"encoding/binary"
	"errors"
	"strings"
)

// descriptorSize is that of a table row: a tile's length and its offset in the heap, as two int32.
const descriptorSize = 8

const cure = "; unpack the file with funpack"

// tiles is a binary table with one compressed tile for each row of the image.
type tiles struct {
	descriptors, heap []byte
	rice              rice
}

func (m *Image) layOutTiles(c *cards, body []byte) {
	switch {
	case c.Header["XTENSION"] != "BINTABLE" || c.Header["ZIMAGE"] != "T":
		c.failf("the file has neither a primary image nor a compressed one in its first extension")
	case c.Header["ZCMPTYPE"] != "RICE_1":
		c.failf("the compression is %q, and only RICE_1 is supported"+cure, c.Header["ZCMPTYPE"])
	}
	m.readShape(c, "Z")
	switch {
	case m.bitpix < 0:
		c.failf("compressed floating-point images are not supported" + cure)
	case c.integerOr(m.Width, "ZTILE1", 1, maxSide) != m.Width || c.integerOr(1, "ZTILE2", 1, maxSide) != 1:
		c.failf("only tiles of one whole row are supported" + cure)
	case c.has("ZSCALE") || c.has("ZZERO") || c.Number("TFIELDS") != 1 || c.Header["TTYPE1"] != "COMPRESSED_DATA" ||
		!strings.HasPrefix(strings.TrimPrefix(c.Header["TFORM1"], "1"), "PB"):
		c.failf("only a table with the one column COMPRESSED_DATA, of the form 1PB, is supported" + cure)
	}
	tableSize := c.integer("NAXIS1", descriptorSize, descriptorSize) * c.integer("NAXIS2", m.Height, m.Height)
	size := tableSize + c.integer("PCOUNT", 0, MaxFileSize)
	heapStart := c.integerOr(tableSize, "THEAP", tableSize, size)
	rice := readRice(c, m.bitpix)
	if data := c.data(body, size); c.err == nil {
		m.tiles = &tiles{descriptors: data[:tableSize], heap: data[heapStart:], rice: rice}
	}
}

func (t *tiles) read(y int, row []float64) error {
	descriptor := t.descriptors[y*descriptorSize:]
	length, offset := uint64(binary.BigEndian.Uint32(descriptor)), uint64(binary.BigEndian.Uint32(descriptor[4:]))
	if offset+length > uint64(len(t.heap)) {
		return errors.New("its compressed bytes lie outside the file")
	}
	return t.rice.decode(t.heap[offset:offset+length], row)
}

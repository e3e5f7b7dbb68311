package vec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
)

// Encode writes a tag that names the format, any count of numbers, and a checksum.
func Encode(tag string, values []float64) []byte {
	data, _ := binary.Append([]byte(tag), binary.LittleEndian, values) // fails only for a type of no fixed size
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// Decode reverses Encode. It refuses another tag, damaged bytes, and numbers that are not finite.
func Decode(tag string, data []byte) ([]float64, error) {
	end := len(data) - crc32.Size
	if end < len(tag) || !bytes.HasPrefix(data, []byte(tag)) {
		return nil, errors.New("the bytes are of another format")
	}
	if (end-len(tag))%8 != 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errors.New("the bytes are damaged")
	}
	values := make([]float64, (end-len(tag))/8)
	if _, err := binary.Decode(data[len(tag):], binary.LittleEndian, values); err != nil || !Finite(values...) {
		return nil, errors.New("a number is not finite")
	}
	return values, nil
}

// Finite reports whether none of any count of values is infinite or NaN.
func Finite(values ...float64) bool {
	for _, value := range values {
		if !(math.Abs(value) <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

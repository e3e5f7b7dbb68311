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
	data := append(make([]byte, 0, len(tag)+8*len(values)+crc32.Size), tag...)
	for _, value := range values {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
	}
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
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[len(tag)+8*i:]))
	}
	if !Finite(values...) {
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

package fits

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

const (
	blockSize = 2880
	cardSize  = 80
	// maxHeader is far above the eight blocks of a segment exported with all its keywords.
	maxHeader = 100 * blockSize
)

// Header holds the cards of one header as text. Values are parsed only when asked for, so that a
// card which breaks the standard, such as JSOC's bare nan, harms no other.
type Header map[string]string

// readHeader also returns what follows the header's last block.
func readHeader(data []byte) (Header, []byte, error) {
	header := Header{}
	for at := 0; at+cardSize <= len(data)/blockSize*blockSize; at += cardSize {
		if at >= maxHeader {
			return nil, nil, fmt.Errorf("the header has no END card in its first %d bytes", maxHeader)
		}
		card := data[at : at+cardSize]
		key := bytes.TrimRight(card[:8], " ")
		if string(key) == "END" {
			return header, data[(at/blockSize+1)*blockSize:], nil
		}
		if _, repeated := header[string(key)]; card[8] == '=' && !repeated {
			header[string(key)] = cardValue(card[9:])
		}
	}
	return nil, nil, errors.New("the file is cut off in its header")
}

// cardValue drops the quotes and the comment. No text that this package's callers read has a quote in it.
func cardValue(field []byte) string {
	field, quoted := bytes.CutPrefix(bytes.TrimSpace(field), []byte("'"))
	end := "/"
	if quoted {
		end = "'"
	}
	value, _, _ := bytes.Cut(field, []byte(end))
	return string(bytes.TrimSpace(value))
}

// Number returns a card's value, or NaN if the card is absent or holds no finite number.
func (h Header) Number(key string) float64 {
	value, err := strconv.ParseFloat(strings.Replace(h[key], "D", "E", 1), 64)
	if err != nil || math.IsInf(value, 0) {
		return math.NaN()
	}
	return value
}

// cards reads the values that lay out an image, and keeps the first fault.
type cards struct {
	Header
	err error
}

func (c *cards) failf(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

func (c *cards) has(key string) bool {
	_, found := c.Header[key]
	return found
}

// integer reads a card that must be present and within the bounds.
func (c *cards) integer(key string, least, most int) int {
	value, err := strconv.Atoi(c.Header[key])
	switch {
	case !c.has(key):
		c.failf("the header has no %s card", key)
	case err == nil && least <= value && value <= most:
		return value
	case least == most:
		c.failf("%s is %q, and only %d is supported", key, c.Header[key], least)
	default:
		c.failf("%s is %q, not a whole number from %d to %d", key, c.Header[key], least, most)
	}
	return least
}

func (c *cards) integerOr(absent int, key string, least, most int) int {
	if !c.has(key) {
		return absent
	}
	return c.integer(key, least, most)
}

func (c *cards) numberOr(absent float64, key string) float64 {
	if !c.has(key) {
		return absent
	}
	value := c.Number(key)
	if math.IsNaN(value) {
		c.failf("%s is %q, not a number", key, c.Header[key])
	}
	return value
}

package fits

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const fixtureWidth, fixtureHeight = 75, 6

// stored repeats the rule of testdata/make.py.
func stored(bits, x, y int) float64 {
	noise, half := x*x*x*2654435761%(1<<32), 1<<(bits-1)
	spike := x % 2
	if x == 40 {
		spike = 120
	}
	value := [...]int{7, x - 30, noise%61 - 30, noise>>(32-bits) - half, spike, half - 1 - x%2*(2*half-1)}[y]
	if bits == 8 {
		value += 128
	}
	return float64(value)
}

var fixtures = map[string]int{
	"plain8": 8, "plain16": 16, "plain32": 32, "float32": 16, "float64": 16,
	"fpack8": 8, "fpack16": 16, "fpack32": 32, "astropy8": 8, "astropy16": 16, "astropy32": 32,
}

func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name+".fits"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func readAll(data []byte) ([]float64, error) {
	image, err := Parse(data)
	if err != nil {
		return nil, err
	}
	var pixels []float64
	row := make([]float64, image.Width)
	for y := range image.Height {
		if err := image.ReadRow(y, row); err != nil {
			return nil, err
		}
		pixels = append(pixels, row...)
	}
	return pixels, nil
}

// withCards sets cards, each given as KEY=value, in the image's header. An empty value removes the card.
func withCards(data []byte, settings ...string) []byte {
	data = slices.Clone(data)
	header := data[max(0, bytes.Index(data, []byte("XTENSION="))):]
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		card := fmt.Sprintf("%-80s", fmt.Sprintf("%-8s= %s", key, value))
		if value == "" {
			card = strings.Repeat(" ", cardSize)
		}
		for at := 0; ; at += cardSize {
			found := strings.TrimSpace(string(header[at : at+8]))
			if found == "END" {
				card += "END"
			}
			if found == key || found == "END" {
				copy(header[at:], card)
				break
			}
		}
	}
	return data
}

func TestFixtures(t *testing.T) {
	for name, bits := range fixtures {
		pixels, err := readAll(fixture(t, name))
		if err != nil || len(pixels) != fixtureWidth*fixtureHeight {
			t.Fatalf("%s: %d pixels, %v", name, len(pixels), err)
		}
		for i, got := range pixels {
			if want := stored(bits, i%fixtureWidth, i/fixtureWidth); got != want {
				t.Fatalf("%s: pixel %d is %v, want %v", name, i, got, want)
			}
		}
	}
}

func TestScalingAndBlanks(t *testing.T) {
	for _, test := range [][2]string{{"plain32", "BLANK"}, {"fpack32", "BLANK"}, {"fpack32", "ZBLANK"}} {
		pixels, err := readAll(withCards(fixture(t, test[0]), "BSCALE=2.5D-1 / a comment", "BZERO=100", test[1]+"=-2147483648", "R_VALUE=nan"))
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range pixels {
			raw := stored(32, i%fixtureWidth, i/fixtureWidth)
			if blank := raw == math.MinInt32; blank != math.IsNaN(got) || !blank && got != 100+raw/4 {
				t.Fatalf("%s: pixel %d is %v, stored as %v", test, i, got, raw)
			}
		}
	}
}

func TestHeaderValues(t *testing.T) {
	image, err := Parse(withCards(fixture(t, "fpack16"), "R_VALUE=nan", "HUGE=inf", "CDELT1=0.03/degrees", "PATH='a/b  ' / text"))
	if err != nil {
		t.Fatal(err)
	}
	header := image.Header
	if header.Number("CDELT1") != 0.03 || header["PATH"] != "a/b" {
		t.Errorf("header is %q", header)
	}
	for _, key := range []string{"R_VALUE", "HUGE", "PATH", "ABSENT"} {
		if !math.IsNaN(header.Number(key)) {
			t.Errorf("%s is %v, want NaN", key, header.Number(key))
		}
	}
}

func TestRefusals(t *testing.T) {
	plain, packed := fixture(t, "plain16"), fixture(t, "fpack16")
	// overwrite changes the table, which starts the file's last block, and takes away the checksum that would notice.
	overwrite := func(at int, with ...byte) []byte {
		data := withCards(packed, "DATASUM=")
		copy(data[len(data)-blockSize+at:], with)
		return data
	}
	firstLength := packed[len(packed)-blockSize+3]
	for _, test := range []struct {
		want string
		data []byte
	}{
		{"not a FITS file", nil},
		{"not a FITS file", []byte("<html>Service unavailable</html>")},
		{"limit of 64 MiB", make([]byte, MaxFileSize+1)},
		{"no END card", append([]byte("SIMPLE  ="), make([]byte, maxHeader+blockSize)...)},
		{"cut off in its header", plain[:1000]},
		{"cut off before its image", packed[:blockSize]},
		{"cut off: it has 100 of 900", plain[:blockSize+100]},
		{"more than the limit", withCards(packed, "ZNAXIS1=16000", "ZNAXIS2=16000")},
		{"not a whole number from 1 to 16384", withCards(plain, "NAXIS1=99999999999999999999")},
		{"not a whole number from 1 to 16384", withCards(plain, "NAXIS2=-6")},
		{"no NAXIS1 card", withCards(plain, "NAXIS1=")},
		{"only 2 is supported", withCards(plain, "NAXIS=3")},
		{"BITPIX is 64", withCards(plain, "BITPIX=64")},
		{"BSCALE is \"nan\"", withCards(plain, "BSCALE=nan")},
		{"BSCALE is 0", withCards(plain, "BSCALE=0")},
		{"BLANK is \"T\"", withCards(plain, "BLANK=T")},
		{"neither a primary image", withCards(packed, "ZIMAGE=")},
		{"only RICE_1", withCards(packed, "ZCMPTYPE='GZIP_1'")},
		{"floating-point", withCards(packed, "ZBITPIX=-32")},
		{"one whole row", withCards(packed, "ZTILE2=2")},
		{"one column", withCards(packed, "TFORM1='1QB(80)'")},
		{"one column", withCards(packed, "ZSCALE=2")},
		{"only 6 is supported", withCards(packed, "NAXIS2=5")},
		{"BYTEPIX is 3", withCards(packed, "ZVAL2=3")},
		{"BYTEPIX is 1", withCards(packed, "ZVAL2=1")},
		{"row 1 is damaged: its compressed bytes lie outside", overwrite(4, 0xff)},
		{"row 1 is damaged: its compressed bytes end too soon", overwrite(3, firstLength-1)},
		{"row 1 is damaged: it has compressed bytes left over", overwrite(3, firstLength+1)},
	} {
		if _, err := readAll(test.data); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("error is %v, want one with %q", err, test.want)
		}
	}
}

// A file that is cut short, or has a checksum and a changed byte of data, is refused unless only padding was hit.
func TestDamageNeverChangesPixels(t *testing.T) {
	for _, name := range []string{"plain16", "fpack8", "fpack32"} {
		data := fixture(t, name)
		want, _ := readAll(data)
		for at := range data {
			if got, err := readAll(data[:at]); err == nil && !slices.Equal(got, want) {
				t.Fatalf("%s is misread when cut at %d", name, at)
			}
			if at >= len(data)-blockSize {
				data[at] ^= 0x10
				if got, err := readAll(data); err == nil && !slices.Equal(got, want) {
					t.Fatalf("%s is misread when changed at %d", name, at)
				}
				data[at] ^= 0x10
			}
		}
	}
}

func FuzzImage(f *testing.F) {
	for name := range fixtures {
		f.Add(withCards(fixture(f, name), "DATASUM="))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		pixels, _ := readAll(data)
		if len(pixels) > maxPixels || slices.ContainsFunc(pixels, func(value float64) bool { return math.IsInf(value, 0) }) {
			t.Errorf("%d pixels: too many, or one is infinite", len(pixels))
		}
	})
}

package magnetogram

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/source/fits"
	"github.com/flare-operator/flare-operator/internal/task/parallel"
)

const (
	// A pixel is in the mask if its azimuth is disambiguated with high confidence and it lies inside the patch.
	leastConfidence = 70
	leastBitmap     = 30

	// bandRows is fixed, so that sums are added in one order whatever the number of cores.
	bandRows = 16
	// leastSide is what a derivative at an edge needs.
	leastSide = 3
)

// field is a record's magnetic field in gauss, row after row. NaN is missing.
type field struct {
	width, height int
	bx, by, bz    []float64
	mask          []bool
	// blankMask is set if no pixel is known to be either in the mask or out of it.
	blankMask bool
}

type images map[Segment]*fits.Image

// parse opens the five files, and checks that they are of one record.
func parse(files map[Segment][]byte) (images, error) {
	parsed := images{}
	for _, segment := range Segments {
		if len(files[segment]) == 0 {
			return nil, &SegmentError{segment, errors.New("the file is missing or empty")}
		}
		image, err := fits.Parse(files[segment])
		if err == nil {
			parsed[segment] = image
			err = belongsWith(image, parsed[Br])
		}
		if err != nil {
			return nil, &SegmentError{segment, err}
		}
	}
	return parsed, nil
}

func belongsWith(image, br *fits.Image) error {
	if image.Width != br.Width || image.Height != br.Height {
		return fmt.Errorf("it has %d x %d pixels, but Br has %d x %d", image.Width, image.Height, br.Width, br.Height)
	}
	if min(image.Width, image.Height) < leastSide {
		return fmt.Errorf("it has %d x %d pixels, and derivatives need %d each way", image.Width, image.Height, leastSide)
	}
	for _, key := range []string{"HARPNUM", "T_REC"} {
		own, other := image.Header[key], br.Header[key]
		if own != "" && other != "" && withoutFraction(own) != withoutFraction(other) {
			return fmt.Errorf("its %s is %q, but that of Br is %q", key, own, other)
		}
	}
	return nil
}

// withoutFraction evens out the two ways in which exports have written T_REC.
func withoutFraction(value string) string { return strings.Replace(value, ".000_TAI", "_TAI", 1) }

func (m images) decode(ctx context.Context) (*field, error) {
	f := &field{width: m[Br].Width, height: m[Br].Height}
	pixels := f.width * f.height
	f.bx, f.by, f.bz, f.mask = make([]float64, pixels), make([]float64, pixels), make([]float64, pixels), make([]bool, pixels)
	known := make([]bool, f.bands())
	err := f.eachBand(ctx, func(band, top, bottom int) error {
		bitmap, confidence := make([]float64, f.width), make([]float64, f.width)
		for y := top; y < bottom; y++ {
			by, mask := rowOf(f, f.by, y), rowOf(f, f.mask, y)
			// The rows follow the order of Segments.
			for i, row := range [...][]float64{rowOf(f, f.bz, y), rowOf(f, f.bx, y), by, bitmap, confidence} {
				if err := m[Segments[i]].ReadRow(y, row); err != nil {
					return &SegmentError{Segments[i], err}
				}
			}
			for x := range by {
				by[x] = -by[x] // Bt points south
				mask[x] = bitmap[x] >= leastBitmap && confidence[x] >= leastConfidence
			}
			for x := 0; x < f.width && !known[band]; x++ {
				known[band] = !math.IsNaN(bitmap[x] + confidence[x])
			}
		}
		return nil
	})
	f.blankMask = !slices.Contains(known, true)
	return f, err
}

func rowOf[T any](f *field, pixels []T, y int) []T { return pixels[y*f.width : (y+1)*f.width] }

func (f *field) bands() int { return (f.height + bandRows - 1) / bandRows }

// eachBand shares out the rows, from top up to bottom.
func (f *field) eachBand(ctx context.Context, work func(band, top, bottom int) error) error {
	return parallel.For(ctx, f.bands(), func(band int) error {
		return work(band, band*bandRows, min(f.height, (band+1)*bandRows))
	})
}

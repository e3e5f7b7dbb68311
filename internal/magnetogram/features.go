package magnetogram

import (
	"context"
	"errors"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// Features computes a record's features from the FITS files of its Segments.
// A zero Geometry is read from the header of Br.
func Features(context.Context, map[Segment][]byte, Geometry) (map[solar.Feature]float64, error) {
	return nil, errors.ErrUnsupported
}

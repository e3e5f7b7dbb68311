// Package magnetogram computes a SHARP record's features from its maps of the vector magnetic field.
package magnetogram

import (
	"fmt"
	"math"

	"github.com/flare-operator/flare-operator/internal/source/fits"
)

const degreesPerRadian = 180 / math.Pi

// Segment is JSOC's name for one of a record's maps.
type Segment string

// The segments of hmi.sharp_cea_720s that the features need.
const (
	Br           Segment = "Br"
	Bp           Segment = "Bp"
	Bt           Segment = "Bt"
	Bitmap       Segment = "bitmap"
	ConfDisambig Segment = "conf_disambig"
)

// Segments lists the maps that Features needs.
var Segments = []Segment{Br, Bp, Bt, Bitmap, ConfDisambig}

// SegmentError is a fault in one segment's file. It is not marked invalid, since a new download may cure it.
type SegmentError struct {
	Segment Segment
	Err     error
}

func (e *SegmentError) Error() string { return fmt.Sprintf("segment %s: %v", e.Segment, e.Err) }

func (e *SegmentError) Unwrap() error { return e.Err }

// Geometry holds the keywords that give a pixel its size.
type Geometry struct {
	// CDELT1 is the width of a pixel in heliographic degrees.
	CDELT1 float64
	// RSunRef is RSUN_REF, the Sun's radius in metres.
	RSunRef float64
	// RSunObs is RSUN_OBS, the Sun's apparent radius in arcseconds.
	RSunObs float64
	// DSunObs is DSUN_OBS, the distance to the Sun in metres.
	DSunObs float64
}

// scale is the size of a pixel.
type scale struct{ arcsec, metres float64 }

func geometryOf(header fits.Header) Geometry {
	return Geometry{
		CDELT1: header.Number("CDELT1"), RSunRef: header.Number("RSUN_REF"),
		RSunObs: header.Number("RSUN_OBS"), DSunObs: header.Number("DSUN_OBS"),
	}
}

// scale refuses values in other units, which would put every feature out by a constant factor.
func (g Geometry) scale() (scale, error) {
	for _, keyword := range []struct {
		name, unit         string
		value, least, most float64
	}{
		{"CDELT1", "degrees", g.CDELT1, 0.001, 0.3},
		{"RSUN_REF", "metres", g.RSunRef, 6e8, 8e8},
		{"RSUN_OBS", "arcseconds", g.RSunObs, 900, 1100},
		{"DSUN_OBS", "metres", g.DSunObs, 1.4e11, 1.6e11},
	} {
		if math.IsNaN(keyword.value) {
			return scale{}, fmt.Errorf("the keyword %s is missing", keyword.name)
		}
		if keyword.value < keyword.least || keyword.value > keyword.most {
			return scale{}, fmt.Errorf("%s is %g, not from %g to %g %s", keyword.name, keyword.value, keyword.least, keyword.most, keyword.unit)
		}
	}
	arcsec := math.Atan(g.RSunRef*g.CDELT1/degreesPerRadian/g.DSunObs) * degreesPerRadian * 3600
	return scale{arcsec: arcsec, metres: arcsec * g.RSunRef / g.RSunObs}, nil
}

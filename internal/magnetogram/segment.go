// Package magnetogram computes a SHARP record's features from its maps of the vector magnetic field.
package magnetogram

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

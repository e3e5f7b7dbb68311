package segments

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/fits"
	"github.com/flare-operator/flare-operator/internal/source/fits/fitstest"
	"github.com/flare-operator/flare-operator/internal/source/magnetogram"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

const stem = "a/hmi.sharp_cea_720s.377.20110215_020000_TAI."

// observed is 02:00:00 TAI.
var observed = solar.InstantOf(time.Date(2011, 2, 15, 1, 59, 26, 0, time.UTC))

// image has 20 pixels of 100, which serves as any segment.
func image(cards ...string) []byte {
	return fitstest.Image(4, 5, func(_, _ float64) float64 { return 100 }, cards...)
}

func exported() []byte {
	return image("CDELT1  = 0.03", "RSUN_REF= 696000000", "RSUN_OBS= 971.67", "DSUN_OBS= 1.4774E11")
}

func wholeRecord(stem string) map[string][]byte {
	contents := map[string][]byte{}
	for _, segment := range magnetogram.Segments {
		contents[stem+string(segment)+".fits"] = exported()
	}
	return contents
}

func write(t *testing.T, root string, contents map[string][]byte) {
	for name, data := range contents {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func open(t *testing.T, root, pattern string) source.Maps {
	dir, err := datadir.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	return Files(dir, []string{pattern})
}

func TestFindsRecordsByName(t *testing.T) {
	for _, stem := range []string{stem, strings.Replace(stem, "720s", "720s_nrt", 1)} {
		root := t.TempDir()
		write(t, root, wholeRecord(stem))
		write(t, root, map[string][]byte{stem + "magnetogram.fits": nil, "a/notes.txt": nil})
		files := open(t, root, "*/*")
		if features, err := files.Features(t.Context(), 377, observed); err != nil || features["TOTBSQ"] != 20*3*100*100 {
			t.Errorf("%s: TOTBSQ is %v, %v", stem, features["TOTBSQ"], err)
		}
		for _, absent := range []record{{378, observed}, {377, observed.Add(solar.RecordCadence)}, {377, observed + 34}} {
			if _, err := files.Features(t.Context(), absent.harp, absent.observed); !errors.Is(err, source.ErrNoMaps) {
				t.Errorf("%v: error is %v", absent, err)
			}
		}
	}
}

func TestListsOnceButRetriesAFailure(t *testing.T) {
	root := t.TempDir()
	files := open(t, root, "*/*")
	if _, err := files.Features(t.Context(), 377, observed); err == nil || errors.Is(err, source.ErrNoMaps) {
		t.Errorf("with no files, the error is %v", err)
	}
	write(t, root, wholeRecord(stem))
	if _, err := files.Features(t.Context(), 377, observed); err != nil {
		t.Error(err)
	}
	write(t, root, wholeRecord(strings.Replace(stem, "377", "378", 1)))
	if _, err := files.Features(t.Context(), 378, observed); !errors.Is(err, source.ErrNoMaps) {
		t.Errorf("for files added after the listing, the error is %v", err)
	}
}

func TestBadFilesAreInvalidAndNamed(t *testing.T) {
	for _, test := range []struct {
		name string
		data []byte
		want string
	}{
		{stem + "Bt.fits", exported()[:2900], "cut off"},
		{stem + "Bp.fits", nil, "empty"},
		{stem + "Bp.fits", make([]byte, fits.MaxFileSize+1), "64 MiB"},
		{stem + "bitmap.fits", []byte("<html>"), "not a FITS file"},
		{stem + "Br.fits", image(), "CDELT1 is missing"},
		{"b" + stem[1:] + "Br.fits", exported(), "same segment"},
		{"a/hmi.sharp_cea_720s_nrt.5.20110215_020000_TAI.Br.fits", exported(), "mix the definitive"},
		{"a/hmi.sharp_cea_720s.5.20110230_020000_TAI.Br.fits", exported(), "impossible time"},
	} {
		root, contents := t.TempDir(), wholeRecord(stem)
		contents[test.name] = test.data
		write(t, root, contents)
		_, err := open(t, root, "*/*").Features(t.Context(), 377, observed)
		if !invalid.Is(err) || !strings.Contains(err.Error(), test.name) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: error is %v, want an invalid one with %q", test.name, err, test.want)
		}
	}
}

func TestPatternsThatMissAreInvalid(t *testing.T) {
	root, contents := t.TempDir(), wholeRecord(stem)
	contents["b/Br.fits"] = exported()
	write(t, root, contents)
	for pattern, want := range map[string]string{"a/*.B?.fits": "none for the segment bitmap", "b/*": exampleName} {
		if _, err := open(t, root, pattern).Features(t.Context(), 377, observed); !invalid.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error is %v, want an invalid one with %q", pattern, err, want)
		}
	}
}

func TestHARP377(t *testing.T) {
	features, err := open(t, realdata.Path(t, "data"), "sharp-fits/*").Features(t.Context(), 377, observed)
	if err != nil || !(math.Abs(features["TOTUSJH"]-3330.155) < 0.01) { // the header's value
		t.Errorf("TOTUSJH is %v, %v", features["TOTUSJH"], err)
	}
}

package files

import (
	"bytes"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/flare-operator/flare-operator/internal/source/tabular"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// FuzzReaders wants from every reader either a result of the right shape or a fault marked invalid.
func FuzzReaders(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.[cp][sa]*")
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(content)
	}
	f.Add([]byte("\ufeffTitle\r\n# T_REC;HARPNUM;USFLUX;label;peak;class;ar\r\n15.02.2011 02:00;1;6,3E+21;1;15-Feb-2011 2:00 AM;m1,0;\"1158\"\r\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		_, flaresErr := ParseFlares(t.Context(), "f", bytes.NewReader(content), FlareOptions{})
		for _, err := range []error{flaresErr, fuzzSharp(t, content), fuzzLabelled(t, content)} {
			if err != nil && !invalid.Is(err) {
				t.Errorf("not marked invalid: %v", err)
			}
		}
	})
}

func fuzzSharp(t *testing.T, content []byte) error {
	table, err := tabular.Open(t.Context(), "f", bytes.NewReader(content), tabular.Options{Required: sharpRequired})
	if err != nil {
		return err
	}
	part, err := readSharp("f", table, thinning{})
	if err != nil {
		return err
	}
	archive, err := joinSharp([]*sharpPart{part})
	if err != nil {
		return err
	}
	for _, track := range archive.Tracks {
		if len(track.Times) == 0 || len(track.Values) != len(track.Times)*len(archive.Features) {
			t.Errorf("a ragged track: %+v", track)
		}
	}
	return nil
}

func fuzzLabelled(t *testing.T, content []byte) error {
	table, err := tabular.Open(t.Context(), "f", bytes.NewReader(content), tabular.Options{Required: [][]string{{"label"}}})
	if err != nil {
		return err
	}
	part, err := readLabelled("f", table, "label", new(atomic.Int64))
	if err != nil {
		return err
	}
	joined, err := joinLabelled([]*labelledPart{part})
	if err == nil && len(joined.Values) != len(joined.Labels)*len(joined.Features) {
		t.Errorf("a ragged table: %+v", joined)
	}
	return err
}

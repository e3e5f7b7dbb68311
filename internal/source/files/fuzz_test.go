package files

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/flare-operator/flare-operator/internal/solar"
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
	f.Add([]byte(`[{"date":"2/13/11","peak":"0310","class":"M","intensity":66,"region":1158,"area":30,"location":"S20W04 ( 1158 )"}]`))
	f.Add([]byte(":Product: 20110213events.txt\n1000 + 1729 1738 1749 G15 5 XRA 1-8A M6.6 4.0E-02 1158\n"))
	f.Add([]byte("time USFLUX\nUT Mx\n0 110213 1\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, kind := range Kinds {
			got, err := Inspect(t.Context(), "7.csv", bytes.NewReader(content), kind, tabular.Layout{}, TableOptions{LabelColumn: "label", Class: solar.ClassM})
			switch {
			case err != nil && !invalid.Is(err):
				t.Errorf("not marked invalid: %v", err)
			case err == nil:
				checkShape(t, got)
			}
		}
	})
}

func checkShape(t *testing.T, got *Inspection) {
	if table := got.Table; table != nil && len(table.Values) != len(table.Labels)*len(table.Features) {
		t.Errorf("a ragged table: %+v", table)
	}
	if got.Archive == nil {
		return
	}
	for _, track := range got.Archive.Tracks {
		if len(track.Times) == 0 || len(track.Values) != len(track.Times)*len(got.Archive.Features) {
			t.Errorf("a ragged track: %+v", track)
		}
	}
}

//go:build pandas

package export_test

import (
	"bytes"
	"os/exec"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/forecast/export"
)

// This runs only with -tags pandas, and then fails unless the python on the PATH has pandas and pyarrow.
func TestPandasReadsParquet(t *testing.T) {
	const script = `
import io, sys, pandas
t = pandas.read_parquet(io.BytesIO(sys.stdin.buffer.read()))
print(len(t), "rows")
for r in t.itertuples():
    cells = [r.issuedAt, r.observedAt, r.simulated, r.modelDigest, r.scope, r.harp, r.probability, r.outcome, r.flared]
    print(*["-" if pandas.isna(c) else c for c in cells], *[c.tolist() for c in (r.noaa, r.features, r.inputs, r.estimated)])
`
	const at = "2015-03-11 00:00:00+00:00 "
	for want, book := range map[string]export.Book{"0 rows\n": {}, "6 rows\n" +
		at + "- False sha256:cd WholeDisk - - - - [] [] [] []\n" +
		at + at + "False sha256:cd Region 5298.0 - - - [] ['USFLUX'] [7.0] []\n" +
		at + at + "True sha256:ab WholeDisk - 0.8123456789012345 Flared True [] [] [1.0, 2.0] []\n" +
		at + at + "True sha256:ab Region 5298.0 0.75 Flared True [12297, 12298] ['USFLUX', 'R_VALUE'] [3e+22, 5.0] ['R_VALUE']\n" +
		at + at + "True sha256:ab Region 5300.0 0.0 Quiet False [12299] ['USFLUX', 'R_VALUE'] [1.0, 0.0] []\n" +
		at + at + "True sha256:ab Unscored - - - - [12301] [] [] []\n": sample(t),
	} {
		python := exec.Command("python", "-c", script)
		python.Stdin = bytes.NewReader(written(t, book, export.Parquet))
		got, err := python.CombinedOutput()
		if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

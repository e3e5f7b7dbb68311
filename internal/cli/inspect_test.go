package cli

import (
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

func TestInspectKeepsPresumedDaysApartFromReports(t *testing.T) {
	file := strings.NewReader("date,region,location,area\n2019-02-01,12801,N10W85,10\n")
	found, err := files.Inspect(t.Context(), "a.csv", file, "", tabular.Layout{}, files.TableOptions{})
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(describeInspection(found)), " ")
	for _, want := range []string{"Reports: 1,", "2019-02-01 to 2019-02-01", "54 more days have no rows"} {
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %q in it", got, want)
		}
	}
}

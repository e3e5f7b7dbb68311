package files_test

import (
	"testing"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/files"
)

func TestTablesWithColumnsInAnotherOrder(t *testing.T) {
	// The second file is the larger, and so is read first.
	got, err := readTable(t, readerOf(t,
		"zeta,USFLUX,label,alpha,HARPNUM\n1,2,1,3,377\n",
		"HARPNUM,Alpha,remark,usflux,Zeta,LABEL\n12,6,quiet,5,4,false\n12,0,unsure,0,0,\n12,9,quiet,8,7,no\n"))
	check(t, err)
	wantEqual(t, got, &files.Labelled{
		Features: []solar.Feature{"USFLUX", "ALPHA", "ZETA"},
		Values:   []float64{2, 3, 1, 5, 6, 4, 8, 9, 7},
		Labels:   []bool{true, false, false},
		Dropped:  solar.Tally{files.NoLabel: 1},
		Ignored:  []string{"HARPNUM"},
	})
}

func TestTablesWithOtherColumns(t *testing.T) {
	_, err := readTable(t, readerOf(t, "a,b,label\n1,2,1\n", "a,c,label\n1,2,0\n"))
	wantRefusal(t, err, "only one of a.csv and b.csv has B, C")
}

func TestTableKeepsTheOrderOfItsRows(t *testing.T) {
	got, err := readTable(t, readerOf(t, "id,x,label\n#2,5,0\n#1,3,1\nid,x,label\n#2,5,0\n"))
	check(t, err)
	wantEqual(t, got.Values, []float64{5, 3, 5})
	wantEqual(t, got.Labels, []bool{false, true, false})
}

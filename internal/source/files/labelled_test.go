package files_test

import (
	"fmt"
	"slices"
	"strings"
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

func labelled(title, labels string) string {
	values := strings.Split(labels, "|")
	return rowsOf("USFLUX,"+title, len(values), func(i int) string { return fmt.Sprint(i, ",", values[i]) })
}

func TestKindsOfLabel(t *testing.T) {
	for _, labels := range []string{
		"1|0|0|1", "1.0|-1|-1.0|+1", "2|0|0|11", "Positive|Negative|negative|P", "flare|no flare|non-flaring|Flaring", "Y|N|n|yes",
		"M|N|C|X", "M1.0|C9.9|FQ|x2", "M2|0|B|X",
	} {
		got, err := readTable(t, readerOf(t, labelled("label", labels)))
		if err != nil || !slices.Equal(got.Labels, []bool{true, false, false, true}) {
			t.Errorf("%s: got %+v, %v", labels, got, err)
		}
	}
}

func TestLabelsThatAreAskedAbout(t *testing.T) {
	for _, c := range []struct{ title, target, labels, want string }{
		{"y", "M1", "1|0|-1", "may mean no flare or not known"},
		{"y", "M1", "M|C|None", "may mean no flare or not known"},
		{"y", "M1", "1|C|0", "is a class, while"},
		{"y", "M1", "1|0.4", "is not a label"},
		{"y", "M1", "F|N", "is not a label"},
		{"y", "M5", "X|C|M", `"M" has no magnitude`},
		{"y", "X2", "M|X", `"X" has no magnitude`},
		{"y", "M1", "1|2|2|1", "since no label is 0"},
		{"all_clear", "M1", "1|0", "by the column's title"},
		{"flare_class", "M1", "0|1|2|3", "may count flares or stand for a class"},
	} {
		_, err := readerOf(t, labelled(c.title, c.labels)).Table(t.Context(), everyFile, files.TableOptions{LabelColumn: c.title, Class: class(c.target)})
		wantRefusal(t, err, c.want)
		wantRefusal(t, err, "`labels: {positive:")
	}
	_, err := readTable(t, readerOf(t, "name,USFLUX,label\na,1,1\nb,2,1\nc,1,0\nTotal,4,2\n"))
	wantRefusal(t, err, "row of totals")
	_, err = readTable(t, readerOf(t, labelled("label", "1|0"), labelled("label", "1|-1")))
	wantRefusal(t, err, `b.csv: line 3, column "label": "-1"`)
}

func TestDeclaredLabels(t *testing.T) {
	got, err := readerOf(t, labelled("y", "3.0|f|-1||0")).Table(t.Context(), everyFile,
		files.TableOptions{LabelColumn: "y", Positive: []string{"3", "F"}, Negative: []string{"0", ""}})
	check(t, err)
	wantEqual(t, got.Labels, []bool{true, true, false, false})
	wantEqual(t, got.Dropped, solar.Tally{files.NoLabel: 1})
}

func TestIdentifiersAndOtherLabelsAreNoFeatures(t *testing.T) {
	for _, c := range []struct {
		label, others string
		wanted, want  []solar.Feature
	}{
		{"label", "region_no,AR No.,harp_nr,Reg#,event_no,area,M,label_48h", nil, []solar.Feature{"AREA", "M"}},
		{"M+", "C,M,X,C+,X+,Mdec", nil, []solar.Feature{"MDEC"}},
		{"MFLARE", "XFLARE,CFLARE,Mhis", nil, []solar.Feature{"MHIS"}},
		{"flare_M_24h", "flare_X_24h,flare_M_past", nil, []solar.Feature{"FLARE_M_PAST"}},
		{"flare_24h", "flare_48h,strong_flare_next_24h,flare_prev_24h", nil, []solar.Feature{"FLARE_PREV_24H"}},
		{"flare_in_24h", "M_flare_in_24h,X_flare_in_48h,flare_intensity_in_12h,flares_in_past_24h", nil, []solar.Feature{"FLARES_IN_PAST_24H"}},
		{"M_flare_in_24h", "flare_in_24h,flare intensity within 2 days,spin_24h", nil, []solar.Feature{"SPIN_24H"}},
		{"column1", "column2", nil, []solar.Feature{"COLUMN2"}},
		{"h24_mx", "h48_mx,h24_flare_level,flare_index", nil, []solar.Feature{"FLARE_INDEX"}},
		{"moderate flares", "common flares,severe flares,activity", nil, []solar.Feature{"ACTIVITY"}},
		{"y", "arpnum,ar_noaa,t_start,yyyymmdd,is_flare,goes_class,peak_flux,sharp_score", nil, []solar.Feature{"SHARP_SCORE"}},
		{"y", "My score,Start", []solar.Feature{"MY_SCORE"}, []solar.Feature{"MY_SCORE"}},
		{"M+", "C,rise_time,year", []solar.Feature{"C", "RISE_TIME"}, []solar.Feature{"C", "RISE_TIME"}},
	} {
		text := c.label + "," + c.others + "\n1" + strings.Repeat(",7", strings.Count(c.others, ",")+1) + "\n"
		got, err := readerOf(t, text).Table(t.Context(), everyFile, files.TableOptions{LabelColumn: c.label, Features: c.wanted})
		check(t, err)
		wantEqual(t, got.Features, c.want)
	}
	_, err := readerOf(t, "USFLUX,M\n1,1\n").Table(t.Context(), everyFile, files.TableOptions{LabelColumn: "M+"})
	wantRefusal(t, err, "`labelColumn: TITLE`")
}

// Each file holds one label, so only both together show what a column gives away.
func TestColumnsThatGiveTheLabelAway(t *testing.T) {
	const header = "label,own,longer,larger,size,constant,USFLUX"
	reader := readerOf(t,
		rowsOf(header, 12, func(i int) string { return fmt.Sprintf("0,%d,%d,0,%d,1,1", 2*i, i%2, i%3) }),
		rowsOf(header, 12, func(i int) string { return fmt.Sprintf("1,%d,1,%d,%d,1,2", 3*i, i%2, 10+i%3) }))
	got, err := readTable(t, reader)
	check(t, err)
	wantEqual(t, got.Features, []solar.Feature{"USFLUX", "CONSTANT", "OWN", "SIZE"})
	wantEqual(t, got.Values[:4], []float64{1, 1, 0, 0})
	wantEqual(t, got.Ignored, []string{"LONGER", "LARGER"})
	if len(got.Notes) != 1 || !strings.HasPrefix(got.Notes[0], "SIZE alone tells every label") {
		t.Errorf("got the notes %q", got.Notes)
	}

	got, err = reader.Table(t.Context(), everyFile, files.TableOptions{LabelColumn: "label", Features: []solar.Feature{"LONGER"}})
	check(t, err)
	wantEqual(t, slices.Contains(got.Features, "LONGER"), true)
}

package files_test

import (
	"fmt"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/solar"
)

func limitMemory(t *testing.T, mebibytes int64) {
	old := debug.SetMemoryLimit(mebibytes << 20)
	t.Cleanup(func() { debug.SetMemoryLimit(old) })
}

func rowsOf(header string, rows int, row func(i int) string) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	for i := range rows {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}

func wideTable(rows int) string {
	header := "label"
	for i := range 100 {
		header += fmt.Sprint(",x", i)
	}
	return rowsOf(header, rows, func(int) string { return strings.Repeat("1,", 100) + "1" })
}

func TestWhatCannotFitInMemoryIsRefused(t *testing.T) {
	manyRows, largePage := newForgery(3), newForgery(2)
	manyRows.claimRows(5_000_000)
	largePage.setPage(make([]byte, 20<<20))
	keywords := "HARPNUM,T_REC"
	for _, keyword := range solar.Keywords {
		keywords += "," + string(keyword)
	}
	for name, c := range map[string]struct {
		kind    string
		content func() string
	}{
		"table": {"table", func() string { return wideTable(50_000) }},
		"records": {"sharp", func() string {
			return rowsOf(keywords, 250_000, func(i int) string { return fmt.Sprint("1,", solar.TAI(1.3e9+i), strings.Repeat(",1", 18)) })
		}},
		"patches": {"sharp", func() string {
			return rowsOf("HARPNUM,T_REC", 100_000, func(i int) string { return fmt.Sprint(i, ",", solar.TAI(1.3e9)) })
		}},
		"flares": {"flares", func() string {
			return rowsOf("peak,class,ar", 200_000, func(int) string { return "2011-02-15T01:56:00Z,C1,0" })
		}},
		"rows of Parquet": {"table", func() string { return manyRows.content(t) }},
		"page of Parquet": {"table", func() string { return largePage.content(t) }},
	} {
		t.Run(name, func(t *testing.T) {
			reader := readerOf(t, c.content())
			limitMemory(t, 96)
			_, err := kinds[c.kind](t, reader)
			wantRefusal(t, err, "64 MiB of memory that one object may use; use fewer rows or columns, or raise the memory limit")
		})
	}
}

func TestTableThatFitsInMemoryIsRead(t *testing.T) {
	reader := readerOf(t, wideTable(35_000))
	limitMemory(t, 96)
	table, err := readTable(t, reader)
	check(t, err)
	wantEqual(t, len(table.Values), 3_500_000)
}

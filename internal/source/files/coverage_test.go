package files_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestWhatAListCannotVouchForIsNotCovered(t *testing.T) {
	start := time.Date(2015, 1, 1, 0, 0, 0, 0, time.UTC)
	day := func(n int) solar.Period {
		return solar.Period{Start: start.AddDate(0, 0, n), End: start.AddDate(0, 0, n+1)}
	}
	var text strings.Builder
	text.WriteString("peak,class,noaa_ar\n")
	for hour := 0; hour < 100*24; hour += 2 {
		class := "C1.0"
		switch n := hour / 24; {
		case n >= 10 && n < 16, n >= 40 && n < 70: // a quiet week, and a lost month
			continue
		case hour == 80*24+12:
			class = ""
		case hour == 90*24+12:
			class = "A0.0"
		}
		fmt.Fprintf(&text, "%s,%s,12297\n", start.Add(time.Duration(hour)*time.Hour).Format(time.RFC3339), class)
	}
	list, err := parse(t, text.String())
	check(t, err)
	for n, want := range map[int]bool{5: true, 12: true, 40: false, 55: false, 75: true, 80: false, 81: true, 90: true} {
		if got := list.Coverage.Covers(day(n)); got != want {
			t.Errorf("day %d is covered: %v, want %v", n, got, want)
		}
	}
}

func TestNegativeValueOfAnUnsignedKeywordIsMissing(t *testing.T) {
	archive, err := readSharp(t, readerOf(t, "HARPNUM,T_REC,NOAA_ARS,TOTUSJH,MEANJZH\n377,2011.02.15_00:00:00_TAI,11158,-9999,-0.01\n"))
	check(t, err)
	wantEqual(t, fmt.Sprint(archive.Tracks[0].Values), "[NaN -0.01]")
}

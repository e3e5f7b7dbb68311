package files_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

func brief(flares solar.Flares) string {
	var lines []string
	for _, flare := range flares {
		lines = append(lines, fmt.Sprint(flare.Peak.Format("2006-01-02 15:04"), " ", flare.Class, " ", flare.Region))
	}
	return strings.Join(lines, "; ")
}

func yearlyLine(date, times, class, region string) string {
	return fmt.Sprintf("%-59s%-21s%s\n", "31777"+date+"  "+times, class, region)
}

// Every layout holds the same two flares, of which the second starts before midnight.
func TestLayoutsOfFlareLists(t *testing.T) {
	const want = "2011-02-12 03:10 M6.6 11158; 2011-02-14 00:05 X2.2 11160"
	for name, text := range map[string]string{
		"date and HHMM":      "date,start_time,max_time,end_time,goes_class,noaa_ar\n20110212,0301,0310,0321,M6.6,11158\n20110213,2355,0005,0020,X2.2,11160\n",
		"zeros lost":         "Date,Begin,Max,End,Class,Reg#\n2011-02-12,301,310.0,321,M6.6,1158\n2011-02-13,B2355,5,////,X2.2,1160\n",
		"three date columns": "year,month,day,start,peak,class,ar\n2011,2,12,03:01,03:10,M6.6,11158\n2011,Feb,13,23:55,00:05,X2.2,11160\n",
		"a date for each":    "start_date,start_time,peak_date,peak_time,class,ar\n2011-02-12,03:01,2011-02-12,03:10,M6.6,11158\n2011-02-13,23:55,2011-02-14,00:05,X2.2,11160\n",
		"only the peak's":    "start,peak,class,ar\n03:01,2011-02-12 03:10,M6.6,11158\n23:55,2011-02-14 00:05,X2.2,11160\n",
		"latest events": "Start,Stop,Peak,GOES Class,Derived Position (EIT),Derived Position\n2011/02/12 03:01:00,03:21:00,03:10:00,M6.6,S20E05 ( 1158 ),\n" +
			"2011/02/13 23:55:00,00:20:00,00:05:00,X2.2,N10W10 ( ),N10W10( 1160 )\n",
		"SolarSoft":          "GSTART,GPEAK,CLASS,LOC,NOAA_AR\n,\" 12-Feb-2011 03:10:00\",M6.6,,11158\n,14-Feb-11 00:05,X2.2,,11160\n",
		"month first":        "peak,class,ar\n2/12/11 3:10,M6.6,11158\n2/14/11 0:05,X2.2,11160\n",
		"day first":          "peak,class,ar\n12/02/2011 03:10,M6.6,11158\n14/02/2011 00:05,X2.2,11160\n",
		"unknown peak":       "start,peak,class,ar\n2011/02/12 03:10,2011/02/12 //://,M6.6,11158\n2011/02/14 00:05,////,X2.2,11160\n",
		"no peak":            "Flares,Start Time,End Time,NOAA\nM6.6,2011-02-12 03:10:00,,11158\nX2.2,2011-02-14 00:05:00,,11160\n",
		"tenths":             "peak,class,intensity,ar\n2011-02-12 03:10,M,66,11158\n2011-02-14 00:05,X,22,11160\n",
		"letter and number":  "peak,class,magnitude,ar\n2011-02-12 03:10,M,6.6,11158\n2011-02-14 00:05,X,2.2,11160\n",
		"letter and class":   "peak,class,goes_class,ar\n2011-02-12 03:10,M,M6.6,11158\n2011-02-14 00:05,X,X2.2,11160\n",
		"tenths, joined":     "peak,class,ar\n2011-02-12 03:10,M66,11158\n2011-02-14 00:05,X 22,11160\n",
		"tenths, and a flux": "peak,class,peak_flux,ar\n2011-02-12 03:10,M66,,11158\n2011-02-14 00:05,,2.2e-4,11160\n",
		"remarks on classes": "peak,class,ar\n2011-02-12 03:10,M6.6/2B,11158\n2011-02-14 00:05,X2.2+,11160\n",
		"hour and minute":    "Year,Month,Day,Hour,Minute,Class,NOAA\n2011,2,12,3,10,M6.6,11158\n2011,2,14,0,5,X2.2,11160\n",
		"in words":           "time,class,ar,location\n12 February 2011 at 03:10,M6.6,1.158E+03,S20°E05°\n14 February 2011 at 00:05,X2.2,11160,POINT(10 10)\n",
		"milliseconds":       `[{"peak":1297480200000,"class":"M6.6","ar":11158},{"peak":1297641900000,"class":"X2.2","ar":11160}]`,
		"fill values":        "peak,class,ar,hgs_x,hgs_y\n2011-02-12 03:10,M6.6,11158,-9999,-9999\n2011-02-14 00:05,X2.2,11160,999,99\n",
		"flux":               "tpeak,peak_flux,ar\n2011-02-12 03:10,6.6e-5,11158\n2011-02-14 00:05,2.2e-4,11160\n",
		"R's index":          "peak,class,ar,position\n\"1\",2011-02-12 03:10,M6.6,11158,\n\"2\",2011-02-14 00:05,X2.2,11160,N10W10\n",
		"a late index": "type,peak,class,ar,note\n0,XRA,2011-02-12 03:10,M6.6,11158,\n" + strings.Repeat("1,RSP,,,,\n", 1500) +
			"2,XRA,2011-02-14 00:05,X2.2,11160,late\n",
		"a last delimiter":    "ar,peak,class\n11158,2011-02-12 03:10,M6.6,\n11160,2011-02-14 00:05,X2.2,\n",
		"units":               "peak_time_utc;class;ar;hgs_x;hgs_y\nUT;;;deg;deg\n---;---;---;---;---\n2011-02-12 03:10;M6.6;11158;;\n2011-02-14 00:05;X2.2;11160;;\n",
		"no units":            "peak,class,ar\n,,-\n2011-02-12 03:10,M6.6,11158\n2011-02-14 00:05,X2.2,11160\n",
		"other events":        "peak,type,particulars,ar\n2011-02-12 03:10,XRA,M6.6,11158\n,RSP,,\n2011-02-13 01:00,FLA,1B,11158\n2011-02-14 00:05,XRA,X2.2,11160\n",
		"ECSV":                "# %ECSV 1.0\n# ---\n# datatype:\n# - {name: peak, description: class and ar}\npeak class ar\n\"2011-02-12 03:10\" M6.6 11158\n\"2011-02-14 00:05\" X2.2 11160\n",
		"aligned with spaces": "date        peak   class  ar\n2011-02-12  03:10  M6.6   11158  \n2011-02-14  00:05  X2.2   11160\n",
		"DONKI's JSON": `[{"peakTime":"2011-02-12T03:10Z","classType":"M6.6","activeRegionNum":11158,"linkedEvents":[{"id":1}]},
			{"peakTime":"2011-02-14T00:05Z","classType":"X2.2","activeRegionNum":11160,"sourceLocation":null}]`,
		"the HEK's JSON": `{"result":[{"event_peaktime":"2011-02-13T00:00:00","fl_goescls":""},{"event_peaktime":"2011-02-12T03:10:00","fl_goescls":"M6.6","ar_noaanum":11158},
			{"event_peaktime":"2011-02-14T00:05:00","fl_goescls":"X2.2","ar_noaanum":11160}],"overmax":false}`,
		"JSON lines": `{"peak":"2011-02-12T03:10Z","class":"M6.6","ar":11158}` + "\n" + `{"peak":"2011-02-14T00:05Z","class":"X2.2","ar":"11160"}` + "\n",
		"SWPC's JSON": `[{"max_datetime":"2011-02-12T03:10:00","type":"XRA","particulars1":"M6.7","region":1158,"status_code":2},
			{"max_datetime":"2011-02-12T03:10:00","type":"XRA","particulars1":"M6.6","region":1158,"status_code":5},
			{"max_datetime":"2011-02-13T00:00:00","type":"RSP","particulars1":"III/1"},
			{"max_datetime":"2011-02-14T00:05:00","type":"XRA","particulars1":"X2.2","region":1160,"status_code":5}]`,
		"SWPC's JSON, saved again": `[{"max_datetime":"2011-02-12T03:10:00","type":"xra","particulars1":"M6.6","region":1158.0},
			{"max_datetime":"2011-02-14 00:05:00","type":"XRA ","particulars1":"X2.2","region":"1160"}]`,
		"yearly report": yearlyLine("110212", "0301 0321 0310", "M 66", "11158") + yearlyLine("110213", "2355 0020 0005", "X 22", "11160"),
		"event reports": eventsOf12th + ":Product: 20110213events.txt\n4200 + 2355 0005 A0020 G15 5 XRA 1-8A X2.2 1.6E-01 1160\n:Date: 2011 02 14\nNO EVENT REPORTS.\n",
	} {
		t.Run(name, func(t *testing.T) {
			for _, content := range []string{text, zipped(utf16(crlf(text))), strings.ReplaceAll(text, "\n", "\r")} {
				got, err := readFlares(t, readerOf(t, content))
				check(t, err)
				wantEqual(t, brief(got.Flares), want)
				wantEqual(t, got.Coverage.Covers(solar.Period{Start: utc(12, 3, 10, 0), End: utc(14, 0, 5, 0)}), true)
			}
		})
	}
}

const eventsOf12th = `:Product: 20110212events.txt
:Created: 2011 Feb 15 0357 UT
:Date: 2011 02 12
#Event    Begin    Max       End  Obs  Q  Type  Loc/Frq   Particulars       Reg#

4110       0301   0310      0321  G15  5   XRA  1-8A      M6.6    4.0E-02
4110       0302   0309      0326  LEA  3   FLA  S20E05    1N      ERU       1158
4120      B0605   ////     B0655  LEA  C   RBR  2695      1200
`

func TestEventReportsCoverTheirDaysUntilTheyWereWritten(t *testing.T) {
	got, err := readFlares(t, readerOf(t, eventsOf12th, ":Created: 2011 Feb 14 0930 UT\n:Date: 2011 02 14\n#Event Begin Max End\nNO EVENT REPORTS.\n"))
	check(t, err)
	wantEqual(t, got.Coverage, solar.Coverage{{Start: utc(12, 0, 0, 0), End: utc(13, 0, 0, 0)}, {Start: utc(14, 0, 0, 0), End: utc(14, 9, 30, 0)}})
	wantEqual(t, got.Flares[0].Position, solar.At(-20, -5))
}

func TestReportedFlareOfUnknownClassLeavesAHole(t *testing.T) {
	for _, text := range []string{
		eventsOf12th + "4130 1150 1200 1210 G15 5 XRA 1-8A ////\n",
		yearlyLine("110212", "0301 0321 0310", "M 66", "") + yearlyLine("110212", "1150 1210 1200", "", "") + yearlyLine("110213", "0301 0321 0310", "C 10", ""),
	} {
		got, err := readFlares(t, readerOf(t, text))
		check(t, err)
		wantEqual(t, got.Coverage.Covers(solar.Period{Start: utc(12, 4, 0, 0), End: utc(12, 11, 0, 0)}), true)
		wantEqual(t, got.Coverage.Covers(solar.Period{Start: utc(12, 11, 0, 0), End: utc(12, 13, 0, 0)}), false)
	}
}

func TestTwoDigitYears(t *testing.T) {
	for _, layout := range []string{"02/01/06", "06/01/02", "01/02/06", "060102", "02.01.06"} {
		text := rowsOf("date,peak,class,ar", 4, func(i int) string { return utc(10+i, 0, 0, 0).Format(layout) + ",0310,C1.0,0" })
		got, err := parse(t, text)
		if err != nil || !got.Flares[0].Peak.Equal(utc(10, 3, 10, 0)) {
			t.Errorf("%s: got %v, %v", layout, brief(got.Flares), err)
		}
	}
}

func TestFlareListsThatAreAskedAbout(t *testing.T) {
	for text, want := range map[string]string{
		"peak,class,ar\n2011-02-12 03:10,M,11158\n":                                                         "letters with no magnitude, so an M6.6 would count as M1.0; the header has \"peak\", \"class\", \"ar\"",
		"peak,class,level,ar\n2011-02-12 03:10,X,22,11158\n":                                                "whether 22 means 2.2 or 22",
		"peak,class,level,ar\n2011-02-12 03:10,M,22,11158\n2011-02-13 03:10,M,2.2,11158\n":                  "whether 22 means 2.2 or 22",
		"peak,class,intensity,ar\n2011-02-12 03:10,M,6.6e-5,11158\n":                                        "`columns: {flux: TITLE}`",
		"peak,class,ar\n13/02/11 03:10,M1.0,11158\n":                                                        "`dateOrder: DayFirst`",
		"peak,class,ar\n13/02/2011 03:10,M1.0,11158\n02/13/2011 03:10,M1.0,11158\n":                         "`dateOrder: DayFirst`",
		"date,peak,class,ar\n2011-02-12,3,M1.0,11158\n2011-02-13,17,M1.0,11158\n":                           "`columns: {hour: TITLE}`",
		"date,hour,class,ar\n2011-02-12,,M1.0,11158\n":                                                      "makes no time of day",
		"peak,class,location\n2011-02-12 03:10,M1.0,\"(-40, 25)\"\n2011-02-13 03:10,M1.0,\"(-640, 398)\"\n": "`columns: {position: \"\"}`",
		"peak,class,hgs_lat,hgs_lon\n2011-02-12 03:10,M1.0,-20,34\n2011-02-13 03:10,M1.0,18,329\n":          "Carrington longitude",
		"peak,class,hgs_lat,hgs_lon\n2011-02-12 03:10,M1.0,173,23\n":                                        `"hgs_lat": "173" is in arcseconds`,
		"peak,class,lat,lon\n2011-02-12 03:10,M1.0,-20,34\n":                                                "or latitude and longitude",
		"peak,peak_flux,ar\n2011-02-12 03:10,1e-6,11158\n2011-02-13 03:10,-4.2,11158\n":                     "is not a flux",
		"peak,peak_flux,ar\n2011-02-12 03:10,1e-6,11158\n2011-02-13 03:10,>1e-3,11158\n":                    "is not a flux",
		"2011-02-12 03:10,M1.0,11158\n":                                                                     `no header, so the titles are column1, column2 and so on; a row has column1 "2011-02-12 03:10", column2 "M1.0"`,
		",class,ar\n2011-02-12 03:10,M1.0,11158\n":                                                          `has column1 (untitled), "class"`,
		`{"peak":{"0":"2011-02-12T03:10Z"},"class":{"0":"M6.6"},"ar":{"0":11158}}`:                          "one object around the table",
		`{"count":1,"flares":[{"peak":"2011-02-12T03:10Z","class":"M6.6","ar":11158}]}`:                     "one object around the table",
		"peak,class,ar\n0310,M1.0,11158\n":                                                                  "`columns: {date: TITLE}`",
		"start,t_at_max,class,ar\n2011-02-12 03:01,2011-02-12 03:10,M1.0,11158\n":                           "`columns: {peak: TITLE}`",
		"peak,class,where\n2011-02-12 03:10,M1.0,11158\n":                                                   "\"where\". To say which column is meant, add beside files: `columns: {region: TITLE}`",
		"peak,class,ar\n2011-02-12 03:10,1B,11158\n":                                                        "If this is the wrong column",
		"peak,class,ar,hgs_x\nJST,,,deg\n2011-02-12 03:10,M1.0,11158,\n":                                    "\"JST\" is not a date",
		"peak,class,ar\n0,2011-02-12 03:10,M1.0,11158\n2011-02-13 03:10,M1.0,11158\n":                       "line 3 lacks the index",
		`[{"peak":"2011-02-12T03:10Z","class":"M6.6","ar":11158}`:                                           "JSON is cut off",
		`[{"peak":"2011-02-12T03:10Z","class":"M6.6","ar":11158}][{"peak":"2011"}]`:                         "more follows",
		`[{"peak":"` + strings.Repeat("1", 3<<20) + `"}]`:                                                   "longer than 1 MiB",
		eventsOf12th + "4130 1150 12":                                                                       "is SWPC's daily event report, but line 9 is not a whole event",
		eventsOf12th[:strings.Index(eventsOf12th, "4110")]:                                                  "neither events nor",
		yearlyLine("110212", "0301 0321 0310", "M 66", "") + "3177711":                                      "is NCEI's yearly report, but line 2",
	} {
		_, err := parse(t, text)
		wantRefusal(t, err, want)
	}
}

func TestDeclaredLayout(t *testing.T) {
	reader := readerOf(t, "peak,when,class,size,ar,lat,long\n5.1,11/02/12 03:10,2B,M6.6,377,-20,5\n")
	layout := tabular.Layout{DateOrder: tabular.YearFirst, Columns: map[string]string{"peak": "When", "class": "size", "region": "", "Latitude": "lat", "longitude": "long"}}
	got, err := readFlares(t, reader.With(layout))
	check(t, err)
	wantEqual(t, got.Flares, solar.Flares{{Peak: utc(12, 3, 10, 0), Class: class("M6.6"), Scale: solar.ScaleAsReported, Position: solar.At(-20, 5)}})

	// What one layout gave is not served for another.
	_, err = readFlares(t, reader)
	wantRefusal(t, err, "is not a flare class")
	_, err = readFlares(t, reader.With(tabular.Layout{Columns: map[string]string{"class": "size", "end": "stop"}}))
	wantRefusal(t, err, "no column is named stop; the header has \"peak\", \"when\"")
	wantRefusal(t, err, "`columns: {class: \"size\", end: TITLE}`")
}

func TestColumnsByNumber(t *testing.T) {
	const rows = "2011-02-12 03:10,M6.6,11158\n2011-02-14 00:05,X2.2,11160\n"
	all := map[string]string{"peak": "column1", "class": "column2", "region": "column3"}
	for text, columns := range map[string]map[string]string{
		rows: all,
		"My flares\n# 2011-02-11,C1.0,0\n" + rows: all,
		"when,what,where\n" + rows:                all,
		"column3,column1,column2\n11158,2011-02-12 03:10,M6.6\n11160,2011-02-14 00:05,X2.2\n": all,
		"0,1,2\n" + rows:                      all,
		strings.ReplaceAll(rows, "\n", ",\n"): all,
		",class,ar\n" + rows:                  {"peak": "column1"},
		"peak,class\n" + rows:                 {"region": "column3"},
		"peak,class,class\n" + rows:           {"region": "column3"},
		"2011-02-12 03:10 M6.6 11158\n2011-02-14 00:05 X2.2 11160\n": {"date": "column1", "peak": "column2", "class": "column3", "region": "column4"},
	} {
		got, err := readFlares(t, readerOf(t, text).With(tabular.Layout{Columns: columns}))
		check(t, err)
		wantEqual(t, text+brief(got.Flares), text+"2011-02-12 03:10 M6.6 11158; 2011-02-14 00:05 X2.2 11160")
	}
}

// Without titles, nothing tells a measurement from a patch's number.
func TestTableWithoutAHeaderHasOnlyTheFeaturesThatAreNamed(t *testing.T) {
	reader := readerOf(t, "377 2 3 1\n380 4 5 0\n").With(tabular.Layout{Columns: map[string]string{"USFLUX": "column2"}})
	got, err := reader.Table(t.Context(), everyFile, files.TableOptions{LabelColumn: "column4", Features: []solar.Feature{"USFLUX", "COLUMN3"}})
	check(t, err)
	wantEqual(t, got, &files.Labelled{Features: []solar.Feature{"USFLUX", "COLUMN3"}, Values: []float64{2, 3, 4, 5}, Labels: []bool{true, false}, Ignored: []string{"column1"}})
}

func TestInspectAsksAboutAFlareListWhoseClassesAreTitledLabel(t *testing.T) {
	file := strings.NewReader("start,peak,label,ar\n2011-02-12 03:01,2011-02-12 03:10,M6.6,11158\n")
	_, err := files.Inspect(t.Context(), "a.csv", file, "", tabular.Layout{}, files.TableOptions{LabelColumn: "label", Class: solar.ClassM})
	wantRefusal(t, err, "`columns: {class: TITLE}`")
}

func TestOtherEventsAreCounted(t *testing.T) {
	got, err := parse(t, "peak,class,ar,type\n2011-02-12 03:10,M6.6,11158,XRA\n2011-02-12 05:00,,,RSP\n2011-02-12 06:00,,,XRA\n2011-02-13 03:10,C1.0,-9999,XRA\n")
	check(t, err)
	wantEqual(t, got.Dropped, solar.Tally{files.OtherEvent: 1, files.NoClass: 1})
	wantEqual(t, len(got.Coverage), 2)
}

func TestClassesWithoutAPointAreWholeUnlessAllAreTenths(t *testing.T) {
	for classes, want := range map[string]string{"X17 X28": "X17.0 X28.0", "C10 X20": "M1.0 X20.0", "C12 M1.5": "M1.2 M1.5", "C12 X17": "C1.2 X1.7"} {
		first, second, _ := strings.Cut(classes, " ")
		got, err := parse(t, "peak,class,ar\n2003-10-28 11:10,"+first+",10486\n2003-11-04 19:53,"+second+",10486\n")
		check(t, err)
		wantEqual(t, fmt.Sprint(got.Flares[0].Class, " ", got.Flares[1].Class), want)
	}
}

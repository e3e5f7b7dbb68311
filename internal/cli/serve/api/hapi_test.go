package api

import (
	"encoding/csv"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

const (
	diskData   = "/hapi/data?dataset=ops_hourly_FULLDISK"
	regionData = "/hapi/data?dataset=ops_hourly_REGIONS"
	newest     = "&start=2025-03-01Z&stop=2025-03-02Z"
)

// hapiReplies has a request for each kind of reply, with its HTTP status, HAPI's status and its schema.
var hapiReplies = map[string]string{
	"/hapi/about":                                         "200 1200 about",
	"/hapi/capabilities/":                                 "200 1200 capabilities",
	"/hapi/catalog?depth=dataset":                         "200 1200 catalog",
	"/hapi/info?dataset=ops_hourly_FULLDISK":              "200 1200 info",
	"/hapi/info?id=ops_hourly_REGIONS&options=fields.all": "200 1200 info",
	"/hapi/info?id=ops_hourly_REGIONS&parameters=X&resolve_references=false":     "200 1200 info",
	"/hapi/data?id=ops_hourly_REGIONS&time.min=2025Z&time.max=2026Z&format=json": "200 1200 info",
	diskData + newest + "&include=header":                                        "200 1200 info",
	diskData + "&start=2025Z&stop=9999-12-31T23:59:59Z&include=header":           "200 1200 info",
	diskData + "&start=2020Z&stop=2021Z&include=header":                          "200 1201 info",
	diskData + "&start=2020Z&stop=2021Z&format=json":                             "200 1201 info",
	"/hapi/other":                             "400 1400 error",
	"/hapi/info":                              "400 1400 error",
	"/hapi/catalog?depth=all":                 "400 1400 error",
	"/hapi/about?x=1":                         "400 1401 error",
	diskData + newest + "&step=1":             "400 1401 error",
	diskData + "&start=2025-02-30&stop=2026":  "400 1402 error",
	diskData + "&start=2025":                  "400 1403 error",
	diskData + "&start=2025&stop=2025-001":    "400 1404 error",
	"/hapi/info?dataset=ops_hourly":           "404 1406 error",
	"/hapi/info?dataset=other_hourly_REGIONS": "404 1406 error",
	diskData + newest + "&parameters=HARP":    "404 1407 error",
	diskData + "&start=1990&stop=2025":        "400 1408 error",
	diskData + newest + "&format=binary":      "400 1409 error",
	diskData + newest + "&include=all":        "400 1410 error",
	diskData + newest + "&parameters=X,MPlus": "400 1411 error",
	diskData + newest + "&parameters=X,X":     "400 1411 error",
	diskData + "&resolve_references=2":        "400 1412 error",
}

// headerIn takes the header from a reply in JSON or in CSV.
func headerIn(body string) string {
	if header, found := strings.CutPrefix(lines(body)[0], "#"); found {
		return header
	}
	return body
}

func TestHAPIStatuses(t *testing.T) {
	s := newSite(t)
	for path, want := range hapiReplies {
		reply := s.get(path)
		status := decode[hapiHeader](t, headerIn(reply.body)).Status
		if !strings.HasPrefix(want, fmt.Sprint(reply.StatusCode, status.Code)) ||
			status.Code >= badRequest && !strings.HasPrefix(status.Message, fmt.Sprint("HAPI error ", status.Code)) {
			t.Errorf("%s: %.200s, want %s", path, reply.body, want)
		}
	}
}

func TestHAPIRepliesFitTheStandardsSchema(t *testing.T) {
	text, err := os.ReadFile(realdata.Path(t, "services", "recorded", "hapi", "HAPI-data-access-schema-3.2.json"))
	must(t, err)
	// The file refers to its parts by ids of an older draft, where pointers are needed.
	document := strings.ReplaceAll(string(text), `"$ref": "/`, `"$ref": "#/`)
	check := func(what, body, kind string) error {
		header := decode[map[string]any](t, headerIn(body))
		delete(header, "data") // the schema is for the rest
		if err := schemaIn(t, document, "/"+kind, jsonschema.Draft7).Validate(header); err != nil {
			return fmt.Errorf("%s: %w", what, err)
		}
		return nil
	}
	s := newSite(t)
	for path, want := range hapiReplies {
		must(t, check(path, s.get(path).body, strings.Fields(want)[2]))
	}
	const info = "/hapi/info?dataset=ops_hourly_FULLDISK"
	if check("a broken reply", strings.Replace(s.get(info).body, `"double"`, `"real"`, 1), "info") == nil {
		t.Error("the schema accepts a type that HAPI does not have")
	}
	s.object.Status = v1alpha1.FlareForecastStatus{}
	must(t, check("a new object", s.get(info).body, "info"))
	s.down = true
	must(t, check("a lost cluster", s.get("/hapi/catalog").body, "error"))
	refused := httptest.NewRecorder()
	Refuse(refused, info, http.StatusUnauthorized, "send the token")
	must(t, check("a refusal", refused.Body.String(), "error"))
}

// records reads data as CSV, holds each value to its parameter, and checks that JSON says the same.
func (s *site) records(path string) (records []map[string]string) {
	s.t.Helper()
	rows, err := csv.NewReader(strings.NewReader(s.get(path).body)).ReadAll()
	must(s.t, err)
	typed := decode[struct {
		Parameters []column
		Data       [][]any
	}](s.t, s.get(path+"&format=json").body)
	if len(rows) != len(typed.Data) {
		s.t.Fatalf("%s: %d records in CSV and %d in JSON", path, len(rows), len(typed.Data))
	}
	for i, row := range rows {
		record := map[string]string{}
		for j, parameter := range typed.Parameters {
			var value any = row[j]
			if parameter.Length == 0 {
				value, err = strconv.ParseFloat(row[j], 64)
			}
			if err != nil || len(row) != len(typed.Parameters) || value != typed.Data[i][j] || parameter.Length > 0 && len(row[j]) > parameter.Length {
				s.t.Fatalf("%s: %s is %q in CSV and %v in JSON", path, parameter.Name, row[j], typed.Data[i][j])
			}
			record[parameter.Name] = row[j]
		}
		records = append(records, record)
	}
	return records
}

func wantValues(t *testing.T, record map[string]string, want string) {
	t.Helper()
	for pair := range strings.FieldsSeq(want) {
		if name, value, _ := strings.Cut(pair, "="); record[name] != value {
			t.Errorf("%s is %q, want %s", name, record[name], value)
		}
	}
}

func TestHAPIRecords(t *testing.T) {
	s := newSite(t)
	chance := func(class solar.Class, from, to int) float64 {
		return solar.RoundProbability(curve.Probability(outlook.Cell{Class: class, Window: outlook.Hours(from, to)}))
	}
	wantValues(t, s.records(diskData + newest)[0], fmt.Sprintf("start_window=2025-03-01T00:00:00Z end_window=2025-03-02T00:00:00Z C=-1 M=-1 "+
		"CPlus=%g MPlus=%g target_probability=%[2]g X=%g X_day3=%g all_clear_at_issue=1 target_class=M1.0 target_minutes=1440 simulated=0",
		chance(solar.ClassC, 0, 24), *s.object.Status.Probability, chance(solar.ClassX, 0, 24), chance(solar.ClassX, 48, 72)))
	regions := s.records(regionData + newest)
	wantValues(t, regions[0], "CPlus=0.2 MPlus=0.02 X=0.002 NOAARegionId=4001 NOAALatitude=-10 NOAALongitude=20 NOAALocationTime=2025-02-28T23:00:00Z HARP=7")
	wantValues(t, regions[1], "CPlus=-1 MPlus=-1 X=-1 target_probability=-1 NOAARegionId=-1 NOAALatitude=999 HARP=8")
	if some := s.records(diskData + newest + "&parameters=MPlus,X")[0]; fmt.Sprint(slices.Sorted(maps.Keys(some))) != "[MPlus X start_window]" {
		t.Errorf("a subset has %v", some)
	}

	// A model with one target says nothing of other classes, and a forecast without a flare list nothing of the whole Sun.
	s.edit = func(part *export.Book) error {
		for i := range part.Entries {
			e := &part.Entries[i]
			e.Outlook, e.Predictions[0].Chances, e.Target.Horizon, e.Simulated = nil, nil, 2*day, true
			if e.Slot.Equal(issued) {
				e.Disk, e.Clearance.Answer = nil, "Unknown"
			}
		}
		return nil
	}
	disk := s.records(diskData + "&start=2025-02-28T23Z&stop=2026Z")
	wantValues(t, disk[0], fmt.Sprintf("end_window=2025-03-02T23:00:00Z CPlus=-1 MPlus=%g X=-1 MPlus_day2=-1 simulated=1", *s.object.Status.Probability))
	wantValues(t, disk[1], "MPlus=-1 all_clear_at_issue=-1")
	wantValues(t, s.records(regionData + newest)[0], "end_window=2025-03-03T00:00:00Z CPlus=-1 MPlus=0.02 X=-1")
}

func TestAdjacentPeriodsJoinInOrderOfIssue(t *testing.T) {
	s := newSite(t)
	s.edit = func(part *export.Book) error {
		for i := range part.Entries {
			if entry := &part.Entries[i]; entry.Slot.Hour()%3 == 0 {
				entry.IssuedAt = entry.Slot.Add(90 * time.Minute)
			}
		}
		return nil
	}
	var times []string
	for _, period := range []string{"2025-02-10&stop=2025-02-10T07", "2025-02-10T07&stop=2025-041T13:30:00.5Z", "2025-041T13:30:00.5&stop=2025-02-10T24:00Z"} {
		for _, record := range s.records(diskData + "&start=" + period) {
			times = append(times, record["start_window"])
		}
	}
	if !slices.IsSorted(times) || len(slices.Compact(slices.Clone(times))) != 24 || len(times) != 24 {
		t.Errorf("the day has %v", times)
	}
}

func TestInfoGivesTheLedgersPeriodAndReadsItOnce(t *testing.T) {
	s, reads := newSite(t), 0
	s.edit = func(*export.Book) error { reads++; return nil }
	for _, entry := range decode[struct{ Catalog []struct{ ID string } }](t, s.get("/hapi/catalog").body).Catalog {
		info := decode[hapiInfo](t, s.get("/hapi/info?dataset="+entry.ID).body)
		if info.Start != "2024-12-31T00:00:00Z" || info.Stop != "2025-03-01T01:00:00Z" || info.SampleStart != "2025-02-26T00:00:00Z" || info.Cadence != "PT60M" {
			t.Errorf("%s: %+v", entry.ID, info)
		}
	}
	if reads != 1 {
		t.Errorf("%d parts of the ledger were read", reads)
	}
}

func TestHAPITimes(t *testing.T) {
	for text, want := range map[string]string{
		"2024": "2024-01-01T00:00:00Z", "2024-03Z": "2024-03-01T00:00:00Z", "2024-366Z": "2024-12-31T00:00:00Z", "2024-060T07": "2024-02-29T07:00:00Z",
		"2024-03-01T07:08Z": "2024-03-01T07:08:00Z", "2024-03-01T07:08:09.123456789012Z": "2024-03-01T07:08:09.123456789Z", "2024-03-01T07:08:09.Z": "2024-03-01T07:08:09Z",
		"2024-03-01T24:00:00.000Z": "2024-03-02T00:00:00Z", "2016-12-31T23:59:60Z": "2017-01-01T00:00:00Z",
		"": "", "2023-366": "", "2024-03T07": "", "2024-03-01T": "", "2024-03-01T24:01": "", "2024-03-01T07:00+01:00": "", "now": "",
	} {
		if got, ok := parseHAPITime(text); ok != (want != "") || ok && got.Format(time.RFC3339Nano) != want {
			t.Errorf("%q is %s, %t; want %q", text, got, ok, want)
		}
	}
}

package e2e

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

// backtest replays 2015 with the benchmark's manifests, and returns the table without its header.
func backtest(t testing.TB) [][]string {
	path := filepath.Join(t.TempDir(), "2015.csv")
	flare(t, "backtest", "-f", realdata.Path(t, "manifests", "operational.yaml"), "--data-dir", realdata.Path(t, "data"),
		"--from", "2015-01-01", "--to", "2016-01-01", "--csv", path)
	text, err := os.ReadFile(path)
	must(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	must(t, err)
	if header := strings.Join(rows[0], ","); header != "issuedAt,harp,noaa,probability,alarm,flared" {
		t.Fatalf("the header is %s", header)
	}
	return rows[1:]
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	parsed, err := strconv.ParseFloat(text, 64)
	must(t, err)
	return parsed
}

func TestBacktest(t *testing.T) {
	rows := backtest(t)

	t.Run("whole disk at midnight", func(t *testing.T) {
		var days, flaring, squaredError float64
		for _, row := range rows {
			if row[1] == "" && strings.HasSuffix(row[0], "T00:00:00Z") {
				miss := number(t, row[3]) - number(t, row[5])
				days, flaring, squaredError = days+1, flaring+number(t, row[5]), squaredError+miss*miss
			}
		}
		between(t, "days with a forecast", days, 365, 365)
		between(t, "BSS", 1-squaredError/(flaring*(1-flaring/days)), 0.22, 1)
	})

	t.Run("same numbers as the controller", func(t *testing.T) {
		store := t.TempDir()
		for _, at := range []time.Time{time.Date(2015, 3, 11, 0, 0, 0, 0, time.UTC), time.Date(2015, 10, 2, 19, 0, 0, 0, time.UTC)} {
			runShared(t, "operational.yaml", "--store", store, "--at", at.Format(time.RFC3339))
		}
		issued, err := csv.NewReader(strings.NewReader(flare(t, "export", "hourly", "--store", store))).ReadAll()
		must(t, err)
		column := func(name string) int { return slices.Index(issued[0], name) }
		var fromLedger, fromBacktest []string
		for _, row := range issued[1:] {
			if row[column("scope")] == "Region" && row[column("harp")] == "" {
				row[column("harp")] = "0" // a backtest has no column for the scope
			}
			if row[column("probability")] != "" {
				fromLedger = append(fromLedger, strings.Join([]string{row[column("issuedAt")], row[column("harp")], row[column("probability")]}, " "))
			}
		}
		for _, row := range rows {
			if row[0] == "2015-03-11T00:00:00Z" || row[0] == "2015-10-02T19:00:00Z" {
				fromBacktest = append(fromBacktest, strings.Join([]string{row[0], row[1], row[3]}, " "))
			}
		}
		if len(fromLedger) < 4 || !slices.Equal(fromLedger, fromBacktest) {
			t.Errorf("the controller issued\n%v\nand the backtest gave\n%v", fromLedger, fromBacktest)
		}
	})
}

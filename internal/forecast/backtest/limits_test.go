package backtest_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/backtest"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
)

func TestEachLimitGivesWhatAReplayWithItGives(t *testing.T) {
	plan := planFor(t, "0 */6 * * *", 150)
	plan.CostRatio = 9
	limits := must(backtest.Run(t.Context(), plan))(t).Limits
	if first, last := limits[0], limits[len(limits)-1]; first.Clear == last.Clear || last.Wrong <= last.Misses || last.Misses == 0 {
		t.Fatalf("the limits hardly differ: %+v", limits)
	}
	for _, limit := range limits {
		plan.Feeds.AllClearBelow = limit.Below
		replayed := must(backtest.Run(t.Context(), plan))(t)
		var answers strings.Builder
		var quiet, needless float64
		for _, a := range replayed.Answers {
			answers.WriteString(string(a.Answer)[:1])
			if a.Case != nil && a.Case.Outcome == verify.Quiet {
				if quiet++; a.Answer != forecast.Clear {
					needless++
				}
			}
		}
		wait := len(slices.MaxFunc(strings.Split(answers.String(), "C"), func(a, b string) int { return len(a) - len(b) }))
		wrong := replayed.Summary.Disk.AllClears[0].Wrong
		want := backtest.Limit{
			Below: limit.Below, Clear: strings.Count(answers.String(), "C"), Wrong: wrong, Misses: replayed.Summary.Episodes.Wrong,
			LongestWait: time.Duration(wait) * 6 * time.Hour, Cost: (9*float64(wrong) + needless) / quiet,
		}
		if limit != want {
			t.Errorf("got %+v, want %+v", limit, want)
		}
	}
}

func TestAdvice(t *testing.T) {
	for want, cheapest := range map[string]backtest.Limit{
		"is 0.05, both":                 {Below: 0.05, Cost: 0.5},
		"is 0.02, which cost least":     {Below: 0.02, Cost: 0.5},
		"is 0.2, which cost least":      {Below: 0.2, Cost: 0.5, Misses: 10},
		"was 0.2. That rests on only 2": {Below: 0.2, Cost: 0.5, Misses: 2},
		"no limit did better":           {Below: 0.2, Cost: 1},
	} {
		result := backtest.Result{CostRatio: 19, Limits: []backtest.Limit{{Below: 0.01, Cost: 1.2}, cheapest, {Below: 0.5, Cost: 3}}}
		if got := result.Advice(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestUnknownIsKeptApartFromNotClear(t *testing.T) {
	plan := planFor(t, "0 0 * * *", 200) // the simulated Sun ends before that
	result := must(backtest.Run(t.Context(), plan))(t)
	var file bytes.Buffer
	must(0, result.WriteAnswers(&file))(t)
	rows, inFile := must(csv.NewReader(&file).ReadAll())(t), map[string]int{}
	for _, row := range rows[1:] {
		inFile[row[1]+" "+row[2]]++
	}
	byAnswer := map[forecast.Answer]int{}
	for _, count := range result.Reasons {
		if byAnswer[count.Answer] += count.Slots; inFile[fmt.Sprint(count.Answer, " ", count.Reason)] != count.Slots {
			t.Errorf("%+v is not what the file has: %v", count, inFile)
		}
	}
	if last := rows[200]; len(rows) != 201 || last[1] != "Unknown" || last[2] == "Failed" || last[4] != "" || inFile["NotClear OverLimit"] == 0 || byAnswer[forecast.Unknown] < 15 {
		t.Errorf("the file has %d rows, the last being %q, and the answers are %v", len(rows), last, inFile)
	}
}

func TestSWPCIsABaseline(t *testing.T) {
	plan, table := planFor(t, "0 0,22 * * *", 120), "date,issued,m_day1,M_Day2\n"
	for day := range 130 {
		table += newYear.AddDate(0, 0, day).Format(time.DateOnly) + ",,0.25,\n"
	}
	plan.NOAA = must(backtest.ReadNOAA(t.Context(), "swpc.csv", strings.NewReader(table), plan.Period))(t)
	if want := (verify.NOAAForecast{Day: newYear, Number: 1, Class: solar.ClassM, Probability: 0.25}); len(plan.NOAA) != 120 || plan.NOAA[0] != want {
		t.Fatalf("%d forecasts were read, the first being %+v", len(plan.NOAA), plan.NOAA[0])
	}
	summary := must(backtest.Run(t.Context(), plan))(t).Summary
	if last := summary.Baselines[len(summary.Baselines)-1]; last.Name != verify.SWPC || last.Cases < 115 || last.Theirs.Value > 0 {
		t.Errorf("a constant forecast was scored as %+v", last)
	}
	plan.NOAA = plan.NOAA[:1]
	if notes := must(backtest.Run(t.Context(), plan))(t).Summary.Notes; !strings.Contains(fmt.Sprint(notes), "could not be compared") {
		t.Errorf("one day gave the notes %q", notes)
	}

	for table, want := range map[string]string{
		"date,m_day1\n2015-01-01,25\n":                  "divide percentages",
		"date,m_day1\n2015-01-01,0.1\n2015-01-01,0.2\n": "no other row",
		"date,m_day1\n2015-01-01T22:00:00Z,0.1\n":       "without a time of day",
		"date,m_day1\n2001-01-01,0.1\n":                 "no forecast between",
		"day,chance\n2015-01-01,0.1\n":                  `it has ["day" "chance"]`,
	} {
		if _, err := backtest.ReadNOAA(t.Context(), "swpc.csv", strings.NewReader(table), plan.Period); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

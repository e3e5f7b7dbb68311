package backtest

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// ReadNOAA reads SWPC's forecasts of a period from a table. Its column date is the UTC day that day 1 forecasts, and
// any of c_day1 to x_day3 hold probabilities from 0 to 1. An empty cell is left out.
func ReadNOAA(ctx context.Context, name string, file tabular.File, period solar.Period) (forecasts []verify.NOAAForecast, err error) {
	table, err := tabular.Open(ctx, name, file, tabular.Options{})
	if err != nil {
		return nil, err
	}
	date, parts := table.Column("date"), make([]verify.NOAAForecast, 0, 9)
	var columns []int
	for i, class := range []solar.Class{solar.ClassC, solar.ClassM, solar.ClassX} {
		for day := 1; day <= 3; day++ {
			if column := table.Column(fmt.Sprintf("%c_day%d", "cmx"[i], day)); column >= 0 {
				columns, parts = append(columns, column), append(parts, verify.NOAAForecast{Class: class, Number: day})
			}
		}
	}
	if date < 0 || len(columns) == 0 {
		return nil, invalid.Errorf("%s needs the column date, and one or more such as m_day1 or x_day2; it has %.200q", name, table.Names())
	}
	for seen := map[int64]bool{}; table.Next(); {
		seconds, clock := table.Time(date)
		day := time.Unix(seconds, 0).UTC()
		if clock == tabular.NoTime || !day.Equal(day.Truncate(24*time.Hour)) || seen[seconds] {
			table.Reject(date, "must be a date, without a time of day, that no other row has")
		}
		seen[seconds] = true
		for i, part := range parts {
			part.Day, part.Probability = day, table.Number(columns[i])
			if part.Probability < 0 || part.Probability > 1 {
				table.Reject(columns[i], "is not a probability from 0 to 1; divide percentages by 100")
			}
			if !math.IsNaN(part.Probability) && period.Contains(day) {
				forecasts = append(forecasts, part)
			}
		}
	}
	if table.Err() == nil && len(forecasts) == 0 {
		return nil, invalid.Errorf("%s has no forecast between --from and --to", name)
	}
	return forecasts, table.Err()
}

func (r Result) metNOAA() bool {
	return slices.ContainsFunc(r.Summary.Outlook, func(c verify.CellSkill) bool { return c.SWPC != nil }) ||
		slices.ContainsFunc(r.Summary.Baselines, func(b verify.Baseline) bool { return b.Name == verify.SWPC })
}

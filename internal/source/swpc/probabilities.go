package swpc

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

// DailyForecast is NOAA's own whole-disk forecast of one date.
type DailyForecast struct {
	Date time.Time
	// C, M and X are the probabilities, from 0 to 1, of a flare of that class on days 1, 2 and 3.
	// Day 1 is Date itself.
	C, M, X [3]float64
}

// Probabilities returns about a month of NOAA's forecasts, oldest first. Incomplete ones are left out.
func (s *Source) Probabilities(ctx context.Context) ([]DailyForecast, error) {
	return upstream.Fetch(ctx, s.client, s.request(probabilitiesFeed), parseForecasts)
}

func parseForecasts(body []byte) ([]DailyForecast, error) {
	rows, err := parseRows[map[string]json.RawMessage](body)
	if err != nil {
		return nil, err
	}
	var forecasts []DailyForecast
	for _, row := range rows {
		forecast := DailyForecast{Date: upstream.ParseTime(strings.Trim(string(row["date"]), `"`))}
		complete := !forecast.Date.IsZero()
		for letter, days := range map[string]*[3]float64{"c": &forecast.C, "m": &forecast.M, "x": &forecast.X} {
			for i := range days {
				// Only whole numbers are taken, so that a change from percent to fractions cannot read as quiet.
				percent, err := strconv.ParseUint(string(row[fmt.Sprintf("%s_class_%d_day", letter, i+1)]), 10, 8)
				complete = complete && err == nil && percent <= 100
				days[i] = float64(percent) / 100
			}
		}
		if complete {
			forecasts = append(forecasts, forecast)
		}
	}
	slices.SortStableFunc(forecasts, func(a, b DailyForecast) int { return a.Date.Compare(b.Date) })
	return forecasts, upstream.CheckShape(len(rows)-len(forecasts), len(rows))
}

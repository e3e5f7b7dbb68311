package forecast_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
)

// A day after the SHARP records of a simulated Sun have ended, its forecast goes on from flares and sunspots.
func ExampleIssue() {
	now := time.Date(2024, time.June, 1, 12, 0, 0, 0, time.UTC)
	sun := simulate.New(1, solar.Period{Start: now.AddDate(0, -2, 0), End: now.Add(time.Hour)})
	stopped := simulate.New(1, solar.Period{Start: now.AddDate(0, -2, 0), End: now.AddDate(0, 0, -1)})
	encoded, err := pretrained.Load(pretrained.Main)
	if err != nil {
		log.Fatal(err)
	}
	serving, err := model.Decode(encoded)
	if err != nil {
		log.Fatal(err)
	}
	feeds := forecast.Feeds{Set: source.Set{Sharp: stopped, Flares: sun, Spots: sun}, MaxDataAge: 3 * time.Hour}
	issued, err := forecast.Issue(context.Background(), serving, feeds, now)
	fmt.Println(issued.Target, issued.Data, issued.Basis, issued.Simulated, err)
	// Output: M1.0+/24h Outage Flares+Sunspots true <nil>
}

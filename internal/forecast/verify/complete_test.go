package verify_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

func TestAListWithoutTheTargetScoresNothing(t *testing.T) {
	cClass := solar.Target{Class: solar.ClassC, Horizon: day, Scale: solar.ScaleAsReported}
	w := newWorld(t, 10)
	w.issue(cClass, 0, 5, day)
	large := simulate.New(3, solar.Period{Start: on(-365), End: on(15)})
	large.List.Flares = slices.DeleteFunc(large.List.Flares, func(flare solar.Flare) bool { return !mClass.Includes(flare) })
	_, err := verify.Update(t.Context(), verify.Job{Ledger: w.book, Flares: large, Target: cClass, Now: on(10)})
	if !invalid.Is(err) || !strings.Contains(err.Error(), "below M1.0") {
		t.Errorf("got %v", err)
	}
	if got := w.update(cClass, 10); got.Forecasts != 5 {
		t.Errorf("a complete list then scored %d forecasts, want 5", got.Forecasts)
	}
}

func TestRealListsMonthByMonth(t *testing.T) {
	reader := files.NewReader(must(datadir.Open(realdata.Path(t, "data")))(t))
	const mx, donki, goes = "sinha2022/mx_flares_2010_2021.csv", "flares/donki_flares_2010_2025.csv", "flares/goes_events.csv"
	for _, c := range []struct {
		file    string
		class   solar.Class
		scale   solar.Scale
		refused bool
	}{
		{mx, solar.ClassC, solar.ScaleAsReported, true},
		{mx, solar.ClassM, solar.ScaleCurrent, true},
		{mx, solar.ClassM, solar.ScaleAsReported, false},
		{donki, solar.ClassC, solar.ScaleAsReported, true},
		{goes, solar.ClassC, solar.ScaleCurrent, false},
		{goes, solar.ClassM, solar.ScaleCurrent, false},
	} {
		list := must(reader.Flares([]string{c.file}, files.FlareOptions{}).Flares(t.Context(), solar.Period{}))(t)
		for month := time.Date(2011, time.January, 1, 0, 0, 0, 0, time.UTC); month.Year() < 2016; month = month.AddDate(0, 1, 0) {
			err := list.Flares.Check(solar.Target{Class: c.class, Scale: c.scale}, solar.Period{Start: month, End: month.AddDate(0, 1, 0)})
			if (err != nil) != c.refused {
				t.Errorf("%+v in %s: got %v", c, month.Format("2006-01"), err)
				break
			}
		}
	}
}

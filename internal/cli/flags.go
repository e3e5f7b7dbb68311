package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// duration is a flag that reads as a manifest's durations do, days included.
type duration time.Duration

func (d *duration) String() string {
	if *d == 0 {
		return ""
	}
	return solar.FormatDuration(time.Duration(*d))
}

func (d *duration) Type() string { return "duration" }

func (d *duration) Set(text string) error {
	parsed, err := v1alpha1.Duration(text).Parse()
	if err == nil && text == "" {
		err = errors.New("it is empty") // an unset shell variable must not mean "no time at all"
	}
	*d = duration(parsed)
	return err
}

// periodFlags is --from and --to.
type periodFlags struct{ from, to string }

func (f periodFlags) period() (solar.Period, error) {
	start, startErr := v1alpha1.Timestamp(f.from).Parse()
	end, endErr := v1alpha1.Timestamp(f.to).Parse()
	switch {
	case startErr != nil:
		return solar.Period{}, fmt.Errorf("--from: %w", startErr)
	case endErr != nil:
		return solar.Period{}, fmt.Errorf("--to: %w", endErr)
	case !end.IsZero() && !end.After(start):
		return solar.Period{}, errors.New("--to must be after --from")
	}
	return solar.Period{Start: start, End: end}, nil
}

// windows is a flag that gathers stretches of time after a forecast, such as 2h..26h.
type windows []outlook.Window

func (w *windows) String() string { return "" }

func (w *windows) Type() string { return "from..to" }

func (w *windows) Set(text string) error {
	var from, to duration
	first, second, found := strings.Cut(text, "..")
	if !found {
		return errors.New("write it as two durations, such as 2h..26h")
	}
	if first == "0" {
		first = "0h"
	}
	err := cmp.Or(from.Set(first), to.Set(second))
	*w = append(*w, outlook.Window{From: time.Duration(from), To: time.Duration(to)})
	return err
}

package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	day = 24 * time.Hour
	// usualHistory is one turn of the Sun.
	usualHistory = 27 * day
	maxYears     = 20

	// maxStreams is as many ledgers as the operator sends at once. A further request waits for up to longestQueue.
	maxStreams   = 4
	longestQueue = 5 * time.Second
	// A client may take longestWrite over one piece of a reply, and longestStream over all of it.
	longestWrite  = 30 * time.Second
	longestStream = 30 * time.Minute

	// damagedTrailer counts the records that a reply had to leave out.
	damagedTrailer = "Flare-Damaged-Records"
)

var contentTypes = map[export.Format]string{export.JSON: "application/json", export.CSV: "text/csv; charset=utf-8"}

// history gives the rows of `flare export`.
func (a *API) history(w http.ResponseWriter, r *http.Request) error {
	query, err := parameters(r, "from", "to", "format")
	if err != nil {
		return err
	}
	from, fromErr := v1alpha1.Timestamp(query.Get("from")).Parse()
	to, toErr := v1alpha1.Timestamp(query.Get("to")).Parse()
	format := export.Format(cmp.Or(query.Get("format"), string(export.JSON)))
	period := solar.Period{Start: cmp.Or(from, cmp.Or(to, a.now()).Add(-usualHistory)), End: to}
	switch err := cmp.Or(fromErr, toErr); {
	case err != nil:
		return invalid.Errorf("%w", err)
	case !to.IsZero() && !to.After(from):
		return invalid.Errorf("to must be after from")
	case contentTypes[format] == "":
		return invalid.Errorf("format must be json or csv")
	}
	if err := a.checkLength(period); err != nil {
		return err
	}
	object, err := a.forecastInPath(r)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", contentTypes[format])
	return a.stream(w, r, object, period, func(parts export.Parts) error { return export.Write(w, format, parts) })
}

// checkLength does not count the part of a period that is still to come.
func (a *API) checkLength(period solar.Period) error {
	if end := solar.Earlier(cmp.Or(period.End, a.now()), a.now()); end.After(period.Start.AddDate(maxYears, 0, 0)) {
		return refusal{http.StatusBadRequest, tooMuch, fmt.Sprintf("ask for at most %d years at a time", maxYears)}
	}
	return nil
}

// stream lets write answer with a ledger's parts as they come.
func (a *API) stream(w http.ResponseWriter, r *http.Request, object *v1alpha1.FlareForecast, period solar.Period, write func(export.Parts) error) error {
	if r.Method == http.MethodHead {
		return nil
	}
	w.Header().Set("Trailer", damagedTrailer)
	var damaged int
	defer func() { w.Header().Set(damagedTrailer, strconv.Itoa(damaged)) }()
	return write(func(yield func(export.Book, error) bool) {
		for part, err := range a.ledger(r.Context(), object, period) {
			if damaged += len(part.Damaged); !yield(part, err) {
				return
			}
		}
	})
}

// ledger reads a ledger in its turn.
func (a *API) ledger(ctx context.Context, object *v1alpha1.FlareForecast, period solar.Period) export.Parts {
	return func(yield func(export.Book, error) bool) {
		if object.Status.LedgerURL == "" && object.Status.Target == "" {
			return // nothing was ever issued
		}
		queueing, stopQueueing := context.WithTimeout(ctx, longestQueue)
		defer stopQueueing()
		if a.streams.Acquire(queueing, 1) != nil {
			yield(export.Book{}, refusal{code: http.StatusTooManyRequests, message: fmt.Sprintf("%d histories are being read already; try again", maxStreams)})
			return
		}
		defer a.streams.Release(1)
		ctx, cancel := context.WithTimeout(ctx, longestStream)
		defer cancel()
		a.cluster.Ledger(ctx, object, period)(yield)
	}
}

package controllers

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// A lease is renewed when between renewAhead and renewAhead+renewSpread of it are left. That is one write in
	// seven to eleven minutes, and forecasts that were issued together do not renew together.
	renewAhead, renewSpread = 3 * time.Minute, 3 * time.Minute
	// weighingPatience is how long an all-clear stands while a new flare below its class is being weighed.
	weighingPatience = time.Second
	// notableChange is the factor by which the expected number of flares must move to be worth a new forecast.
	notableChange = 1.1
)

// afterNews answers for a flare at once, without waiting for the forecast that will follow it. While the
// feeds show nothing new, it renews the lease.
func (p *forecastPass) afterNews(d display) display {
	flux, issuedAt := p.news.Flux, convert.When(d.forecast.IssuedAt)
	switch {
	case flux.Class.AtLeast(p.target.Class) && p.now.Sub(flux.At) < solar.FluxLife:
		if d.allClear.reason != v1alpha1.ReasonFlareInProgress || fluxLevel(flux.Class) > levelOf(d.forecast) {
			d.allClear = statement{metav1.ConditionFalse, v1alpha1.ReasonFlareInProgress,
				convert.Labelled(d.forecast.Simulated, fmt.Sprintf("A flare is in progress: the X-ray flux has reached %s", flux.Class))}
			// The forecast's own reason goes, so that the next one is issued even if it gives the same.
			d.forecast.XRayFlux, d.forecast.Reason = flux.Class.String(), ""
		}
		return p.renewed(d, solar.Earlier(flux.At, p.now).Add(solar.FluxLife))
	case !d.hasForecast():
		d.forecast.WatchedUntil, d.forecast.XRayFlux = nil, ""
		return d.answering(unknown(d.fresh.reason, d.fresh.message))
	case p.checked == p.state() && d.forecast.WatchedUntil != nil:
		return p.renewed(d, p.news.Until)
	case d.isClear() && p.checked != p.state() &&
		(p.news.Highest(issuedAt).AtLeast(p.target.Class) || p.running > weighingPatience && p.news.FlaredAfter(issuedAt)):
		return d.answering(unknown(v1alpha1.ReasonLapsed, flaredSince))
	}
	return d
}

// outlookAfterNews keeps the outlook from clearing any window, for any class, while a new flare is being weighed.
func (p *forecastPass) outlookAfterNews(d display) display {
	shown, issuedAt := d.forecast.Outlook, convert.When(d.forecast.IssuedAt)
	if shown == nil || shown.Doubt != "" || p.checked == p.state() {
		return d
	}
	known, highest := convert.ReadOutlook(shown), p.news.Highest(issuedAt)
	large := highest.AtLeast(solar.ClassM) && (known == nil || fluxLevel(highest) > fluxLevel(known.Burning))
	if large || p.running > weighingPatience && p.news.FlaredAfter(issuedAt) {
		d.forecast.Outlook = shown.DeepCopy()
		d.forecast.Outlook.Doubt, d.forecast.Outlook.DoubtMessage = v1alpha1.ReasonLapsed, flaredSince
	}
	return d
}

const flaredSince = "There has been a flare since this forecast was issued; a new one follows"

func (p *forecastPass) renewed(d display, until time.Time) display {
	ahead := renewAhead + time.Duration(crc32.ChecksumIEEE([]byte(p.key.String())))%(renewSpread/time.Second)*time.Second
	switch ends := convert.When(d.forecast.WatchedUntil); {
	case ends.Sub(p.now) < ahead && until.After(ends):
		d.forecast.WatchedUntil = convert.Time(until)
	case ends.Sub(p.now) > solar.FluxLife+allclear.ClockSkew: // the clock was set back
		d.forecast.WatchedUntil = convert.Time(solar.Later(until, p.now))
	}
	return d
}

// unsettled picks out a forecast that is worth trying again before its next slot, even without news.
func unsettled(shown v1alpha1.Forecast, now time.Time) bool {
	return len(shown.Lost) > 0 || shown.WatchedUntil != nil && !now.Before(shown.WatchedUntil.Time)
}

// outdatedBy reports whether a forecast made between slots says enough that is new to be issued. Most small flares
// change nothing, and thousands of forecasts should not be stored and written again for each.
func (d display) outdatedBy(fresh v1alpha1.Forecast) bool {
	shown := d.forecast
	switch {
	case d.allClear.reason != shown.Reason, fresh.Reason != shown.Reason, levelOf(fresh) != levelOf(shown), *fresh.Alarms != *shown.Alarms:
		return true
	case !slices.Equal(fresh.Lost, shown.Lost), !slices.Equal(fresh.Basis, shown.Basis), caveatsDiffer(fresh.Outlook, shown.Outlook):
		return true
	case fresh.Probability == nil || shown.Probability == nil:
		return fresh.Probability != shown.Probability
	}
	change := math.Log1p(-*fresh.Probability) / math.Log1p(-*shown.Probability)
	return max(change, 1/change) >= notableChange
}

// caveatsDiffer reports whether two outlooks could answer differently for some class, at equal probabilities.
func caveatsDiffer(a, b *v1alpha1.Outlook) bool {
	return a != nil && b != nil && (a.Doubt != b.Doubt || a.InProgress != b.InProgress)
}

func levelOf(shown v1alpha1.Forecast) int {
	flux, _ := solar.ParseClass(shown.XRayFlux) // zero without one
	return fluxLevel(flux)
}

package resolve

import (
	"cmp"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/source/jsoc"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
)

// Feeds is a FlareForecast's sources, ready to be read.
type Feeds struct {
	forecast.Feeds
	// NOAA is NOAA's own forecast, to compare with. It is nil if the SHARP records are files.
	NOAA verify.NOAAForecasts
	// XRays is the feed to watch between slots. It is nil if the flares come from files.
	XRays *swpc.Source
	// Fingerprint changes when one of their files does.
	Fingerprint string
}

// Forecast checks a spec's sources without reading any data.
func (r *Resolver) Forecast(spec v1alpha1.FlareForecastSpec) (feeds Feeds, err error) {
	sharp, flares := orEmpty(spec.Sharp), orEmpty(spec.Flares)
	if feeds.Feeds, err = convert.ForecastSpec(spec); err != nil {
		return feeds, err
	}
	if feeds.Sharp, feeds.Maps, err = r.sharp(sharp, jsoc.NearRealTime); err != nil {
		return feeds, err
	}
	if feeds.Flares, err = r.flares("spec.flares", flares, v1alpha1.ServiceSWPC); err != nil {
		return feeds, err
	}
	regions := forecastRegions(spec)
	if feeds.Spots, err = r.spots(regions); err != nil {
		return feeds, err
	}
	noaa, err := swpc.New(r.client, cmp.Or(swpcMirror(spec), r.urls.SWPC))
	if err != nil {
		return feeds, err
	}
	if len(sharp.Files) == 0 {
		feeds.NOAA = noaa
	}
	if len(flares.Files) == 0 {
		feeds.XRays = noaa
	}
	if cmp.Or(flares.Service, v1alpha1.ServiceSWPC) != v1alpha1.ServiceSWPC {
		feeds.Flares = noaa.WithXRays(feeds.Flares)
	}
	feeds.Fingerprint = r.fingerprint(sharp.Files, sharp.Segments, flares.Files, regions.Files)
	return feeds, nil
}

package resolve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/ncei"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

// allFiles reports whether a spec needs no service. Its files need not be of the real Sun, and it must work
// without a network, so it gets no sunspot reports unless it asks for them.
func allFiles(sharp *v1alpha1.SharpSource, flares *v1alpha1.FlareSource) bool {
	return len(orEmpty(sharp).Files) > 0 && len(orEmpty(flares).Files) > 0
}

// datasetRegions is spec.regions with its default.
func datasetRegions(spec v1alpha1.FlareDatasetSpec) v1alpha1.RegionSource {
	if spec.Regions == nil && (allFiles(spec.Sharp, spec.Flares) || spec.Sampling == v1alpha1.SamplingSinha2022) {
		return v1alpha1.RegionSource{Service: v1alpha1.RegionsNone}
	}
	regions := orEmpty(spec.Regions)
	regions.Service = cmp.Or(regions.Service, v1alpha1.RegionsNCEI)
	return regions
}

// forecastRegions is spec.regions with its default.
func forecastRegions(spec v1alpha1.FlareForecastSpec) v1alpha1.RegionSource {
	if spec.Regions == nil && allFiles(spec.Sharp, spec.Flares) {
		return v1alpha1.RegionSource{Service: v1alpha1.RegionsNone}
	}
	regions := orEmpty(spec.Regions)
	if regions.Service = cmp.Or(regions.Service, v1alpha1.RegionsSWPC); regions.Service == v1alpha1.RegionsSWPC {
		regions.URL = cmp.Or(regions.URL, swpcMirror(spec))
	}
	return regions
}

// swpcMirror is the address that a spec gives for SWPC's flares, which serves for its other feeds too.
func swpcMirror(spec v1alpha1.FlareForecastSpec) string {
	if flares := orEmpty(spec.Flares); cmp.Or(flares.Service, v1alpha1.ServiceSWPC) == v1alpha1.ServiceSWPC {
		return flares.URL
	}
	return ""
}

// spots is nil for the service None.
func (r *Resolver) spots(spec v1alpha1.RegionSource) (spots source.Spots, err error) {
	switch {
	case len(spec.Files) > 0:
		spots = r.reader(spec.Layout).Spots(patterns(spec.Files))
	case spec.Service == v1alpha1.RegionsNCEI:
		spots, err = r.summaries(spec.URL)
	case spec.Service == v1alpha1.RegionsSWPC:
		feed, feedErr := swpc.New(r.client, cmp.Or(spec.URL, r.urls.SWPC))
		archive, archiveErr := r.summaries("")
		spots, err = catalog.JoinedSpots{Feed: feed, Archive: archive, Kept: swpc.SpotsKept, Now: r.client.Now}, cmp.Or(feedErr, archiveErr)
	}
	if err != nil {
		return nil, fmt.Errorf("spec.regions: %w", err)
	}
	return spots, nil
}

// summaries looks by default on the host of the legacy flare reports, where NCEI keeps them too. So whoever has
// pointed that at a mirror is not sent to the public service.
func (r *Resolver) summaries(address string) (*ncei.Summaries, error) {
	var host string
	if legacy, err := url.Parse(r.urls.NCEILegacy); err == nil && legacy.Host != "" {
		host = legacy.Scheme + "://" + legacy.Host
	}
	return ncei.NewSummaries(r.client, cmp.Or(address, r.urls.NCEIRegions, host))
}

// defaultSpots is an archive that a dataset did not ask for. A mirror may well lack it, and the dataset is then
// built without sunspots.
type defaultSpots struct{ archive source.Spots }

func (d defaultSpots) Spots(ctx context.Context, period solar.Period) (solar.SpotReports, error) {
	reports, err := d.archive.Spots(ctx, period)
	if err != nil && !errors.Is(err, upstream.ErrNotFound) {
		return nil, fmt.Errorf("%w. To do without sunspot reports, set spec.regions.service to None", err)
	}
	return reports, nil
}

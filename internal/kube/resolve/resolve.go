// Package resolve turns the sources that a spec names into ones that can be read.
package resolve

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/source/hek"
	"github.com/flare-operator/flare-operator/internal/source/jsoc"
	"github.com/flare-operator/flare-operator/internal/source/ncei"
	"github.com/flare-operator/flare-operator/internal/source/segments"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

// URLs are the addresses of the services, for specs that give none.
type URLs struct {
	JSOC, HEK, SWPC, NCEI, NCEILegacy, NCEIRegions string
}

// Resolver holds what all objects share: the parsed files and the client for the services.
type Resolver struct {
	dir    *datadir.Dir
	files  *files.Reader
	client *upstream.Client
	urls   URLs
}

// New reads files from dir, which may be nil.
func New(dir *datadir.Dir, client *upstream.Client, urls URLs) *Resolver {
	return &Resolver{dir: dir, files: files.NewReader(dir), client: client, urls: urls}
}

func orEmpty[T any](optional *T) T {
	return *cmp.Or(optional, new(T))
}

func patterns(paths []v1alpha1.Path) []string { return convert.Texts[string](paths) }

func (r *Resolver) reader(spec v1alpha1.Layout) *files.Reader {
	layout := tabular.Layout{Columns: map[string]string{}, DateOrder: tabular.DateOrder(spec.DateOrder)}
	for role, title := range spec.Columns {
		layout.Columns[role] = string(title)
	}
	return r.files.With(layout)
}

// sharp gives no maps for keyword files that come without segments.
func (r *Resolver) sharp(spec v1alpha1.SharpSource, defaultSeries string) (records source.Sharp, maps source.Maps, err error) {
	if len(spec.Files) > 0 {
		records = r.reader(spec.Layout).Sharp(patterns(spec.Files))
	} else {
		service, err := jsoc.New(r.client, cmp.Or(spec.URL, r.urls.JSOC), cmp.Or(spec.Series, defaultSeries))
		if err != nil {
			return nil, nil, fmt.Errorf("spec.sharp: %w", err)
		}
		records, maps = service, service
	}
	if len(spec.Segments) > 0 {
		maps = segments.Files(r.dir, patterns(spec.Segments))
	}
	return records, maps, nil
}

func (r *Resolver) flares(field string, spec v1alpha1.FlareSource, defaultService v1alpha1.FlareService) (source.Flares, error) {
	if len(spec.Files) == 0 {
		service, err := r.flareService(cmp.Or(spec.Service, defaultService), spec.URL)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", field, err)
		}
		return service, nil
	}
	options := files.FlareOptions{Scale: solar.Scale(spec.Scale)}
	for _, declared := range spec.Coverage {
		period, err := convert.Period(field+".coverage", declared)
		if err != nil {
			return nil, err
		}
		options.Coverage = append(options.Coverage, period)
	}
	return r.reader(spec.Layout).Flares(patterns(spec.Files), options), nil
}

type flareService interface {
	source.Flares
	Checker
}

func (r *Resolver) flareService(name v1alpha1.FlareService, url string) (flareService, error) {
	switch name {
	case v1alpha1.ServiceSWPC:
		return swpc.New(r.client, cmp.Or(url, r.urls.SWPC))
	case v1alpha1.ServiceNCEI:
		return ncei.New(r.client, cmp.Or(url, r.urls.NCEI), ncei.Science)
	case v1alpha1.ServiceNCEILegacy:
		return ncei.New(r.client, cmp.Or(url, r.urls.NCEILegacy), ncei.Legacy)
	default:
		return hek.New(r.client, cmp.Or(url, r.urls.HEK))
	}
}

// fingerprint changes when a file does. A pattern that fails is left for the reader to report.
func (r *Resolver) fingerprint(lists ...[]v1alpha1.Path) string {
	paths := slices.Concat(lists...)
	if len(paths) == 0 {
		return ""
	}
	fingerprint, err := r.dir.Fingerprint(patterns(paths))
	if err != nil {
		return err.Error()
	}
	return fingerprint
}

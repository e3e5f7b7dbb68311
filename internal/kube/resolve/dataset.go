package resolve

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/catalog"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/source/jsoc"
)

// Recipe is a FlareDataset's spec, ready to be built.
type Recipe struct {
	// Fingerprint changes when one of its files does.
	Fingerprint string
	// Remote says that it needs a service, and so may take hours.
	Remote bool
	// Maps is nil if the spec has no source of magnetograms.
	Maps source.Maps
	// Build gives the rows and, if the spec has a cross-check, its counts. Prepare may be nil.
	Build func(context.Context, dataset.Prepare) (*dataset.Dataset, *catalog.Counts, error)
}

// Dataset checks a spec without reading any data.
func (r *Resolver) Dataset(spec v1alpha1.FlareDatasetSpec) (*Recipe, error) {
	wanted, err := convert.DatasetSpec(spec)
	if err != nil {
		return nil, err
	}
	if spec.Table != nil {
		return r.table(*spec.Table, wanted), nil
	}

	sharp, flares, second := orEmpty(spec.Sharp), orEmpty(spec.Flares), orEmpty(spec.CrossCheck)
	var from source.Set
	if from.Sharp, from.Maps, err = r.sharp(sharp, jsoc.Definitive); err != nil {
		return nil, err
	}
	if from.Flares, err = r.flares("spec.flares", flares, v1alpha1.ServiceHEK); err != nil {
		return nil, err
	}
	regions := datasetRegions(spec)
	if from.Spots, err = r.spots(regions); err != nil {
		return nil, err
	}
	if from.Spots != nil && spec.Regions == nil {
		from.Spots = defaultSpots{from.Spots}
	}
	var check *catalog.CrossCheck
	if spec.CrossCheck != nil {
		check = &catalog.CrossCheck{Primary: from.Flares, Minimum: wanted.Target, MatchedOnly: second.MatchedOnly}
		if check.Reference, err = r.flares("spec.crossCheck.against", second.Against, v1alpha1.ServiceHEK); err != nil {
			return nil, err
		}
		from.Flares = check
	}
	return &Recipe{
		Fingerprint: r.fingerprint(sharp.Files, sharp.Segments, flares.Files, second.Against.Files, regions.Files),
		Remote:      !allFiles(spec.Sharp, spec.Flares) || from.Spots != nil && len(regions.Files) == 0 || check != nil && len(second.Against.Files) == 0,
		Maps:        from.Maps,
		Build: func(ctx context.Context, prepare dataset.Prepare) (*dataset.Dataset, *catalog.Counts, error) {
			wanted := wanted
			wanted.Prepare = prepare
			rows, err := dataset.Build(ctx, wanted, from)
			if check == nil {
				return rows, nil, err
			}
			return rows, new(check.Counts()), err
		},
	}, nil
}

func (r *Resolver) table(spec v1alpha1.Table, wanted dataset.Spec) *Recipe {
	return &Recipe{
		Fingerprint: r.fingerprint(spec.Files),
		Build: func(ctx context.Context, _ dataset.Prepare) (*dataset.Dataset, *catalog.Counts, error) {
			labels := orEmpty(spec.Labels)
			table, err := r.reader(spec.Layout).Table(ctx, patterns(spec.Files), files.TableOptions{
				LabelColumn: spec.LabelColumn, Positive: labels.Positive, Negative: labels.Negative, Class: wanted.Target.Class, Features: wanted.Features,
			})
			if err != nil {
				return nil, nil, err
			}
			rows, err := dataset.FromTable(table, wanted)
			return rows, nil, err
		},
	}
}

// Relay sends the requests of builds in other processes through this one's client.
func (r *Resolver) Relay() http.Handler { return r.client.RelayHandler() }

// Describe has one line for each source of a dataset.
func Describe(spec v1alpha1.FlareDatasetSpec) []string {
	describe := func(what string, paths []v1alpha1.Path, service, url string) string {
		if len(paths) > 0 {
			return what + ": " + strings.Join(patterns(paths), ", ")
		}
		if url != "" {
			service += " at " + url
		}
		return what + ": " + service
	}
	list := func(what string, from v1alpha1.FlareSource) string {
		return describe(what, from.Files, string(cmp.Or(from.Service, v1alpha1.ServiceHEK)), from.URL)
	}
	if spec.Table != nil {
		return []string{describe("Labelled table", spec.Table.Files, "", "")}
	}
	sharp := orEmpty(spec.Sharp)
	lines := []string{
		describe("SHARP keywords", sharp.Files, "JSOC series "+cmp.Or(sharp.Series, jsoc.Definitive), sharp.URL),
		list("Flares", orEmpty(spec.Flares)),
	}
	if regions := datasetRegions(spec); regions.Service != v1alpha1.RegionsNone {
		lines = append(lines, describe("Sunspot reports", regions.Files, string(regions.Service), regions.URL))
	}
	if len(sharp.Segments) > 0 {
		lines = append(lines, describe("Magnetograms", sharp.Segments, "", ""))
	}
	if spec.CrossCheck != nil {
		lines = append(lines, list("Flares checked against", spec.CrossCheck.Against))
	}
	return lines
}

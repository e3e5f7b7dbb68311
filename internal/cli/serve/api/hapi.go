package api

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/task"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// hapiCode is a status of HAPI's own.
type hapiCode int

const (
	hapiOK           hapiCode = 1200
	noData           hapiCode = 1201
	badRequest       hapiCode = 1400
	unknownOption    hapiCode = 1401
	badStart         hapiCode = 1402
	badStop          hapiCode = 1403
	backwards        hapiCode = 1404
	unknownDataset   hapiCode = 1406
	unknownParameter hapiCode = 1407
	tooMuch          hapiCode = 1408
	badFormat        hapiCode = 1409
	badInclude       hapiCode = 1410
	outOfOrder       hapiCode = 1411
	badResolve       hapiCode = 1412
	serverFailed     hapiCode = 1500
	upstreamFailed   hapiCode = 1501
)

// hapiHeader starts every reply.
type hapiHeader struct {
	Version string `json:"HAPI"`
	Status  struct {
		Code    hapiCode `json:"code"`
		Message string   `json:"message"`
	} `json:"status"`
}

func headerOf(code hapiCode, message string) (header hapiHeader) {
	header.Version, header.Status.Code, header.Status.Message = "3.2", code, message
	return header
}

var okHeader = headerOf(hapiOK, "OK")

func (r refusal) hapiHeader() hapiHeader {
	code := cmp.Or(r.hapiCode, badRequest)
	if r.code >= http.StatusInternalServerError {
		code = cmp.Or(r.hapiCode, serverFailed)
	}
	// Clients show only the message, so it repeats the code.
	return headerOf(code, fmt.Sprintf("HAPI error %d: %s", code, r.message))
}

const hapiLanding = `<!DOCTYPE html>
<html lang="en"><title>Solar flare forecasts</title>
<p>This is a HAPI 3.2 server of solar flare forecasts. Give its address to a HAPI client.
Its endpoints are about, capabilities, catalog, info and data.</p></html>
`

// scoreboardOption is sent by clients of NASA's Flare Scoreboard to choose among its fields. Here it changes nothing.
const scoreboardOption = "options"

func (a *API) hapi(w http.ResponseWriter, r *http.Request) error {
	endpoint := strings.Trim(strings.TrimPrefix(r.URL.Path, hapiRoot), "/")
	if _, err := parameters(r); err != nil && (endpoint == "about" || endpoint == "capabilities") {
		return err
	}
	switch endpoint {
	case "":
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, err := io.WriteString(w, hapiLanding)
		return err
	case "about":
		return sendJSON(w, http.StatusOK, struct {
			hapiHeader
			ID      string `json:"id"`
			Title   string `json:"title"`
			Contact string `json:"contact"`
		}{okHeader, "flare-operator", "Solar flare forecasts", "The administrator of this server"})
	case "capabilities":
		return sendJSON(w, http.StatusOK, struct {
			hapiHeader
			Formats []string `json:"outputFormats"`
		}{okHeader, []string{"csv", "json"}})
	case "catalog":
		return a.catalog(w, r)
	case "info":
		return a.info(w, r)
	case "data":
		return a.data(w, r)
	}
	return invalid.Errorf("the endpoints are about, capabilities, catalog, info and data")
}

func (a *API) catalog(w http.ResponseWriter, r *http.Request) error {
	query, err := parameters(r, "depth")
	if err != nil {
		return err
	}
	if cmp.Or(query.Get("depth"), "dataset") != "dataset" {
		return invalid.Errorf("the only depth is dataset") // the schema of 3.2 lacks this error's code, 1413
	}
	objects, err := a.cluster.List(r.Context(), v1alpha1.KindForecast)
	if err != nil {
		return err
	}
	if len(objects) == 0 { // HAPI allows no empty catalog
		return refusal{code: http.StatusServiceUnavailable, message: "there is no forecast in the namespaces that are shown"}
	}
	type entry struct {
		ID    string `json:"id"`
		Title string `json:"title"`
	}
	var entries []entry
	for _, object := range objects {
		for _, shape := range shapes {
			d := dataset{object.(*v1alpha1.FlareForecast), shape}
			entries = append(entries, entry{d.id(), d.title()})
		}
	}
	return sendJSON(w, http.StatusOK, struct {
		hapiHeader
		Catalog []entry `json:"catalog"`
	}{okHeader, entries})
}

// dataset is one forecast's ledger in one shape, which may have only some of its columns.
type dataset struct {
	object *v1alpha1.FlareForecast
	shape
}

// id can be split again, as no name in Kubernetes has an underscore.
func (d dataset) id() string { return d.object.Namespace + "_" + d.object.Name + "_" + d.suffix }

func (d dataset) title() string {
	return convert.Labelled(d.object.Status.Simulated, fmt.Sprintf("Forecasts of %s/%s for %s", d.object.Namespace, d.object.Name, d.subject))
}

// either reads a parameter by its name in HAPI 3 or in HAPI 2.
func either(query url.Values, name, former string) string {
	return cmp.Or(query.Get(name), query.Get(former))
}

// datasetOf reads a request for info or data, which may have further parameters.
func (a *API) datasetOf(r *http.Request, further ...string) (d dataset, query url.Values, err error) {
	if query, err = parameters(r, append(further, "dataset", "id", "parameters", "resolve_references", scoreboardOption)...); err != nil {
		return d, nil, err
	}
	if !slices.Contains([]string{"", "true", "false"}, query.Get("resolve_references")) {
		return d, nil, refusal{http.StatusBadRequest, badResolve, "resolve_references must be true or false"}
	}
	id := either(query, "dataset", "id")
	if id == "" {
		return d, nil, invalid.Errorf("name a dataset of the catalog")
	}
	namespace, rest, _ := strings.Cut(id, "_")
	name, suffix, _ := strings.Cut(rest, "_")
	i := slices.IndexFunc(shapes, func(s shape) bool { return s.suffix == suffix })
	if i < 0 {
		return d, nil, refusal{http.StatusNotFound, unknownDataset, "the catalog has no such dataset"}
	}
	if d.object, err = a.forecast(r.Context(), namespace, name); err == nil {
		d.shape, err = shapes[i].only(query.Get("parameters"))
	}
	return d, query, err
}

type hapiInfo struct {
	hapiHeader
	Description string   `json:"description"`
	Start       string   `json:"startDate"`
	Stop        string   `json:"stopDate"`
	SampleStart string   `json:"sampleStartDate"`
	SampleStop  string   `json:"sampleStopDate"`
	Cadence     string   `json:"cadence,omitempty"`
	Longest     string   `json:"maxRequestDuration"`
	Location    string   `json:"timeStampLocation"`
	Columns     []column `json:"parameters"`
	Format      string   `json:"format,omitempty"`
}

func (a *API) info(w http.ResponseWriter, r *http.Request) error {
	d, _, err := a.datasetOf(r)
	if err != nil {
		return err
	}
	info, err := a.describe(r.Context(), d)
	if err != nil {
		return err
	}
	return sendJSON(w, http.StatusOK, info)
}

func (a *API) describe(ctx context.Context, d dataset) (hapiInfo, error) {
	// A ledger that was empty is looked at again with the first forecast.
	request := task.Request[string]{Key: d.object.Namespace + "/" + d.object.Name, Version: fmt.Sprint(d.object.UID, d.object.Status.IssuedAt == nil)}
	first, err := a.firsts.Get(ctx, request, func(ctx context.Context) (time.Time, int, error) {
		for part, err := range a.ledger(ctx, d.object, solar.Period{}) {
			if err != nil {
				return time.Time{}, 0, err
			}
			if len(part.Entries) > 0 {
				return part.Entries[0].Slot, 0, nil
			}
		}
		return a.now(), 0, nil
	})
	newest := solar.Later(a.now(), first)
	stop := newest.Truncate(time.Hour).Add(time.Hour)
	if issued := d.object.Status.IssuedAt; issued != nil {
		newest, stop = solar.Later(issued.Time, first), solar.Later(stop, issued.Add(time.Second))
	}
	var cadence string
	if interval := d.interval(first); interval > 0 {
		cadence = fmt.Sprintf("PT%.0fM", interval.Minutes())
	}
	return hapiInfo{
		hapiHeader: okHeader, Description: d.title() + ". Each record is as it was issued, and may since have been withdrawn.",
		Start: hapiTime(first), Stop: hapiTime(stop), SampleStart: hapiTime(solar.Later(first, newest.Add(-3*day))), SampleStop: hapiTime(newest.Add(time.Second)),
		Cadence: cadence, Longest: fmt.Sprintf("P%dY", maxYears), Location: "begin", Columns: d.columns,
	}, err
}

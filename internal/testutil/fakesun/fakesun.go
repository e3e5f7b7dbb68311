// Package fakesun imitates JSOC, HEK, SWPC and NCEI, quirks and failures included, for tests and trials.
// One base URL serves as the URL setting of every service.
package fakesun

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/magnetogram"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

// Data is what the services know. Any part may be left out, and none may be changed while it is served.
type Data struct {
	// Definitive and NearRealTime are JSOC's two series. A track without positions is served at N60W00,
	// which is within the default angle but far from any flare.
	Definitive, NearRealTime *solar.Archive
	// Flares feeds HEK, SWPC and NCEI. SWPC's feeds freeze at the end of its coverage, if it has any.
	Flares solar.FlareList
	GOES   GOES
	// Spots are the daily region reports, each with a Day at midnight. If nil, they are made from the numbered
	// regions of NearRealTime.
	Spots solar.SpotReports
	// RepeatFrom, if set, is when JSOC's pipeline sticks: each patch's last row comes again under ever newer times.
	RepeatFrom time.Time
	// Maps are the records that have segment files.
	Maps []Maps
}

// Maps is the segment files of one record, in either series.
type Maps struct {
	HARP     solar.HARP
	Time     solar.Instant
	Files    map[magnetogram.Segment][]byte
	Geometry magnetogram.Geometry
}

// Sun is the services as an http.Handler. Its methods may be called while it serves.
type Sun struct {
	mu       sync.Mutex
	data     Data
	now      func() time.Time
	rowCap   int
	services map[upstream.Service]*service
}

type service struct {
	delay                  time.Duration
	fault                  Fault
	faultOn                string
	requests               []string
	inFlight, mostInFlight int
}

// New serves data as of the real time.
func New(data Data) *Sun {
	return &Sun{data: data, now: time.Now, rowCap: 75000, services: map[upstream.Service]*service{
		upstream.JSOC: {}, upstream.HEK: {}, upstream.SWPC: {}, upstream.NCEI: {},
	}}
}

func (s *Sun) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// SetData replaces the data, as a late correction does.
func (s *Sun) SetData(data Data) { s.locked(func() { s.data = data }) }

// SetClock sets the clock. Nothing newer than its reading is served.
func (s *Sun) SetClock(now func() time.Time) { s.locked(func() { s.now = now }) }

// SetTime stops the clock at the given time.
func (s *Sun) SetTime(now time.Time) { s.SetClock(func() time.Time { return now }) }

// SetDelay makes a service lag behind the clock.
func (s *Sun) SetDelay(name upstream.Service, delay time.Duration) {
	s.locked(func() { s.services[name].delay = delay })
}

// SetRowCap sets the number of rows at which JSOC silently cuts a reply.
func (s *Sun) SetRowCap(rows int) { s.locked(func() { s.rowCap = rows }) }

// SetFault makes a service fail, until it is set to Healthy.
func (s *Sun) SetFault(name upstream.Service, fault Fault) { s.SetFaultOn(name, "", fault) }

// SetFaultOn is SetFault for only the requests whose path or query contains the given text.
func (s *Sun) SetFaultOn(name upstream.Service, text string, fault Fault) {
	s.locked(func() { s.services[name].fault, s.services[name].faultOn = fault, text })
}

// Requests returns the path and query of each request that a service has had.
func (s *Sun) Requests(name upstream.Service) (requests []string) {
	s.locked(func() { requests = slices.Clone(s.services[name].requests) })
	return requests
}

// MostInFlight returns the largest number of requests that a service has worked on at once.
func (s *Sun) MostInFlight(name upstream.Service) (most int) {
	s.locked(func() { most = s.services[name].mostInFlight })
	return most
}

// view is the state of things for one request.
type view struct {
	Data
	now    time.Time
	rowCap int
	fault  Fault
	// nearRealTime says which of JSOC's series is asked for.
	nearRealTime bool
}

// answer is a reply with HTTP 200, or with a nil body, 404.
type answer struct {
	body        []byte
	contentType string
	modified    time.Time
}

func route(path string) (upstream.Service, func(*view, *http.Request) answer) {
	switch {
	case strings.HasSuffix(path, "/jsoc_info"):
		return upstream.JSOC, (*view).jsoc
	case strings.HasPrefix(path, "/SUM"):
		return upstream.JSOC, (*view).segment
	case strings.HasSuffix(path, "/her"):
		return upstream.HEK, (*view).hek
	case strings.HasSuffix(path, ".json"):
		return upstream.SWPC, (*view).swpc
	}
	return upstream.NCEI, (*view).ncei
}

// ServeHTTP implements http.Handler.
func (s *Sun) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// JSOC sends each request for a file on to another server, for which a folder stands in here.
	if strings.HasPrefix(r.URL.Path, "/SUM") {
		http.Redirect(w, r, fileServer+r.URL.Path, http.StatusFound)
		return
	}
	r.URL.Path = strings.TrimPrefix(r.URL.Path, fileServer)
	name, serve := route(r.URL.Path)
	state := s.services[name]
	var v view
	var clock func() time.Time
	var delay time.Duration
	s.locked(func() {
		state.requests = append(state.requests, r.URL.RequestURI())
		state.inFlight++
		state.mostInFlight = max(state.mostInFlight, state.inFlight)
		v, clock, delay = view{Data: s.data, rowCap: s.rowCap}, s.now, state.delay
		if strings.Contains(r.URL.RequestURI(), state.faultOn) {
			v.fault = state.fault
		}
	})
	defer s.locked(func() { state.inFlight-- })
	v.now = clock().UTC().Add(-delay)
	v.fault.send(w, r, serve(&v, r))
}

// ended returns the flares that are over and peaked within the closed period, each with all three times.
func (v *view) ended(period solar.Period) []solar.Flare {
	return slices.DeleteFunc(v.flares(period), func(f solar.Flare) bool { return f.End.After(v.now) })
}

func (v *view) flares(period solar.Period) []solar.Flare {
	flares := slices.Clone(v.Flares.Flares.Within(solar.Period{Start: period.Start.Add(-time.Second), End: period.End}))
	for i := range flares {
		flare := &flares[i]
		if flare.Start.IsZero() {
			flare.Start = flare.Peak
		}
		if flare.End.Before(flare.Peak) {
			flare.End = flare.Peak
		}
	}
	return flares
}

// reportedClass is the class in an operational list. BadRecord spoils the middle one of n.
func (v *view) reportedClass(flare solar.Flare, i, n int) string {
	if v.fault == BadRecord && i == n/2 {
		return "?#!"
	}
	return flare.ClassOn(solar.ScaleAsReported).String()
}

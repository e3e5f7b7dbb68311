package fakesun

import (
	"net/http"
	"strings"
)

// Fault is a way in which a service fails.
type Fault string

// Faults after which no answer can be had.
const (
	Healthy Fault = ""
	// Silent sends half of the reply, and then nothing until the client leaves.
	Silent Fault = "Silent"
	// HTML sends a maintenance page with HTTP 200.
	HTML Fault = "HTML"
	// ErrorReply sends an error in JSON with HTTP 200.
	ErrorReply Fault = "ErrorReply"
	// Dropped closes the connection halfway through the reply.
	Dropped Fault = "Dropped"
	// CutOff sends half of the reply as if that were all.
	CutOff Fault = "CutOff"
	// TrailingBytes adds the tail of an older reply.
	TrailingBytes Fault = "TrailingBytes"
	// ChangedShape renames the fields that matter.
	ChangedShape Fault = "ChangedShape"
	// EmptyBody sends HTTP 200 and nothing else.
	EmptyBody Fault = "EmptyBody"
	NotFound  Fault = "NotFound"
	// Outage answers HTTP 503.
	Outage Fault = "Outage"
)

// Faults that leave the answer usable.
const (
	// BadRecord spoils one record in each reply.
	BadRecord Fault = "BadRecord"
	// StrayRecords makes JSOC and HEK add records from after the time asked for.
	StrayRecords Fault = "StrayRecords"
)

// Failures lists the faults after which no answer can be had.
var Failures = []Fault{Silent, HTML, ErrorReply, Dropped, CutOff, TrailingBytes, ChangedShape, EmptyBody, NotFound, Outage}

var reshape = strings.NewReplacer(
	`"T_REC"`, `"TIME"`, `"fl_goescls"`, `"goes_class"`, `"particulars1"`, `"class"`, `"max_class"`, `"peak_class"`,
	`"time_tag"`, `"time"`, `"area"`, `"size"`, `"number_spots"`, `"spots"`, `"m_class_1_day"`, `"m1"`, "time,start_time", "when,from", legacyPrefix, "#",
)

func (f Fault) send(w http.ResponseWriter, r *http.Request, a answer) {
	body := a.body
	switch {
	case f == Outage:
		http.Error(w, "Service Unavailable", http.StatusServiceUnavailable)
		return
	case f == NotFound || body == nil:
		http.NotFound(w, r)
		return
	}
	switch f {
	case Silent, Dropped, CutOff:
		body = body[:len(body)/2]
	case HTML:
		body, a.contentType = []byte("<!DOCTYPE html>\n<html><body><h1>Down for maintenance</h1></body></html>\n"), "text/html"
	case ErrorReply:
		body = []byte(`{"status":1,"error":"could not connect to the database"}`)
	case TrailingBytes:
		body = []byte(string(body) + `0,"status":0}]`)
	case ChangedShape:
		body = []byte(reshape.Replace(string(body)))
	case EmptyBody:
		body = nil
	}
	w.Header().Set("Content-Type", a.contentType)
	if !a.modified.IsZero() {
		w.Header().Set("Last-Modified", a.modified.UTC().Format(http.TimeFormat))
	}
	// A client that has left is no concern of the fake's. Flushing makes the reply chunked, like the real ones.
	_, _ = w.Write(body)
	_ = http.NewResponseController(w).Flush()
	switch f {
	case Silent:
		<-r.Context().Done()
	case Dropped:
		panic(http.ErrAbortHandler)
	}
}

package faults

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// outage is a way in which the store fails.
type outage int

const (
	healthy outage = iota
	// full refuses every write, as MinIO does.
	full
	// unreachable drops every connection.
	unreachable
	// silent answers nothing while the outage lasts.
	silent
	// forgetful carries out each write, and drops the connection in place of the reply.
	forgetful
)

// tripwire stops the first request that matches, until it is released.
type tripwire struct {
	method, folder string
	// after lets the store carry out the request first.
	after           bool
	sprung, release chan struct{}
}

func (t *tripwire) spring() {
	close(t.sprung)
	<-t.release
}

// storeProxy stands between the operator and S3.
type storeProxy struct {
	address, backend string
	// accepted is told of each write and deletion that the store carried out, before the operator is.
	accepted func(key string, body []byte)
	// passing is held for reading by each request on its way through.
	passing sync.RWMutex

	mu       sync.Mutex
	outage   outage
	affected int
	wire     *tripwire
}

func startProxy(t *testing.T, backend string, accepted func(key string, body []byte)) *storeProxy {
	p := &storeProxy{backend: backend, accepted: accepted}
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	t.Cleanup(func() { p.fail(healthy) })
	p.address = server.Listener.Addr().String()
	return p
}

func (p *storeProxy) fail(how outage) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.outage, p.affected = how, 0
}

// state gives the outage, and how many requests it has hit.
func (p *storeProxy) state() (outage, int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.outage, p.affected
}

func (p *storeProxy) arm(wire *tripwire) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wire = wire
}

// fate decides what happens to one request.
func (p *storeProxy) fate(method, key string) (how outage, wire *tripwire) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.wire != nil && p.wire.method == method && strings.HasPrefix(key, p.wire.folder) {
		wire, p.wire = p.wire, nil
	}
	if p.outage == healthy || method != http.MethodPut && (p.outage == full || p.outage == forgetful) {
		return healthy, wire
	}
	p.affected++
	return p.outage, wire
}

func (p *storeProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	_, key, _ := strings.Cut(r.URL.Path, "/"+tenantFolder)
	how, wire := p.fate(r.Method, key)
	switch {
	case wire != nil && !wire.after:
		wire.spring()
		if r.Context().Err() != nil {
			return
		}
	case how == full:
		w.WriteHeader(http.StatusInsufficientStorage)
		_, _ = io.WriteString(w, "<Error><Code>XMinioStorageFull</Code><Message>Storage backend is full.</Message></Error>")
		return
	case how == unreachable:
		panic(http.ErrAbortHandler)
	}
	// A request that was held up arrives late, even if its sender has given up or died.
	for ; how == silent; how, _ = p.state() {
		time.Sleep(10 * time.Millisecond)
	}
	reply, err := p.forward(r, key, body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer reply.Body.Close()
	if wire != nil && wire.after {
		wire.spring()
	}
	if how == forgetful {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), reply.Header)
	w.WriteHeader(reply.StatusCode)
	_, _ = io.Copy(w, reply.Body) // the operator may have been killed
}

// forward outlasts its caller, so that the outcome of every write is known.
func (p *storeProxy) forward(r *http.Request, key string, body []byte) (*http.Response, error) {
	p.passing.RLock()
	defer p.passing.RUnlock()
	out := r.Clone(context.WithoutCancel(r.Context()))
	out.URL.Scheme, out.URL.Host, out.RequestURI, out.Body = "http", p.backend, "", http.NoBody
	if len(body) > 0 {
		out.Body = io.NopCloser(bytes.NewReader(body))
	}
	reply, err := http.DefaultTransport.RoundTrip(out)
	if err == nil && reply.StatusCode < http.StatusMultipleChoices && (r.Method == http.MethodPut || r.Method == http.MethodDelete) {
		p.accepted(key, body)
	}
	return reply, err
}

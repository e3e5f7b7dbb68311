package fakesun

import (
	"context"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

// Server is a Sun on a loopback port.
type Server struct {
	*Sun
	// URL is the URL setting for every service, and Host the entry for the allowed hosts.
	URL, Host string
}

// Start serves data until the test ends.
func Start(t testing.TB, data Data) *Server {
	t.Helper()
	sun := New(data)
	server := httptest.NewServer(sun)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return &Server{Sun: sun, URL: server.URL, Host: server.Listener.Addr().String()}
}

// Options configures a client that may reach the server, follows its clock, and hardly pauses after a failure.
func (s *Server) Options() upstream.Options {
	return upstream.Options{
		AllowedHosts: []string{s.Host},
		Backoff:      time.Millisecond,
		MaxBackoff:   5 * time.Millisecond,
		Now: func() time.Time {
			var clock func() time.Time
			s.locked(func() { clock = s.now })
			return clock()
		},
	}
}

// Flags points every service of flare or the operator at the server.
func (s *Server) Flags() (flags []string) {
	for _, service := range []string{"jsoc", "hek", "swpc", "ncei", "ncei-legacy"} {
		flags = append(flags, "--"+service+"-url="+s.URL)
	}
	return flags
}

// MemoryCache is an upstream.Cache for tests. The zero value is empty.
type MemoryCache struct{ entries sync.Map }

// Load implements upstream.Cache.
func (c *MemoryCache) Load(_ context.Context, key string) ([]byte, bool, error) {
	entry, found := c.entries.Load(key)
	data, _ := entry.([]byte)
	return data, found, nil
}

// Save implements upstream.Cache.
func (c *MemoryCache) Save(_ context.Context, key string, data []byte) error {
	c.entries.Store(key, data)
	return nil
}

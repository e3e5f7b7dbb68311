// Package upstream is the one way out to the solar services. It keeps to allowed hosts, sends one request
// at a time to each service, shares identical requests, and bounds every reply in time and size.
package upstream

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/flare-operator/flare-operator/internal/task"
)

// Service names one of the outside services.
type Service string

// The services.
const (
	JSOC Service = "JSOC"
	HEK  Service = "HEK"
	SWPC Service = "SWPC"
	NCEI Service = "NCEI"
)

// RequestResult says how a request, or a use of the cache, ended.
type RequestResult string

// The outcomes.
const (
	OK          RequestResult = "ok"
	Unreachable RequestResult = "unreachable"
	TimedOut    RequestResult = "timeout"
	HTTPError   RequestResult = "http_error"
	BadReply    RequestResult = "bad_reply"
	Refused     RequestResult = "refused"
	Canceled    RequestResult = "canceled"
	CacheHit    RequestResult = "cache_hit"
	CacheError  RequestResult = "cache_error"
)

// Options configures a Client. Every field may be left zero.
type Options struct {
	// AllowedHosts may be reached besides the public solar services. An entry is "host:port", or
	// "host" for ports 80 and 443.
	AllowedHosts []string
	UserAgent    string
	// Now is the operator's clock, which may start in the past. Waits and deadlines use the real one.
	Now func() time.Time
	// Cache keeps what can no longer change. Without one, nothing is kept.
	Cache Cache
	// Observe is told of each request sent and each use of the cache, from any goroutine.
	Observe func(Service, RequestResult)
	// Relay, if it has a URL, sends every request in place of this client.
	Relay Relay

	// Timeout bounds a request, body included (90 s). An optional request gets a sixth of it.
	Timeout time.Duration
	// Backoff is the pause after a service's first failure (1 s). It doubles up to MaxBackoff (2 min).
	Backoff, MaxBackoff time.Duration
	// LiveWait is the longest that live work waits to be tried again (5 s).
	LiveWait time.Duration
	// ShareFor is how long a reply serves identical requests (1 min). A failure serves for a sixth of it.
	ShareFor time.Duration
}

// Client is safe for concurrent use. A process should have one, since its limits hold only within it.
type Client struct {
	options Options
	allowed map[string]bool
	http    *http.Client

	shared task.Cache[string, any]

	mu    sync.Mutex
	lanes map[laneKey]*lane
}

// New returns a client that takes its proxy from the environment.
func New(options Options) *Client {
	options.UserAgent = cmp.Or(options.UserAgent, "flare-operator")
	options.Timeout = cmp.Or(options.Timeout, 90*time.Second)
	options.Backoff = cmp.Or(options.Backoff, time.Second)
	options.MaxBackoff = cmp.Or(options.MaxBackoff, 2*time.Minute)
	options.LiveWait = cmp.Or(options.LiveWait, 5*time.Second)
	options.ShareFor = cmp.Or(options.ShareFor, time.Minute)
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Observe == nil {
		options.Observe = func(Service, RequestResult) {}
	}
	c := &Client{
		options: options,
		allowed: allowList(options.AllowedHosts),
		lanes:   map[laneKey]*lane{},
		shared:  task.Cache[string, any]{Keep: options.ShareFor, KeepFailure: options.ShareFor / 6, Clock: options.Now},
	}
	c.http = &http.Client{
		CheckRedirect: c.checkRedirect,
		Transport: &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			IdleConnTimeout:        30 * time.Second,
			MaxResponseHeaderBytes: 64 << 10,
		},
	}
	return c
}

// Now reads the operator's clock, in UTC.
func (c *Client) Now() time.Time { return c.options.Now().UTC() }

type liveKey struct{}

// Live marks work that someone is waiting for, such as a forecast. Its requests go ahead of all others.
func Live(ctx context.Context) context.Context { return context.WithValue(ctx, liveKey{}, true) }

func isLive(ctx context.Context) bool { return ctx.Value(liveKey{}) != nil }

package serve

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"math"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/utils/lru"
)

// refusal gives the HTTP status with which a request is turned away, or zero. The rate is counted last, so that
// strangers behind one proxy cannot use up that of the token's holders.
func (s *Server) refusal(header http.Header, r *http.Request, limit *limiter) (code int, why string) {
	switch path, token := r.URL.Path, s.options.Token; {
	case token == nil && !s.options.Public && !isLoopback(r.Host):
		return http.StatusForbidden, "without a token, flare answers only to 127.0.0.1 and localhost"
	case subtle.ConstantTimeCompare([]byte(path[:min(len(path), len(s.root))]), []byte(s.root)) != 1:
		header.Set("Flare-Run", s.run)
		return http.StatusForbidden, "open the whole address that flare ui printed; it changes at each start"
	case token != nil && !token.admits(r):
		header.Set("WWW-Authenticate", `Basic realm="flare", charset="UTF-8"`)
		header.Add("WWW-Authenticate", `Bearer realm="flare"`)
		return http.StatusUnauthorized, "send the token as a bearer token, or as the password of basic authentication"
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		return http.StatusMethodNotAllowed, "flare only shows; use GET"
	case r.ContentLength != 0:
		return http.StatusRequestEntityTooLarge, "a request may have no body"
	case len(r.RequestURI) > maxAddressLen:
		return http.StatusRequestURITooLong, fmt.Sprintf("an address may have at most %d bytes", maxAddressLen)
	case !limit.admits(r):
		header.Set("Retry-After", "1")
		return http.StatusTooManyRequests, fmt.Sprintf("each client may make %g requests of this kind a second", limit.rate)
	}
	return 0, ""
}

// secretRoot is worked out in the same way by the pages' script. The secret is in the path, since a cookie would be sent to
// every other port of the machine too. It ends with the run, since an open page goes on sending it to whoever has the port.
func secretRoot(key, run string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(run))
	return fmt.Sprintf("/%x/", mac.Sum(nil)[:16])
}

// isLoopback takes any port, as through an SSH tunnel. Another name is a web site that resolves to this machine.
func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return err == nil && address.IsLoopback() || strings.EqualFold(name, "localhost")
}

// tokenLife is how soon a changed file, such as a rotated Secret's, takes effect.
const tokenLife = 10 * time.Second

var tokenPattern = regexp.MustCompile(`^[!-~]{1,1000}$`)

// Token is the secret in a file. While the file holds none, nobody is admitted.
type Token struct {
	path string

	mu     sync.Mutex
	digest []byte
	readAt time.Time
}

// ReadToken checks that the file holds a token.
func ReadToken(path string) (*Token, error) {
	token := &Token{path: path}
	return token, token.read()
}

func (t *Token) read() error {
	t.digest, t.readAt = nil, time.Now()
	text, err := os.ReadFile(t.path)
	if err != nil {
		return err
	}
	secret := strings.TrimSpace(string(text))
	if !tokenPattern.MatchString(secret) {
		return fmt.Errorf("%s must hold one word of up to 1,000 ASCII characters, as `openssl rand -hex 32` writes", t.path)
	}
	t.digest = digestOf(secret)
	return nil
}

// digestOf lets secrets be compared in a time that says nothing of their lengths.
func digestOf(secret string) []byte {
	digest := sha256.Sum256([]byte(secret))
	return digest[:]
}

func (t *Token) admits(r *http.Request) bool {
	_, given, _ := r.BasicAuth()
	if scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		given = strings.TrimSpace(bearer)
	}
	digest := digestOf(given)
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.readAt) >= tokenLife {
		_ = t.read() // on failure no digest matches
	}
	return subtle.ConstantTimeCompare(digest, t.digest) == 1
}

// Rates are how many requests a second each client may make.
type Rates struct {
	// Answers is for one forecast's present answer, and Costly for all else: pages, lists and history, and apart from those HAPI.
	Answers, Costly float64
}

// DefaultRates suit one small Pod.
var DefaultRates = Rates{Answers: 20_000, Costly: 50}

// A client may spend some seconds' worth of a rate at once. A HAPI client makes a request for each parameter or each
// day without a pause, and may give up when one is refused.
const usualBurst, hapiBurst = 2, 30

// rememberedClients bounds the memory that rates take.
const rememberedClients = 10_000

type limiter struct {
	rate    float64
	burst   int
	mu      sync.Mutex
	clients *lru.Cache
}

func newLimiter(perSecond, seconds float64) *limiter {
	return &limiter{rate: perSecond, burst: int(min(math.Ceil(seconds*perSecond), math.MaxInt32)), clients: lru.New(rememberedClients)}
}

// admits tells clients apart by their address, and not by a header that they could write themselves.
func (l *limiter) admits(r *http.Request) bool {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // a TCP peer always has one
	client := peer.Addr().Unmap()
	if network, err := client.Prefix(64); err == nil { // with IPv6, one machine has a whole network
		client = network.Addr()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	allowance, known := l.clients.Get(client)
	if !known {
		allowance = rate.NewLimiter(rate.Limit(l.rate), l.burst)
		l.clients.Add(client, allowance)
	}
	return allowance.(*rate.Limiter).Allow()
}

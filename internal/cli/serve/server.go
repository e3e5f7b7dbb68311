package serve

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"golang.org/x/net/netutil"

	"github.com/flare-operator/flare-operator/internal/cli/report"
	"github.com/flare-operator/flare-operator/internal/cli/serve/api"
)

// The limits on what clients can make the server hold.
const (
	maxConnections = 2048
	maxHeaderBytes = 16 << 10
	maxAddressLen  = 2 << 10
)

// Options says what a server shows, and to whom.
type Options struct {
	// Address is a host and a port. With neither a Token nor Public, the host must be a loopback one.
	Address string
	// Key, if set, puts everything under a secret path, which is new for each Server. An open page can work out the
	// path of the next Server that has the same Key.
	Key string
	// Token, if set, must come with every request.
	Token *Token
	// Public lets anyone read, from any address and from any web page.
	Public bool
	Rates  Rates

	Pages *Viewer
	API   *api.API
}

// Server answers for `flare ui` and `flare serve`. It only shows.
type Server struct {
	// URL is the overview's.
	URL string

	options  Options
	viewer   *Viewer
	listener net.Listener
	// root is the overview's path, with a slash at each end. With a Key it follows from run, which is no secret.
	root, run string
}

// Check refuses an address that would show the forecasts to strangers unasked.
func (o Options) Check() error {
	address, err := net.ResolveTCPAddr("tcp", o.Address)
	if err != nil {
		return fmt.Errorf("%w; give an address such as 127.0.0.1:8080", err)
	}
	if !address.IP.IsLoopback() && o.Token == nil && !o.Public {
		return fmt.Errorf("%q can be reached from other machines; give --token-file, or --public to let anyone read", o.Address)
	}
	return nil
}

// Listen opens the address, if that passes Check.
func Listen(options Options) (*Server, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", options.Address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port", err)
	}
	s := newServer(options)
	s.listener, s.URL = listener, "http://"+listener.Addr().String()+s.root
	return s, nil
}

func newServer(options Options) *Server {
	s := &Server{options: options, viewer: options.Pages, root: "/"}
	if options.Key != "" {
		s.run = rand.Text()
		s.root = secretRoot(options.Key, s.run)
	}
	return s
}

// Port is the one that Listen opened.
func (s *Server) Port() int { return s.listener.Addr().(*net.TCPAddr).Port }

// Serve answers until the context ends.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s.handler(), ReadTimeout: readLimit, WriteTimeout: 3 * readLimit, IdleTimeout: time.Minute, MaxHeaderBytes: maxHeaderBytes}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // there is nobody left to tell
	if err := server.Serve(netutil.LimitListener(s.listener, maxConnections)); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) handler() http.Handler {
	below := strings.TrimSuffix(s.root, "/")
	pages, data := http.StripPrefix(below, s.pages()), http.StripPrefix(below, s.options.API)
	rates := s.options.Rates
	answers, costly, hapi := newLimiter(rates.Answers, usualBurst), newLimiter(rates.Costly, usualBurst), newLimiter(rates.Costly, hapiBurst)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", report.Policy+"; frame-ancestors 'none'")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		path, next, limit := strings.TrimPrefix(r.URL.Path, below), pages, costly
		if api.Serves(path) {
			if next = data; s.options.Public {
				w.Header().Set("Access-Control-Allow-Origin", "*")
			}
		}
		if api.IsAnswer(path) {
			limit = answers
		} else if api.IsHAPI(path) {
			limit = hapi
		}
		switch code, why := s.refusal(w.Header(), r, limit); {
		case code == 0:
			next.ServeHTTP(w, r)
		case api.Serves(path):
			api.Refuse(w, path, code, why)
		default:
			http.Error(w, why, code)
		}
	})
}

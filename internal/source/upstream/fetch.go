package upstream

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/flare-operator/flare-operator/internal/task"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	defaultMaxBytes = 16 << 20
	// maxFailures is the run of failures after which a service counts as down, and requests get one try each.
	maxFailures   = 3
	maxRetryAfter = time.Hour
)

// ErrNotFound is wrapped by the error for HTTP 404.
var ErrNotFound = errors.New("HTTP 404 Not Found")

// Request is a GET.
type Request struct {
	Service Service
	URL     *url.URL
	// MaxBytes bounds the reply after decompression. Zero means 16 MiB.
	MaxBytes int64
	// Optional marks a request that the caller can do without. It gets one short try, and its failure
	// delays no other.
	Optional bool
}

// Fetch is Get, shared among callers that ask for the same URL and type.
func Fetch[T any](ctx context.Context, c *Client, request Request, parse func([]byte) (T, error)) (T, error) {
	return Share(ctx, c, "GET "+request.URL.String(), func(ctx context.Context) (T, error) {
		return Get(ctx, c, request, parse)
	})
}

// Get sends a request in its turn and parses the reply, trying again after a failure that may pass.
// Only a URL that is not allowed gives an invalid error: whatever parse rejects is the service's fault.
func Get[T any](ctx context.Context, c *Client, request Request, parse func([]byte) (T, error)) (T, error) {
	var value, none T
	if err := c.permit(request.URL); err != nil {
		c.options.Observe(request.Service, Refused)
		return none, err
	}
	for try := 1; ; try++ {
		result, failures := c.try(ctx, request, func(body []byte) error {
			return task.Guard(func() (err error) { value, err = parse(body); return err })
		})
		if result.err == nil {
			return value, nil
		}
		// A long wait is reported rather than sat out, so that the caller can show why nothing moves.
		slow := result.retryAfter > c.options.LiveWait || (result.outcome == TimedOut && isLive(ctx))
		if !result.transient || slow || max(try, failures) >= maxFailures {
			return none, fmt.Errorf("%s at %s%s: %w", request.Service, request.URL.Host, clean(request.URL.Path, 120), result.err)
		}
		if isLive(ctx) {
			c.laneOf(request).rest(ctx)
		}
	}
}

// try sends a request once, in its turn. It also says how many in a row have now failed at that service.
func (c *Client) try(ctx context.Context, request Request, accept func([]byte) error) (result attempt, failures int) {
	lane := c.laneOf(request)
	if err := lane.enter(ctx); err != nil {
		return attempt{outcome: Canceled, err: err}, 0
	}
	result = c.send(ctx, request, accept)
	if ctx.Err() != nil && result.err != nil {
		result = attempt{outcome: Canceled, err: ctx.Err()}
	}
	result.transient = result.transient && !request.Optional
	failures = lane.leave(result)
	c.options.Observe(request.Service, result.outcome)
	return result, failures
}

// attempt is how one try ended.
type attempt struct {
	outcome RequestResult
	err     error
	// transient failures are tried again, and make the whole service pause.
	transient  bool
	retryAfter time.Duration
}

func (c *Client) send(ctx context.Context, request Request, accept func([]byte) error) attempt {
	if c.options.Relay.URL != "" {
		return c.options.Relay.send(ctx, request, accept)
	}
	timeout := c.options.Timeout
	if request.Optional {
		timeout /= 6
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	broken := func(what string, err error) attempt {
		if wrapper, ok := errors.AsType[*url.Error](err); ok { // its text repeats the whole URL
			err = wrapper.Err
		}
		switch {
		case invalid.Is(err):
			return attempt{outcome: Refused, err: err}
		case ctx.Err() != nil:
			return attempt{outcome: TimedOut, err: fmt.Errorf("no complete reply within %s", timeout), transient: true}
		}
		return attempt{outcome: Unreachable, err: fmt.Errorf("%s: %s", what, Sanitize(err)), transient: true}
	}

	get, err := http.NewRequestWithContext(ctx, http.MethodGet, request.URL.String(), nil)
	if err != nil {
		return broken("cannot be asked", err)
	}
	get.Header.Set("User-Agent", c.options.UserAgent)
	response, err := c.http.Do(get)
	if err != nil {
		return broken("cannot be reached", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return rejection(response)
	}
	limit := cmp.Or(request.MaxBytes, defaultMaxBytes)
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if err != nil {
		return broken("the reply was cut off", err)
	}
	if int64(len(body)) > limit {
		return attempt{outcome: BadReply, err: fmt.Errorf("the reply is larger than the limit of %d bytes", limit)}
	}
	return deliver(body, accept)
}

func deliver(body []byte, accept func([]byte) error) attempt {
	if err := accept(body); err != nil {
		return attempt{outcome: BadReply, err: unreadable(body, err), transient: true}
	}
	return attempt{outcome: OK}
}

// unreadable keeps only the parser's text, so that no mark of invalid input comes through.
func unreadable(body []byte, cause error) error {
	if text := bytes.TrimSpace(body); bytes.HasPrefix(text, []byte("<")) {
		return fmt.Errorf("the reply is a web page, not data: %s", Snippet(text))
	}
	return fmt.Errorf("unusable reply: %s", Sanitize(cause))
}

func rejection(response *http.Response) attempt {
	code := response.StatusCode
	if code == http.StatusNotFound {
		return attempt{outcome: HTTPError, err: ErrNotFound}
	}
	result := attempt{
		outcome:   HTTPError,
		err:       fmt.Errorf("HTTP %d %s", code, http.StatusText(code)),
		transient: code >= http.StatusInternalServerError || code == http.StatusTooManyRequests || code == http.StatusRequestTimeout,
	}
	header := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		result.retryAfter = min(time.Duration(seconds)*time.Second, maxRetryAfter)
	} else if until, err := http.ParseTime(header); err == nil {
		result.retryAfter = min(time.Until(until), maxRetryAfter)
	}
	return result
}

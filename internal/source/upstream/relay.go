package upstream

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/semaphore"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	// relayPatience lets a request outlast a restart or a failover of the relay's process.
	relayPatience   = 15 * time.Minute
	maxRelayedBytes = 64 << 20
	// maxRelayed bounds the replies that the relay holds in memory.
	maxRelayed = 4
)

// Relay is another process's RelayHandler. Processes that send through one keep to its limits together.
type Relay struct {
	URL string
	// Token is sent as the header Authorization, for whatever guards the handler.
	Token string
}

// relayedAttempt is an attempt and its reply, as they travel.
type relayedAttempt struct {
	Body       []byte
	Outcome    RequestResult
	Failure    string
	Transient  bool
	RetryAfter time.Duration
}

// RelayHandler gives each request that it is sent one try, in its turn behind live work.
func (c *Client) RelayHandler() http.Handler {
	room := semaphore.NewWeighted(maxRelayed)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request Request
		err := gob.NewDecoder(http.MaxBytesReader(w, r.Body, 64<<10)).Decode(&request)
		if err != nil || request.URL == nil || !slices.Contains([]Service{JSOC, HEK, SWPC, NCEI}, request.Service) {
			http.Error(w, "this is not a request for a solar service", http.StatusBadRequest)
			return
		}
		if room.Acquire(r.Context(), 1) != nil {
			return // the sender has gone
		}
		defer room.Release(1)
		request.MaxBytes = min(request.MaxBytes, maxRelayedBytes)
		var body []byte
		result := attempt{outcome: Refused, err: c.permit(request.URL)}
		if result.err == nil {
			result, _ = c.try(r.Context(), request, func(whole []byte) error {
				body = whole
				return nil
			})
		}
		answer := relayedAttempt{Body: body, Outcome: result.outcome, Transient: result.transient, RetryAfter: result.retryAfter}
		if result.err != nil {
			answer.Failure = result.err.Error()
		}
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(time.Minute)) // not every writer has one
		_ = gob.NewEncoder(w).Encode(answer)                                            // the sender asks again
	})
}

// relayClient uses no proxy, and has no timeout because a turn may be long in coming.
var relayClient = &http.Client{Transport: &http.Transport{}}

func (r Relay) send(ctx context.Context, request Request, accept func([]byte) error) attempt {
	pauses := &backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, MaxInterval: 5 * time.Second, Multiplier: 1.5}
	answer, err := backoff.Retry(ctx, func() (relayedAttempt, error) { return r.ask(ctx, request) },
		backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(relayPatience))
	switch {
	case err != nil:
		return attempt{outcome: Unreachable, err: fmt.Errorf("the operator does not relay requests: %s", Sanitize(err))}
	case answer.Outcome == OK:
		return deliver(answer.Body, accept)
	case answer.Outcome == Refused:
		err = invalid.Errorf("%s", answer.Failure)
	case answer.Failure == ErrNotFound.Error():
		err = ErrNotFound
	default:
		err = errors.New(answer.Failure)
	}
	return attempt{outcome: answer.Outcome, err: err, transient: answer.Transient, retryAfter: answer.RetryAfter}
}

func (r Relay) ask(ctx context.Context, request Request) (answer relayedAttempt, err error) {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(request); err != nil {
		return answer, backoff.Permanent(err)
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, r.URL, &body)
	if err != nil {
		return answer, backoff.Permanent(err)
	}
	post.Header.Set("Authorization", r.Token)
	response, err := relayClient.Do(post)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return answer, errors.New(response.Status)
	}
	err = gob.NewDecoder(response.Body).Decode(&answer)
	return answer, err
}

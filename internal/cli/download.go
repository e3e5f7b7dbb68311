package cli

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/url"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// longestSilence is how long the operator may send nothing. A whole download may take any time.
const longestSilence = 5 * time.Minute

// follow lets read have what a link from an object's status leads to, through the API server.
func (c *cluster) follow(ctx context.Context, link string, query url.Values, read func(io.Reader) error) error {
	parsed, err := url.Parse(link)
	if link == "" || err != nil || !parsed.Query().Has("signature") {
		return errors.New("the status has no link to it; the operator serves artifacts only with --artifacts-service")
	}
	request := c.rest.Get().RequestURI(parsed.RequestURI())
	for name := range query {
		request = request.Param(name, query.Get(name))
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(longestSilence, func() { cancel(errors.New("the operator has sent nothing for five minutes")) })
	defer silence.Stop()
	body, err := request.Stream(ctx)
	if said, ok := apierrors.StatusCause(err, metav1.CauseTypeUnexpectedServerResponse); ok {
		return fmt.Errorf("reading from the operator: %.500s", said.Message)
	}
	if err != nil {
		return fmt.Errorf("reading from the operator: %w", err)
	}
	defer body.Close()
	return read(watchedReader{body, silence})
}

// watchedReader lets a timer run only while it waits.
type watchedReader struct {
	io.Reader
	silence *time.Timer
}

func (r watchedReader) Read(data []byte) (int, error) {
	r.silence.Reset(longestSilence)
	defer r.silence.Stop()
	return r.Reader.Read(data)
}

func (c *cluster) download(ctx context.Context, w io.Writer, artifact v1alpha1.Artifact) error {
	return c.follow(ctx, artifact.URL, nil, func(body io.Reader) error {
		hash := sha256.New()
		if _, err := io.Copy(io.MultiWriter(w, hash), body); err != nil {
			return fmt.Errorf("the download was cut off: %w", err)
		}
		if fmt.Sprintf("sha256:%x", hash.Sum(nil)) != artifact.Digest {
			return errors.New("the download does not have the digest that the status gives")
		}
		return nil
	})
}

// Card fetches a model's report.
func (c *cluster) Card(ctx context.Context, artifact v1alpha1.Artifact) (*registry.Card, error) {
	var data bytes.Buffer
	if err := c.download(ctx, &data, artifact); err != nil {
		return nil, err
	}
	return registry.DecodeCard(data.Bytes())
}

// Book fetches what a timeline shows of a ledger.
func (c *cluster) Book(ctx context.Context, forecast *v1alpha1.FlareForecast, period solar.Period) (export.Book, error) {
	query := periodQuery(period)
	query.Set("outline", "true")
	return export.Collect(c.parts(ctx, forecast, query))
}

// Ledger streams a period of a ledger.
func (c *cluster) Ledger(ctx context.Context, forecast *v1alpha1.FlareForecast, period solar.Period) export.Parts {
	return c.parts(ctx, forecast, periodQuery(period))
}

func (c *cluster) parts(ctx context.Context, forecast *v1alpha1.FlareForecast, query url.Values) export.Parts {
	return func(yield func(export.Book, error) bool) {
		err := c.follow(ctx, forecast.Status.LedgerURL, query, func(body io.Reader) error {
			export.Receive(body)(yield)
			return nil
		})
		if err != nil {
			yield(export.Book{}, err)
		}
	}
}

func periodQuery(period solar.Period) url.Values {
	query := url.Values{}
	for name, limit := range map[string]time.Time{"from": period.Start, "to": period.End} {
		if !limit.IsZero() {
			query.Set(name, limit.Format(time.RFC3339))
		}
	}
	return query
}

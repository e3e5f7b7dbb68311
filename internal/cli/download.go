package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/export"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

// follow reads a link from an object's status, through the API server.
func (c *cluster) follow(ctx context.Context, link string, period solar.Period) ([]byte, error) {
	parsed, err := url.Parse(link)
	if link == "" || err != nil || !parsed.Query().Has("signature") {
		return nil, errors.New("the status has no link to it; the operator serves artifacts only with --artifacts-service")
	}
	request := c.rest.Get().RequestURI(parsed.RequestURI()).Timeout(5 * time.Minute)
	for name, limit := range map[string]time.Time{"from": period.Start, "to": period.End} {
		if !limit.IsZero() {
			request = request.Param(name, limit.Format(time.RFC3339))
		}
	}
	body, err := request.DoRaw(ctx)
	if err != nil && len(body) > 0 {
		return nil, fmt.Errorf("reading from the operator: %.500s", strings.TrimSpace(string(body)))
	}
	return body, err
}

func (c *cluster) download(ctx context.Context, artifact v1alpha1.Artifact) ([]byte, error) {
	data, err := c.follow(ctx, artifact.URL, solar.Period{})
	if err == nil && store.DigestOf(data) != store.Digest(artifact.Digest) {
		return nil, errors.New("the download does not have the digest that the status gives")
	}
	return data, err
}

func (c *cluster) card(ctx context.Context, artifact v1alpha1.Artifact) (*registry.Card, error) {
	data, err := c.download(ctx, artifact)
	if err != nil {
		return nil, err
	}
	return registry.DecodeCard(data)
}

func (c *cluster) book(ctx context.Context, forecast *v1alpha1.FlareForecast, period solar.Period) (book export.Book, err error) {
	data, err := c.follow(ctx, forecast.Status.LedgerURL, period)
	if err == nil {
		err = json.Unmarshal(data, &book)
	}
	return book, err
}

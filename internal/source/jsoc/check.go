package jsoc

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/fits"
	"github.com/flare-operator/flare-operator/internal/source/magnetogram"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

const newestSlot = "[][$]"

// Check asks for the series' newest slot and one of its maps, and says what came back.
func (s *Source) Check(ctx context.Context) (string, error) {
	rows, err := upstream.Fetch(ctx, s.client, s.list(newestSlot, recordKeys), anyTime.parseTable)
	if err != nil {
		return "", err
	}
	if len(rows.Records) == 0 {
		return "", fmt.Errorf("JSOC has no records in %s", s.series)
	}
	newest := rows.Records[0]
	summary := fmt.Sprintf("%s: the newest slot is %s, %s old, with %d HARPs; HARP %d is at %s with QUALITY %#x and %s %g",
		s.series, newest.Time.TAI(), s.client.Now().Sub(newest.Time.Time()).Round(time.Minute), len(rows.Records),
		newest.HARP, cmp.Or(newest.Position.String(), "no known position"), newest.Quality, solar.Keywords[0], newest.Values[0])
	fetched, err := s.checkMap(ctx)
	if err != nil {
		return summary, fmt.Errorf("fetching a map: %w", err)
	}
	return summary + "; " + fetched, nil
}

// checkMap fetches a file, since those come from another host than the keywords.
func (s *Source) checkMap(ctx context.Context) (string, error) {
	request := s.request(url.Values{"op": {"rs_list"}, "ds": {s.series + newestSlot}, "key": {"HARPNUM"}, "seg": {string(magnetogram.Br)}})
	paths, err := upstream.Get(ctx, s.client, request, func(body []byte) ([]string, error) {
		r, err := parseReply(body)
		if err != nil {
			return nil, err
		}
		cells, err := r.cells(r.Segments, string(magnetogram.Br))
		return slices.DeleteFunc(cells, offline), err
	})
	if err != nil {
		return "", err
	}
	if len(paths) == 0 {
		return "none of the slot's maps is online, so none was fetched", nil
	}
	if err := checkPath(paths[0]); err != nil {
		return "", err
	}
	image, err := upstream.Get(ctx, s.client, s.file(paths[0]), fits.Parse)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("fetched a map of %d by %d pixels", image.Width, image.Height), nil
}

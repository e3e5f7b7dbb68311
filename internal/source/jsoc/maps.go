package jsoc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/magnetogram"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

const maxSegmentBytes = 64 << 20

// segmentPath admits no part that starts with a dot, so a path cannot climb out of /SUM.
var segmentPath = regexp.MustCompile(`^/SUM\w*(/\w[\w.-]*){1,8}$`)

// location is what is needed to fetch and measure one record's maps. Without paths, the record has none.
type location struct {
	paths    map[magnetogram.Segment]string
	geometry magnetogram.Geometry
}

// Features fetches a record's five maps and computes its features, which are then cached.
// The result is shared between callers, so it is read-only.
func (s *Source) Features(ctx context.Context, harp solar.HARP, observed solar.Instant) (map[solar.Feature]float64, error) {
	reading := observed.TAI() / slot * slot
	filter := fmt.Sprintf("[%d][%s]", harp, reading)
	return upstream.Cached(ctx, s.client, upstream.JSOC, s.key("features", filter), func(ctx context.Context) (map[solar.Feature]float64, bool, error) {
		features, err := s.measure(ctx, filter, harp, reading)
		if err != nil {
			return nil, false, fmt.Errorf("maps of HARP %d at %s: %w", harp, reading, err)
		}
		return features, true, nil
	})
}

func (s *Source) measure(ctx context.Context, filter string, harp solar.HARP, reading solar.TAI) (map[solar.Feature]float64, error) {
	names := make([]string, len(magnetogram.Segments))
	for i, segment := range magnetogram.Segments {
		names[i] = string(segment)
	}
	request := s.request(url.Values{
		"op": {"rs_list"}, "ds": {s.series + filter}, "seg": {strings.Join(names, ",")},
		"key": {"HARPNUM,T_REC,CDELT1,RSUN_REF,RSUN_OBS,DSUN_OBS"},
	})
	where, err := upstream.Get(ctx, s.client, request, func(body []byte) (location, error) {
		return parseLocation(body, harp, reading)
	})
	if err != nil {
		return nil, err
	}
	if where.paths == nil {
		return nil, source.ErrNoMaps
	}
	files := map[magnetogram.Segment][]byte{}
	for _, segment := range magnetogram.Segments {
		files[segment], err = upstream.Get(ctx, s.client, s.file(where.paths[segment]), acceptFITS)
		if err != nil {
			return nil, err
		}
	}
	features, err := magnetogram.Features(ctx, files, where.geometry)
	if err != nil && ctx.Err() == nil {
		// Only the text is kept: a damaged download is not the user's invalid input.
		return nil, fmt.Errorf("JSOC sent unusable maps: %s", upstream.Sanitize(err))
	}
	return features, err
}

func (s *Source) file(path string) upstream.Request {
	return upstream.Request{Service: upstream.JSOC, URL: &url.URL{Scheme: s.endpoint.Scheme, Host: s.endpoint.Host, Path: path}, MaxBytes: maxSegmentBytes}
}

// offline reports whether a segment's cell says that JSOC has no file to give.
func offline(cell string) bool { return cell == "NoDataDirectory" || cell == "BadSegLink" }

func checkPath(path string) error {
	if !segmentPath.MatchString(path) {
		return fmt.Errorf("%s is not the path of a map under /SUM", upstream.Snippet(path))
	}
	return nil
}

func acceptFITS(body []byte) ([]byte, error) {
	if !bytes.HasPrefix(body, []byte("SIMPLE  =")) {
		return nil, errors.New("it is not a FITS file")
	}
	return body, nil
}

func parseLocation(body []byte, harp solar.HARP, reading solar.TAI) (location, error) {
	r, err := parseReply(body)
	if err != nil || *r.Count == 0 {
		return location{}, err
	}
	last := func(columns []column, name string) string {
		cells, problem := r.cells(columns, name)
		if problem != nil {
			err = problem
			return ""
		}
		return cells[len(cells)-1]
	}
	usable := true
	size := func(name string) float64 {
		value, _ := parseNumber(last(r.Keywords, name))
		usable = usable && value > 0
		return value
	}
	where := location{
		paths: map[magnetogram.Segment]string{},
		geometry: magnetogram.Geometry{
			CDELT1: size("CDELT1"), RSunRef: size("RSUN_REF"), RSunObs: size("RSUN_OBS"), DSunObs: size("DSUN_OBS"),
		},
	}
	for _, segment := range magnetogram.Segments {
		path := last(r.Segments, string(segment))
		switch {
		case offline(path):
			usable = false
		case err == nil:
			err = checkPath(path)
		}
		where.paths[segment] = path
	}
	sentHARP := last(r.Keywords, "HARPNUM")
	sentTime, _ := parseTime(last(r.Keywords, "T_REC"))
	switch {
	case err != nil:
		return location{}, err
	case sentHARP != fmt.Sprint(harp) || sentTime != reading:
		return location{}, errors.New("it is about another record")
	case !usable:
		return location{}, nil
	}
	return where, nil
}

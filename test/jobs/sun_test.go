package jobs

import (
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/fits/fitstest"
	"github.com/flare-operator/flare-operator/internal/source/magnetogram"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

var (
	simulated = solar.Period{Start: time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC), End: time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)}
	// mapped is the part of it with magnetograms.
	mapped = solar.Period{Start: simulated.Start.AddDate(0, 1, 0), End: simulated.Start.AddDate(0, 1, 21)}
)

// withMaps invents small magnetograms for every twelfth hour. Some records have none, and some blank ones.
func withMaps(sun *simulate.Sun) fakesun.Data {
	data := fakesun.Data{Definitive: sun.Archive, Flares: sun.List}
	n := 0
	for _, track := range sun.Archive.Tracks {
		for _, at := range track.Times {
			if at.TAI()%(12*3600) != 0 || at.Time().Before(mapped.Start) || at.Time().After(mapped.End) {
				continue
			}
			if n++; n%17 == 0 {
				continue
			}
			files := map[magnetogram.Segment][]byte{}
			for i, segment := range magnetogram.Segments {
				files[segment] = fitstest.Image(8, 8, func(x, y float64) float64 {
					switch {
					case segment == magnetogram.Bitmap || segment == magnetogram.ConfDisambig:
						return 90
					case n%23 == 0:
						return math.NaN()
					}
					return 900 * math.Sin(x*float64(i+1)/3+y/2+float64(n))
				})
			}
			data.Maps = append(data.Maps, fakesun.Maps{HARP: track.HARP, Time: at, Files: files})
		}
	}
	return data
}

// services is a fake Sun that can hold back its magnetograms.
type services struct {
	*fakesun.Sun
	url string
	// allowance is how many more files are served before requests wait for resume to be closed.
	allowance atomic.Int64
	resume    chan struct{}
}

func startServices(t *testing.T, data fakesun.Data) *services {
	s := &services{Sun: fakesun.New(data), resume: make(chan struct{})}
	// The clock is read while a request is in flight, so its delay makes any overlap show.
	s.SetClock(func() time.Time {
		time.Sleep(time.Millisecond)
		return time.Now()
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/SUM") && s.allowance.Add(-1) < 0 {
			select {
			case <-s.resume:
			case <-r.Context().Done():
				return
			}
		}
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

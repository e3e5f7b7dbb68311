package swpc_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

type emptyList struct{}

func (emptyList) Flares(context.Context, solar.Period) (solar.FlareList, error) {
	return solar.FlareList{}, nil
}

func TestAnotherServicesListGetsTheFluxAndItsFlares(t *testing.T) {
	server := sunWith(t, fakesun.GOES{}, flareAt(100, 2*solar.ClassM), flareAt(-4, solar.ClassX))
	list, err := open(t, server, noon).WithXRays(emptyList{}).Flares(t.Context(), solar.Period{})
	if err != nil || list.Flux.Class.String() != "M3.1" || list.Flares[0].Class.String() != "M2.0" || !list.Flares[len(list.Flares)-1].Ongoing {
		t.Errorf("got %+v, %v", list, err)
	}
	if len(list.Coverage) != 1 || !list.Coverage[0].End.Equal(noon) {
		t.Errorf("the flux vouches for %v", list.Coverage)
	}
	list, err = open(t, server, noon.AddDate(0, 0, -3)).WithXRays(emptyList{}).Flares(t.Context(), solar.Period{})
	if err != nil || list.Flux != nil || len(list.Flares) > 0 {
		t.Errorf("a replay got %+v, %v", list, err)
	}
}

func TestTheWatcherTellsOfTheFluxWithoutWaitingForTheLists(t *testing.T) {
	server := sunWith(t, fakesun.GOES{}, flareAt(2, solar.ClassX))
	server.SetFaultOn(upstream.SWPC, "edited", fakesun.Silent)
	ctx, stop := context.WithCancel(t.Context())
	var told []swpc.News
	open(t, server, noon).Watch(ctx, nil, func(news swpc.News) {
		told = append(told, news)
		stop()
	})
	if first := told[0]; first.Highest(ago(5)).String() != "X1.0" || first.Highest(noon) != 0 || !first.ReadAt.IsZero() {
		t.Errorf("it first told of %s, read at %s", first.Highest(ago(5)), first.ReadAt)
	}
}

func TestTheWatcherTellsOfAListedFlareWhileTheFluxIsOut(t *testing.T) {
	out := map[fakesun.Satellite]solar.Period{fakesun.Primary: {Start: ago(-5)}, fakesun.Secondary: {Start: ago(-5)}}
	server, clock, prompt := sunWith(t, fakesun.GOES{Gaps: out}, flareAt(-400, solar.ClassX)), noon, make(chan struct{}, 1)
	options := server.Options()
	options.Now = func() time.Time { return clock }
	feeds, err := swpc.New(upstream.New(options), server.URL)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	var before swpc.News
	feeds.Watch(ctx, prompt, func(news swpc.News) {
		switch {
		case news.ReadAt.Equal(noon) && clock.Equal(noon):
			before, clock = news, ago(-402)
			server.SetTime(clock)
			prompt <- struct{}{}
		case news.ReadAt.After(noon):
			if stop(); news.Flux != before.Flux || news.Version == before.Version || !news.FlaredAfter(noon) {
				t.Errorf("with the flux at %v, it told of no new flare", news.Flux)
			}
		}
	})
}

// The flare here is made up, and served by a fake of SWPC whose lists have stopped.
func ExampleSource_Flares() {
	sun := fakesun.New(fakesun.Data{
		Flares: solar.FlareList{Flares: solar.Flares{flareAt(200, solar.ClassC), flareAt(0, 2*solar.ClassX)}},
		GOES:   fakesun.GOES{ListsFrozenAt: ago(60)},
	})
	sun.SetTime(noon)
	server := httptest.NewServer(sun)
	defer server.Close()
	client := upstream.New(upstream.Options{AllowedHosts: []string{server.Listener.Addr().String()}, Now: func() time.Time { return noon }})
	feeds, _ := swpc.New(client, server.URL)

	list, err := feeds.Flares(context.Background(), solar.Period{})
	newest := list.Flares[len(list.Flares)-1]
	fmt.Println(list.Flux.Class, newest.Class, newest.Ongoing, err)
	// Output: X2.0 X2.0 true <nil>
}

package ui

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// visit is one reader's errand, at one width.
type visit struct {
	*browser
	*cluster
}

func (v visit) show(t *testing.T, page string) {
	t.Helper()
	address, _ := v.serve(t)
	v.open(t, address+page)
}

func TestErrands(t *testing.T) {
	b := startBrowser(t)
	for name, errand := range map[string]func(visit, *testing.T){
		"overview": visit.overview, "plan": visit.plan, "why": visit.why, "disk": visit.disk, "last-day": visit.lastDay,
		"stay": visit.stay, "restart": visit.restart, "missing": visit.missing, "dark": visit.dark,
	} {
		t.Run(name, func(t *testing.T) {
			for _, width := range []int{phone, desk} {
				b.resize(t, width)
				errand(visit{b, newCluster(t)}, t)
				b.checkWidth(t, width)
			}
		})
	}
}

func TestTheBoardFitsAWall(t *testing.T) {
	v := visit{startBrowser(t), newCluster(t)}
	v.show(t, forecastPage)
	for _, theme := range []string{"light", "dark"} {
		t.Run(theme, func(t *testing.T) {
			v.setTheme(t, theme)
			v.checkWidth(t, wall)
			v.wantTrue(t, "[...document.querySelectorAll('.board svg')].filter(svg => svg.getBoundingClientRect().bottom <= innerHeight).length == 3")
		})
	}
}

func TestTheLongestChanceFitsItsCell(t *testing.T) {
	v := visit{startBrowser(t), newCluster(t)}
	v.forecast.Status.Outlook.Grid[3].Next1h = 0.0001
	v.show(t, forecastPage)
	v.wantText(t, "<0.1%")
	for _, width := range []int{320, phone, 900, 1280, wall} {
		v.checkWidth(t, width)
		v.wantTrue(t, "[...document.querySelectorAll('.outlook tbody :is(th, td)')].every(cell => cell.scrollWidth <= cell.clientWidth)")
	}
}

func (v visit) overview(t *testing.T) {
	quiet, late := newCluster(t), newCluster(t)
	quiet.clear(time.Hour)
	late.clear(0)
	quiet.forecast.Name, late.forecast.Name, late.dataset.Name = "a-quiet", "z-late", "z-broken"
	mark(late.dataset, v1alpha1.ConditionReady, metav1.ConditionFalse, "no such file")
	v.others = []v1alpha1.Object{quiet.forecast, late.forecast, late.dataset}
	v.show(t, "")
	v.wantTrue(t, `[...document.querySelectorAll('.card h4')].map(h => h.innerText.match(/default.(\S+)/)[1]).join() == 'z-late,z-broken,m-class,a-quiet,m-class,m-class'`)
	status := v.forecast.Status
	v.wantText(t, "Needs attention", "Day\u00a03", solar.Percent(status.Outlook.Grid[3].Day3), "Top region", status.TopRegion+" (", "magnetograms\u00a021m")
	v.wantTrue(t, "document.querySelectorAll('.outlook').length == 2")
	v.wantTrue(t, "document.querySelectorAll('.good').length == 1 && document.body.innerText.split('✓').length == 2")
}

func (v visit) plan(t *testing.T) {
	risk := allclear.Judge(v.forecast, allclear.Question{Now: now, Work: 12 * time.Hour, Class: solar.ClassX, Below: 0.5}).Risk
	v.show(t, forecastPage)
	v.wantText(t, "M1.0+ during 6 h", "Lowest:")
	v.evaluate(t, `Object.entries({class: 'X1.0', for: '12h'}).forEach(([name, value]) => {
		const select = document.forms[0].elements[name]
		select.value = value
		select.dispatchEvent(new Event('change', {bubbles: true}))
	})`)
	v.awaitText(t, "X1.0+ during 12 h")
	v.wantText(t, "Starting now: "+solar.Percent(risk.Probability))
	v.wantTrue(t, "location.search == '?class=X1.0&for=12h'")
	v.wantTrue(t, "document.querySelector('.plan tbody tr:last-child th').textContent == '2025-03-11 12:00 UTC'") // the work ends at 96 h
}

func (v visit) why(t *testing.T) {
	top := v.forecast.Status.Predictions[0]
	v.show(t, forecastPage)
	v.wantText(t, top.Why[1:], "True skill statistic", "Brier skill score", "HMI Active Region Patch", "!"+string(top.Drivers[0].Feature))
	v.evaluate(t, "document.querySelector('.regions summary').click()")
	v.wantText(t, "Raises the risk", string(top.Drivers[0].Feature)+" is ", "Within 24 h")
}

// overlappingTexts lists the pairs of texts on the disk that touch.
const overlappingTexts = `[...document.querySelectorAll('#forecast-1-sun text')].flatMap((a, i, all) => all.slice(0, i).filter(b => {
	const p = a.getBoundingClientRect(), q = b.getBoundingClientRect()
	return p.left + 1 < q.right && q.left + 1 < p.right && p.top + 1 < q.bottom && q.top + 1 < p.bottom
}).map(b => a.textContent + '/' + b.textContent))`

func (v visit) disk(t *testing.T) {
	status := &v.forecast.Status
	status.Target, status.Predictions, status.Unscored = "X1.0+/24h", nil, nil
	want := []string{"0.9", "0.4", "0.1", ".04", "<.01"}
	for i, chance := range []float64{0.009, 0.004, 0.001, 0.0004, 0.00001} {
		for j, place := range []string{"N15E09", "S10W88"} {
			number := int32(14000 + 2*i + j)
			status.Predictions = append(status.Predictions, v1alpha1.Prediction{Region: v1alpha1.Region{NOAA: []int32{number}, Location: place}, Probability: &chance, Alarm: i < 2})
			want = append(want, fmt.Sprint(number))
		}
	}
	v.show(t, forecastPage)
	for _, text := range want {
		v.wantTrue(t, fmt.Sprintf("[...document.querySelectorAll('#forecast-1-sun text')].some(text => text.textContent == %q)", text))
	}
	if touching := v.evaluate(t, overlappingTexts); touching != "" {
		t.Errorf("texts lie on each other: %s", touching)
	}
	v.wantTrue(t, "new Set([...document.querySelectorAll('.chance')].map(chance => chance.className)).size == 3")
}

// lastDay has a flare that verification has not read, and then one from the years of NOAA's old scale.
func (v visit) lastDay(t *testing.T) {
	v.book.Entries = slices.Clone(v.book.Entries)
	newest := &v.book.Entries[len(v.book.Entries)-1]
	newest.LastDay, newest.Flux = new(*newest.LastDay), &solar.XRayFlux{Class: 7 * solar.ClassX}
	newest.LastDay.Flares = append(slices.Clone(newest.LastDay.Flares), solar.Flare{Peak: newest.IssuedAt, Class: 7 * solar.ClassX, Scale: solar.ScaleCurrent, Ongoing: true})
	addXRays(&newest.Forecast)
	v.show(t, forecastPage)
	v.evaluate(t, "document.querySelectorAll('details').forEach(details => details.open = true)")
	v.wantText(t, "X-ray flux and flares", "X-rays at X7.0", "the largest X7.0 at 00:00", "X7.0, in progress", "!today's scale")
	v.wantTrue(t, "document.querySelector('#forecast-1-history').innerText.includes('X7.0')")
	v.wantTrue(t, "[...document.querySelectorAll('#forecast-1-last-day text')].some(text => text.textContent == 'A')") // a quiet Sun's flux
	v.wantTrue(t, "document.body.innerText.split('All-clears').length == 2")

	old := visit{v.browser, newCluster(t)}
	old.now = time.Date(2015, time.March, 11, 17, 0, 0, 0, time.UTC)
	entry := *newest
	entry.IssuedAt, entry.Flux = old.now, nil
	entry.LastDay = &forecast.LastDay{Flares: solar.Flares{{Peak: old.now.Add(-38 * time.Minute), Class: 3 * solar.ClassX, Scale: solar.ScaleCurrent}}}
	old.book.Entries, old.book.Flares = append(v.book.Entries[:0:0], entry), nil
	old.show(t, forecastPage)
	v.wantText(t, "X2.1 (X3.0 on today's scale)", "scaled the flux by 0.7", "The list has gaps")
}

// stay waits for the page's own update, which adds a banner and takes a region away.
func (v visit) stay(t *testing.T) {
	var reads atomic.Int32
	v.onGet = func(context.Context) error {
		if reads.Add(1) == 2 {
			v.forecast.Spec.Suspend, v.forecast.Status.Predictions = true, v.forecast.Status.Predictions[1:]
		}
		return nil
	}
	v.show(t, forecastPage)
	v.evaluate(t, `(window.lists = ['#forecast-1-history details', '#forecast-1-last-day details', '.regions details:nth-child(2)'].map(s => document.querySelector(s)),
		lists.forEach(list => list.open = true), window.link = document.querySelector('article section a'), link.focus())`)
	v.awaitText(t, "forecasts are suspended")
	v.wantTrue(t, "lists.every(list => list.isConnected && list.open) && document.activeElement == link && scrollY > 0")
	v.wantTrue(t, "document.querySelectorAll('details[open]').length == 3")
}

func (v visit) restart(t *testing.T) {
	v.clear(time.Hour)
	address, stop := v.serve(t)
	v.open(t, address+forecastPage)
	v.awaitText(t, "ALL CLEAR")
	stop()
	v.evaluate(t, updateNow)
	v.await(t, covered)
	before, err := url.Parse(address)
	must(t, err)
	newCluster(t).serveAt(t, before.Host, "")
	v.awaitText(t, "NOT CLEAR")
}

// While `flare ui` is stopped, another program has its port, and answers with a page that says all clear.
func TestAStrangerOnThePortLearnsNothingAndIsNotBelieved(t *testing.T) {
	v, quiet := visit{startBrowser(t), newCluster(t)}, newCluster(t)
	quiet.clear(time.Hour)
	elsewhere, _ := quiet.serve(t)
	address, stop := v.serveAt(t, "127.0.0.1:0", "KEY")
	v.open(t, address+forecastPage+"?for=2h")
	stop()
	host := strings.Split(address, "/")[2]

	var listener net.Listener
	testcluster.Eventually(t, "the port", func() bool {
		listener, _ = net.Listen("tcp", host)
		return listener != nil
	})
	heard := make(chan string, 100)
	stranger := &httptest.Server{Listener: listener, Config: &http.Server{Handler: &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			heard <- r.In.URL.Path
			r.Out.URL, _ = url.Parse(elsewhere + forecastPage)
		},
		ModifyResponse: func(r *http.Response) error { r.Header.Set("Flare-Run", "a guess"); return nil },
	}}}
	stranger.Start()
	v.evaluate(t, updateNow)
	paths := []string{<-heard, <-heard}
	v.await(t, covered)
	v.wantText(t, "!ALL CLEAR")
	stranger.Close()

	address, _ = v.serveAt(t, host, "KEY")
	v.awaitText(t, "NOT CLEAR")
	v.wantTrue(t, fmt.Sprintf("location.href == %q && document.querySelector('header a').href == %q", address+forecastPage+"?for=2h", address))
	for _, path := range paths {
		v.open(t, "http://"+host+path)
		v.wantText(t, "open the whole address")
	}
}

func (v visit) missing(t *testing.T) {
	v.forecast.Spec.ModelRef.Name = "gone"
	v.show(t, forecastPage)
	v.evaluate(t, "document.querySelector('article section a').click()")
	v.awaitLoad(t)
	v.wantText(t, "Does not exist", "no FlareModel gone", "correct spec.modelRef.name", "!could not read", "!Look in another namespace")
}

func (b *browser) setTheme(t *testing.T, theme string) {
	t.Helper()
	b.call(t, "Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": theme}}}, nil)
}

func (v visit) dark(t *testing.T) {
	const paper, turned = "getComputedStyle(document.body).backgroundColor", "(getComputedStyle(document.querySelector('svg')).filter != 'none')"
	for _, page := range []string{modelPage, forecastPage} {
		v.show(t, page)
		v.call(t, "Emulation.setEmulatedMedia", object{"media": "print", "features": []object{{"name": "prefers-color-scheme", "value": "dark"}}}, nil)
		v.wantTrue(t, paper+" == 'rgb(255, 255, 255)' && !"+turned)
		v.setTheme(t, "dark")
		v.wantTrue(t, paper+" == 'rgb(18, 18, 18)' && "+turned)
	}
	t.Cleanup(func() { v.setTheme(t, "light") })
}

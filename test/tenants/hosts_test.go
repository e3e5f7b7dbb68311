package tenants

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/simulate"
)

func TestOnlyAllowedHostsAreReached(t *testing.T) {
	s := newSite(t)
	earlier, folder := start.AddDate(-10, 0, 0), filepath.Join(s.dataDir, "2015") // the legacy reports end in 2016
	s.must(errors.Join(os.Mkdir(folder, 0o700), simulate.New(0, solar.Period{Start: earlier.AddDate(0, -2, 0), End: earlier}).WriteFiles(folder)))
	forbidden := s.serve(s.services)
	redirecting := s.serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, forbidden.URL+r.URL.RequestURI(), http.StatusFound)
	}))
	s.up("--allow-host", redirecting.host)
	s.await(model(s, "tenant/model", builtIn), v1alpha1.ConditionReady)

	const period = ", start: '2025-03-01', end: '2025-03-02'"
	fields := []field{
		{dataset, "sharp: {url: %q}, flares: {files: [flares.csv]}" + period},
		{dataset, fromFiles + ", crossCheck: {against: {url: %q}}" + period},
		{dataset, "sharp: {files: [2015/sharp.csv]}, flares: {service: NCEILegacy, url: %q}, start: '2015-03-01', end: '2015-03-02'"},
		{forecast, "sharp: {url: %q}"},
		{forecast, "flares: {url: %q}"},
		{forecast, "flares: {service: HEK, url: %q}"},
	}
	for _, service := range []string{"HEK", "SWPC", "NCEI"} {
		fields = append(fields, field{dataset, "sharp: {files: [sharp.csv]}, flares: {service: " + service + ", url: %q}" + period})
	}
	const password = "hunter2"
	count := 0
	for address, want := range map[string]string{
		forbidden.URL:   "is not allowed",
		redirecting.URL: "is not allowed",
		"http://" + s.services.Host + "@" + forbidden.host:        "user name or password",
		"http://user:" + password + "@" + s.services.Host:         "user name or password",
		"http://user:" + password + "%zz@" + s.services.Host:      "cannot be read",
		forbidden.URL + "#@" + s.services.Host:                    "is not allowed",
		forbidden.URL + "/" + s.services.Host:                     "is not allowed",
		"//" + forbidden.host:                                     "must start with http",
		"file://" + s.dataDir + "/flares.csv":                     "must start with http",
		s.services.URL + "/?next=" + forbidden.URL + "/jsoc_info": "has a query",
	} {
		for _, takes := range fields {
			count++
			message := s.refusal(takes.apply(s, fmt.Sprint("tenant/url-", count), fmt.Sprintf(takes.spec, address)))
			if !strings.Contains(message, want) || strings.Contains(message, password) {
				t.Errorf("%s with %s gives %q, want %q and no password", takes.spec, address, message, want)
			}
		}
	}
	if redirecting.requests.Load() == 0 || forbidden.requests.Load() != 0 {
		t.Errorf("the allowed host had %d requests, and the forbidden one %d", redirecting.requests.Load(), forbidden.requests.Load())
	}
}

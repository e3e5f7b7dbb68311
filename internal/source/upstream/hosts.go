package upstream

import (
	"cmp"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// publicHosts includes jsoc1, to which JSOC redirects every magnetogram.
var publicHosts = []string{
	"jsoc.stanford.edu", "jsoc1.stanford.edu", "www.lmsal.com", "services.swpc.noaa.gov", "www.ngdc.noaa.gov", "data.ngdc.noaa.gov",
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

const maxRedirects = 5

func allowList(extra []string) map[string]bool {
	allowed := map[string]bool{}
	for _, entry := range slices.Concat(publicHosts, extra) {
		entry = strings.ToLower(strings.TrimSpace(entry))
		if _, _, err := net.SplitHostPort(entry); err == nil {
			allowed[entry] = true
			continue
		}
		for _, port := range defaultPorts {
			allowed[net.JoinHostPort(strings.Trim(entry, "[]"), port)] = true
		}
	}
	return allowed
}

func hostPort(address *url.URL) string {
	return net.JoinHostPort(strings.ToLower(address.Hostname()), cmp.Or(address.Port(), defaultPorts[address.Scheme]))
}

// Endpoint checks a service's URL setting. An empty one is the public default, and one that names only a
// host takes the default's path.
func (c *Client) Endpoint(setting, public string) (*url.URL, error) {
	address, err := url.Parse(cmp.Or(setting, public))
	if err != nil {
		// The setting is not quoted, as it may hold a password.
		return nil, invalid.Errorf("the service's URL cannot be read; write it like %s", public)
	}
	if err := c.permit(address); err != nil {
		return nil, err
	}
	if address.RawQuery != "" || address.Fragment != "" {
		return nil, invalid.Errorf("the service's URL has a query or fragment; write it like %s", public)
	}
	if strings.Trim(address.Path, "/") == "" {
		standard, _ := url.Parse(public) // one of our constants
		address.Path = standard.Path
	}
	return address, nil
}

func (c *Client) permit(address *url.URL) error {
	switch {
	case defaultPorts[address.Scheme] == "" || address.Hostname() == "":
		return invalid.Errorf("a service's URL must start with http:// or https:// and name a host")
	case address.User != nil:
		return invalid.Errorf("a service's URL may not hold a user name or password; remove them")
	case !c.allowed[hostPort(address)]:
		return invalid.Errorf("host %s is not allowed; use a public solar service, or ask the administrator to add it to the allowed hosts",
			Snippet(hostPort(address)))
	}
	return nil
}

func (c *Client) checkRedirect(next *http.Request, via []*http.Request) error {
	if err := c.permit(next.URL); err != nil {
		return invalid.Errorf("redirected: %w", err)
	}
	if len(via) > maxRedirects {
		return errors.New("too many redirects")
	}
	if via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("redirected from https to plain http")
	}
	return nil
}

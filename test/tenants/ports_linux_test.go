package tenants

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

// listeners gives the TCP addresses at which the site's process listens, as the kernel prints them.
func (s *site) listeners() (addresses []string) {
	folder, sockets := fmt.Sprint("/proc/", s.process.Process.Pid), map[string]bool{}
	descriptors, err := filepath.Glob(folder + "/fd/*")
	s.must(err)
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor) // it may have been closed
		sockets[target] = true
	}
	for _, table := range []string{"tcp", "tcp6"} {
		text, _ := os.ReadFile(folder + "/net/" + table) // a kernel may lack IPv6
		for line := range strings.Lines(string(text)) {
			const listening = "0A"
			if cells := strings.Fields(line); cells[3] == listening && sockets["socket:["+cells[9]+"]"] {
				addresses = append(addresses, cells[1])
			}
		}
	}
	return addresses
}

func TestALocalInstallationAdmitsOnlyItsOwner(t *testing.T) {
	s := newSite(t).up()
	trained := apply[v1alpha1.FlareModel](s, "default/model", builtIn)
	s.await(trained, v1alpha1.ConditionServing)

	const loopback = "0100007F:"
	if addresses := s.listeners(); len(addresses) != 1 || !strings.HasPrefix(addresses[0], loopback) {
		t.Errorf("it listens at %v, want one port on loopback", addresses)
	}
	info, err := os.Stat(s.kubeconfig)
	s.must(err)
	if info.Mode().Perm()&0o077 != 0 {
		t.Errorf("the kubeconfig has mode %s", info.Mode())
	}
	anonymous, wrong := rest.AnonymousClientConfig(s.config), rest.AnonymousClientConfig(s.config)
	wrong.BearerToken = "wrong"
	for _, path := range []string{"/apis", "/apis/flare-operator.io/v1alpha1/flaremodels", "/metrics", trained.Status.Serving.URL} {
		for config, want := range map[*rest.Config]int{s.config: http.StatusOK, anonymous: http.StatusUnauthorized, wrong: http.StatusUnauthorized} {
			if got, _ := s.get(config, path); got != want {
				t.Errorf("%s gives HTTP %d, want %d", path, got, want)
			}
		}
	}
}

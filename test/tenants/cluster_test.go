package tenants

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// lastHop stands in for the network from the API server to a Pod, since Kubernetes lets no Service lead to
// loopback. Every request goes to the real API server first, with the user's certificate. Only one that it
// has authorised, and then found no endpoint for, goes on to the operator.
type lastHop struct {
	asUser   http.RoundTripper
	operator string
}

func (h lastHop) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := h.asUser.RoundTrip(request)
	if err != nil || reply.StatusCode != http.StatusServiceUnavailable {
		return reply, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	_, link, proxied := strings.Cut(request.URL.RequestURI(), "/proxy")
	if err != nil || !proxied || !bytes.Contains(body, []byte("no endpoints available")) {
		reply.Body = io.NopCloser(bytes.NewReader(body))
		return reply, err
	}
	return http.Get("http://" + h.operator + link)
}

// logIn gives a kubeconfig for a user who has a client certificate.
func (s *site) logIn(cluster *testcluster.Cluster, name, operator string) string {
	user, err := cluster.Environment.AddUser(envtest.User{Name: name}, nil)
	s.must(err)
	asUser, err := rest.TransportFor(user.Config())
	s.must(err)
	server, err := url.Parse(user.Config().Host)
	s.must(err)
	front := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(server) }, Transport: lastHop{asUser, operator},
	})
	s.Cleanup(front.Close)
	config, err := clientcmd.Load(cluster.Environment.KubeConfig)
	s.must(err)
	clear(config.AuthInfos)
	for _, entry := range config.Clusters {
		entry.Server, entry.CertificateAuthorityData = front.URL, nil
	}
	for _, entry := range config.Contexts {
		entry.AuthInfo = ""
	}
	path := filepath.Join(s.TempDir(), "kubeconfig")
	s.must(clientcmd.WriteToFile(*config, path))
	return path
}

func TestOnlyWhoMayReadANamespaceGetsItsArtifacts(t *testing.T) {
	cluster, s, artifacts := testcluster.Start(t), newSite(t), testcluster.FreeAddress(t)
	s.process = testcluster.Run(t, exec.Command(testcluster.BuildOperator(t), append(s.flags(),
		"--kubeconfig", cluster.InstallOperatorRights(), "--store", t.TempDir(),
		"--artifacts-bind-address", artifacts, "--artifacts-service", "flare-system/flare-operator:artifacts")...))
	cluster.Kubectl("apply", "-f", testcluster.Repository("config", "rbac", "serving.yaml"), "-f", testcluster.Repository("config", "rbac", "users.yaml"))
	cluster.Kubectl("create", "-f", "testdata/cluster.yaml")
	s.connect(cluster.Kubeconfig)
	dataset(s, "owner/rows", fromFiles+", cadence: 6h")
	trained := apply[v1alpha1.FlareModel](s, "owner/model", "datasetRef: {name: rows}, tuning: {c: [1]}")
	s.await(forecast(s, "owner/hourly", ""), v1alpha1.ConditionDataFresh)
	s.await(trained, v1alpha1.ConditionServing)

	reader, stranger := s.logIn(cluster, "reader", artifacts), s.logIn(cluster, "stranger", artifacts)
	for command, want := range map[string]string{
		"report -o -":            "<html",
		"export forecast/hourly": trained.Status.Serving.Digest,
		"export model/model":     "pretrained: {file:",
		"export dataset/rows":    "PAR1",
	} {
		arguments := append(strings.Fields(command), "-n", "owner")
		if printed, err := s.flare(reader, arguments...); err != nil || !strings.Contains(printed, want) {
			t.Errorf("flare %s for the reader: %v\n%.500s", command, err, printed)
		}
		if printed, err := s.flare(stranger, arguments...); err == nil || !strings.Contains(printed, `User "stranger" cannot`) {
			t.Errorf("flare %s for the stranger: %v\n%.500s", command, err, printed)
		}
	}

	// The stranger may use the proxy, so without the status it is the signature that keeps them out.
	asStranger, err := clientcmd.BuildConfigFromFlags("", stranger)
	s.must(err)
	unsigned, _, _ := strings.Cut(trained.Status.Serving.URL, "?")
	if status, body := s.get(asStranger, unsigned); status != http.StatusForbidden || !strings.Contains(body, "not signed") {
		t.Errorf("an unsigned link gives HTTP %d: %.200s", status, body)
	}
	if status, body := s.get(rest.AnonymousClientConfig(s.config), trained.Status.Serving.URL); status != http.StatusUnauthorized && status != http.StatusForbidden {
		t.Errorf("a signed link gives an anonymous caller HTTP %d: %.200s", status, body)
	}
}

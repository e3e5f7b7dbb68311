package operate_test

import (
	"crypto/tls"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// No model exists, so these forecasts ask nothing of any service.
const forecasts = `
{apiVersion: flare-operator.io/v1alpha1, kind: FlareForecast, spec: {modelRef: {name: none}},
 metadata: {name: ours, namespace: default, labels: {flare-operator.io/shard: b}}}
---
{apiVersion: flare-operator.io/v1alpha1, kind: FlareForecast, spec: {modelRef: {name: none}},
 metadata: {name: unsharded, namespace: default}}
---
{apiVersion: flare-operator.io/v1alpha1, kind: FlareForecast, spec: {modelRef: {name: none}},
 metadata: {name: unwatched, namespace: flare-system, labels: {flare-operator.io/shard: b}}}
`

func TestShardServesItsMetricsToThoseAllowed(t *testing.T) {
	cluster, dir, address := testcluster.Start(t), t.TempDir(), testcluster.FreeAddress(t)
	kubeconfig := cluster.InstallOperatorRights()
	must(t, os.WriteFile(dir+"/forecasts.yaml", []byte(forecasts), 0o600))
	for _, command := range []string{
		"apply -f " + dir + "/forecasts.yaml",
		"create clusterrolebinding review --clusterrole system:auth-delegator --serviceaccount flare-system:flare-operator",
		"create serviceaccount scraper", "create serviceaccount stranger",
		"create clusterrole scrape --verb get --non-resource-url /metrics",
		"create clusterrolebinding scrape --clusterrole scrape --serviceaccount default:scraper",
	} {
		cluster.Kubectl(strings.Fields(command)...)
	}
	scraper, stranger := cluster.Kubectl("create", "token", "scraper"), cluster.Kubectl("create", "token", "stranger")
	arguments := []string{
		"--kubeconfig", kubeconfig, "--store", dir + "/store", "--shard=b", "--watch-namespace=default", "--artifact-retention=30d",
		"--leader-elect", "--leader-election-namespace=flare-system", "--metrics-bind-address", address,
	}
	nowhere := "=http://" + testcluster.FreeAddress(t)
	for _, service := range []string{"jsoc", "hek", "swpc", "ncei", "ncei-legacy"} {
		arguments = append(arguments, "--"+service+"-url"+nowhere)
	}
	testcluster.Run(t, exec.Command(testcluster.BuildOperator(t), arguments...))

	selfSigned := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	get := func(token string) (status int, text string) {
		request, err := http.NewRequest(http.MethodGet, "https://"+address+"/metrics", nil)
		must(t, err)
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(token))
		}
		reply, err := selfSigned.Do(request)
		if err != nil {
			return 0, ""
		}
		defer reply.Body.Close()
		body, err := io.ReadAll(reply.Body)
		must(t, err)
		return reply.StatusCode, string(body)
	}
	testcluster.Eventually(t, "the forecast to be handled", func() bool {
		_, text := get(scraper)
		return strings.Contains(text, `name="ours",object_namespace="default",status="False",type="Ready"} 1`)
	})
	if _, text := get(scraper); strings.Contains(text, "unsharded") || strings.Contains(text, "unwatched") {
		t.Errorf("another operator's objects are reported:\n%s", text)
	}
	for token, want := range map[string]int{"": http.StatusUnauthorized, stranger: http.StatusForbidden} {
		if status, _ := get(token); status != want {
			t.Errorf("got %d, want %d", status, want)
		}
	}
	if handled := cluster.Kubectl("get", "flareforecasts", "-A", "-o", "jsonpath={.items[?(@.status.conditions)].metadata.name}"); handled != "ours" {
		t.Errorf("handled %q", handled)
	}
	cluster.Kubectl("get", "lease", "-n", "flare-system", "flare-operator-shard-b")
	cluster.Kubectl("delete", "flareforecast", "ours")
	testcluster.Eventually(t, "its series to go", func() bool {
		status, text := get(scraper)
		return status == http.StatusOK && !strings.Contains(text, `name="ours"`)
	})
}

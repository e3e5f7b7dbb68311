package install

import (
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

func TestServeMustBeToldWhoMayReadWhat(t *testing.T) {
	testcluster.Tool(t, "helm")
	for values, want := range map[string]string{
		"serve.allNamespaces=true": "either serve.tokenSecret",
		"serve.allNamespaces=true,serve.public=true,serve.tokenSecret=token": "either serve.tokenSecret",
		"serve.public=true": "either serve.namespaces",
		"serve.public=true,serve.allNamespaces=true,serve.namespaces={a}":       "either serve.namespaces",
		"serve.public=true,serve.allNamespaces=true,serve.ingress.enabled=true": "serve.ingress.host is required",
	} {
		if _, err := template(t, "--set=serve.enabled=true", "--set", values); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a refusal with %q", values, err, want)
		}
	}
}

func TestServeRunsWithOnlyTheRightToRead(t *testing.T) {
	t.Parallel()
	const name = release + "-serve"
	c := startCluster(t)
	c.createRestrictedNamespace(home)
	c.helm("install", release, chart, "--set=serve.enabled=true,serve.tokenSecret=token,serve.namespaces={default},rbac.artifactGroups=null",
		"--set=serve.ingress.enabled=true,serve.ingress.host=flares.example.com")
	c.Kubectl("apply", "-n", "default", "-f", sample("live"))
	for action, want := range map[string]bool{
		"watch flareforecasts -n default": true, "get services/" + release + ":artifacts --subresource=proxy -n " + home: true,
		"list flareforecasts -n " + home: false, "patch flareforecasts -n default": false, "get secrets -n " + home: false,
	} {
		if got := c.can("system:serviceaccount:"+home+":"+name, strings.Fields(action)...); got != want {
			t.Errorf("may it %s? %t", action, got)
		}
	}

	deployment, err := c.api.AppsV1().Deployments(home).Get(t.Context(), name, metav1.GetOptions{})
	check(t, err)
	spec := deployment.Spec.Template.Spec
	c.admit(home, spec)
	container, address, secret := spec.Containers[0], testcluster.FreeAddress(t), t.TempDir()
	write(t, filepath.Join(secret, spec.Volumes[0].Secret.Items[0].Path), "the-token")
	here := strings.NewReplacer("=:8080", "="+address, "="+container.VolumeMounts[0].MountPath, "="+secret)
	command := exec.Command(unpackedImage(t).path(container.Command[0]))
	for _, argument := range container.Args {
		command.Args = append(command.Args, here.Replace(argument))
	}
	command.Env = []string{"KUBECONFIG=" + c.KubeconfigFor(home, spec.ServiceAccountName)}
	testcluster.Run(t, command)
	for path, want := range map[string]string{"/api/v1/forecasts": `"namespace":"default"`, "/": "model/default/"} {
		testcluster.Eventually(t, path, func() bool {
			reply, err := http.Get("http://anyone:the-token@" + address + path)
			if err != nil {
				return false
			}
			defer reply.Body.Close()
			body, err := io.ReadAll(reply.Body)
			return err == nil && strings.Contains(string(body), want) && !strings.Contains(string(body), "forbidden")
		})
	}
}

// Package testreceiver runs receivers of notifications on loopback: a fake webhook, a fake Slack and the real Alertmanager.
package testreceiver

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/flare-operator/flare-operator/internal/kube/notify"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// Secret is the webhook's key, and part of Slack's address.
const Secret = "s3cr3t"

// Receivers are named hook and slack, and pager if Alertmanager was started.
type Receivers struct {
	// Status is what the webhook answers, if it is not zero. Below zero it answers nothing.
	Status atomic.Int32

	t                 testing.TB
	url, alertmanager string
	mu                sync.Mutex
	events            []notify.Event
	texts             []string
}

// Start runs the fakes until the test ends.
func Start(t testing.TB) *Receivers {
	r, routes := &Receivers{t: t}, http.NewServeMux()
	routes.HandleFunc("POST /hook", r.hook)
	routes.HandleFunc("POST /slack/"+Secret, r.slack)
	server := httptest.NewServer(routes)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	r.url = server.URL
	return r
}

func (r *Receivers) hook(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	switch status := int(r.Status.Load()); {
	case err != nil: // the sender was killed
		return
	case status < 0:
		<-request.Context().Done()
		return
	case status > 0:
		w.Header().Set("Location", "/slack/"+Secret)
		http.Error(w, Secret, status)
		return
	}
	var event notify.Event
	err = json.Unmarshal(body, &event)
	mac := hmac.New(sha256.New, []byte(Secret))
	mac.Write([]byte(event.ID + "." + request.Header.Get("Webhook-Timestamp") + "." + string(body)))
	if err != nil || event.SpecVersion != "1.0" || request.Header.Get("Content-Type") != "application/cloudevents+json" ||
		request.Header.Get("Webhook-Signature") != "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)) {
		r.t.Errorf("this is no signed CloudEvent: %v %s", request.Header, body)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, event)
}

func (r *Receivers) slack(w http.ResponseWriter, request *http.Request) {
	var message struct{ Text string }
	if err := json.NewDecoder(request.Body).Decode(&message); err != nil || message.Text == "" {
		http.Error(w, "invalid_payload", http.StatusBadRequest)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.texts = append(r.texts, message.Text)
}

// Events returns what the webhook has accepted.
func (r *Receivers) Events() []notify.Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.events)
}

// Texts returns what Slack has accepted.
func (r *Receivers) Texts() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.texts)
}

func (r *Receivers) write(name, content string) string {
	path := filepath.Join(r.t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		r.t.Fatal(err)
	}
	return path
}

// File defines the receivers for one namespace, or for "*", and returns the path to give to --receivers.
func (r *Receivers) File(namespace string) string {
	text := fmt.Sprintf(`pagesURL: %[2]s/pages/
receivers:
- {name: hook, type: CloudEvents, namespaces: [%[1]q], url: %[2]s/hook, secretFile: %[3]q}
- {name: slack, type: Slack, namespaces: [%[1]q], urlFile: %[4]q}
`, namespace, r.url, r.write("key", Secret+"\n"), r.write("url", r.url+"/slack/"+Secret))
	if r.alertmanager != "" {
		text += fmt.Sprintf("- {name: pager, type: Alertmanager, namespaces: [%q], url: %q}\n", namespace, r.alertmanager)
	}
	return r.write("receivers.yaml", text)
}

// StartAlertmanager starts one that has no alerts, on the same address as any before it.
func (r *Receivers) StartAlertmanager() *testcluster.Process {
	if r.alertmanager == "" {
		r.alertmanager = "http://" + testcluster.FreeAddress(r.t)
	}
	process := testcluster.Run(r.t, exec.Command(testcluster.Tool(r.t, "prometheus-alertmanager"),
		"--config.file", r.write("alertmanager.yaml", "{route: {receiver: nobody}, receivers: [{name: nobody}]}"),
		"--storage.path", r.t.TempDir(), "--web.listen-address", r.alertmanager[len("http://"):], "--cluster.listen-address="))
	testcluster.Eventually(r.t, "Alertmanager", func() bool { return r.Firing() != nil })
	return process
}

// Firing gives the summary of each alert that Alertmanager holds, by its name. It is nil if there is no answer.
func (r *Receivers) Firing() map[string]string {
	reply, err := http.Get(r.alertmanager + "/api/v2/alerts")
	if err != nil {
		return nil
	}
	defer reply.Body.Close()
	var alerts []struct{ Labels, Annotations map[string]string }
	if err := json.NewDecoder(reply.Body).Decode(&alerts); err != nil {
		return nil
	}
	firing := map[string]string{}
	for _, alert := range alerts {
		firing[alert.Labels["alertname"]] = alert.Annotations["summary"]
	}
	return firing
}

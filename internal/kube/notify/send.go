package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

const (
	sendTimeout = 10 * time.Second
	// alertLife is long, since an alert that expires looks like good news. It clears those of a deleted forecast.
	alertLife = 72 * time.Hour
	// testAlertLife outlasts Alertmanager's usual wait before it notifies.
	testAlertLife = 5 * time.Minute
)

// httpClient follows no redirect, which would turn a POST into a GET that seems to succeed.
var httpClient = &http.Client{Timeout: sendTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Event is a CloudEvent 1.0 in structured JSON.
type Event struct {
	SpecVersion string    `json:"specversion"`
	ID          string    `json:"id"`
	Source      string    `json:"source"`
	Type        string    `json:"type"`
	Subject     string    `json:"subject,omitempty"`
	Time        time.Time `json:"time"`
	ContentType string    `json:"datacontenttype"`
	Data        EventData `json:"data"`
}

// EventData is a notice, with whose it is and how it reads.
type EventData struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	v1alpha1.Notice
	Text string `json:"text"`
	Link string `json:"link,omitempty"`
}

type slackMessage struct {
	Text     string `json:"text"`
	Markdown bool   `json:"mrkdwn"`
}

type alert struct {
	Labels       map[string]string `json:"labels"`
	Annotations  map[string]string `json:"annotations"`
	StartsAt     time.Time         `json:"startsAt"`
	EndsAt       time.Time         `json:"endsAt"`
	GeneratorURL string            `json:"generatorURL,omitempty"`
}

// alert goes by the real clock, as Alertmanager does. Good news has no life, and so resolves it.
func (o origin) alert(notice v1alpha1.Notice) alert {
	var life time.Duration
	switch {
	case notice.Bad:
		life = alertLife
	case notice.Topic == v1alpha1.TopicTest:
		life = testAlertLife
	}
	now, topic := time.Now(), topics[notice.Topic]
	return alert{
		Labels:      map[string]string{"alertname": topic.alert, "severity": topic.severity, "object_namespace": o.namespace, "name": o.name, "subject": notice.Subject},
		Annotations: map[string]string{"summary": inert(o.text(notice))}, StartsAt: now, EndsAt: now.Add(life), GeneratorURL: o.link,
	}
}

func (r *Receiver) send(ctx context.Context, from origin, notice v1alpha1.Notice) error {
	id, text := from.id(notice), from.text(notice)
	switch r.Type {
	case CloudEvents:
		return request(ctx, r, from, id, Event{
			SpecVersion: "1.0", ID: id, Type: "io.flare-operator." + wordsFor(notice).reason, Subject: notice.Subject, Time: notice.Time.UTC(),
			Source:      fmt.Sprintf("/apis/%s/namespaces/%s/flareforecasts/%s", v1alpha1.GroupVersion, from.namespace, from.name),
			ContentType: "application/json", Data: EventData{Namespace: from.namespace, Name: from.name, Notice: notice, Text: text, Link: from.link},
		})
	case Slack:
		return request(ctx, r, from, id, slackMessage{Text: strings.ReplaceAll(inert(text), "&", "&amp;")})
	}
	return r.fire(ctx, from, notice)
}

// fire gives notices to Alertmanager.
func (r *Receiver) fire(ctx context.Context, from origin, notices ...v1alpha1.Notice) error {
	var alerts []alert
	for _, notice := range notices {
		alerts = append(alerts, from.alert(notice))
	}
	return request(ctx, r, from, "", alerts)
}

// request posts one message. Its errors reach the status, so they hold nothing of the address or the reply.
func request[Message Event | slackMessage | []alert](ctx context.Context, r *Receiver, from origin, id string, message Message) error {
	leave, err := r.requests.Enter(ctx, from.namespace)
	if err != nil {
		return err
	}
	defer leave()
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	post, err := r.newRequest(ctx, id, body)
	if err != nil {
		return err
	}
	reply, err := httpClient.Do(post)
	if err != nil {
		return discreet(err)
	}
	defer reply.Body.Close()
	_, _ = io.CopyN(io.Discard, reply.Body, 4<<10) // so that the connection can be used again
	if reply.StatusCode/100 != 2 {
		return fmt.Errorf("it answered HTTP %d %s", reply.StatusCode, http.StatusText(reply.StatusCode))
	}
	return nil
}

func (r *Receiver) newRequest(ctx context.Context, id string, body []byte) (*http.Request, error) {
	address, secret, err := r.credentials()
	if err != nil {
		return nil, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, discreet(err)
	}
	post.Header.Set("Content-Type", "application/json")
	switch r.Type {
	case CloudEvents:
		sent := fmt.Sprint(time.Now().Unix())
		post.Header.Set("Content-Type", "application/cloudevents+json")
		post.Header.Set("Webhook-Id", id)
		post.Header.Set("Webhook-Timestamp", sent)
		post.Header.Set("Webhook-Signature", sign(secret, id, sent, body))
	case Alertmanager:
		if post.URL.Path = strings.TrimSuffix(strings.TrimSuffix(post.URL.Path, "/"), alertsPath) + alertsPath; secret != "" {
			post.Header.Set("Authorization", "Bearer "+secret)
		}
	}
	return post, nil
}

const alertsPath = "/api/v2/alerts"

// sign follows Standard Webhooks, whose keys are whsec_ and then base64. Any other text is the key as it stands.
func sign(secret, id, sent string, body []byte) string {
	encoded, standard := strings.CutPrefix(secret, "whsec_")
	key, err := base64.StdEncoding.DecodeString(encoded)
	if !standard || err != nil {
		key = []byte(secret)
	}
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%s.%s.%s", id, sent, body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func discreet(err error) error {
	switch failure, ok := errors.AsType[*url.Error](err); {
	case ok && failure.Timeout():
		return fmt.Errorf("it did not answer within %s", sendTimeout)
	case errors.As(err, new(*net.DNSError)):
		return errors.New("its host name was not found")
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return errors.New("its certificate is not trusted")
	}
	return errors.New("it cannot be reached")
}

package notify

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/task"
)

// Receivers is the administrator's file. The zero value has none.
type Receivers struct {
	// PagesURL is where people reach `flare serve`. Messages link to it.
	PagesURL  string      `json:"pagesURL,omitempty"`
	Receivers []*Receiver `json:"receivers"`
}

// Type is the protocol of a receiver.
type Type string

// The types.
const (
	CloudEvents  Type = "CloudEvents"
	Slack        Type = "Slack"
	Alertmanager Type = "Alertmanager"
)

// Receiver is one place that messages go to. Its files are read for each message, so that they can be rotated.
type Receiver struct {
	Name v1alpha1.ReceiverName `json:"name"`
	Type Type                  `json:"type"`
	// Namespaces may use it. "*" stands for all.
	Namespaces []string `json:"namespaces"`
	// Exactly one of URL and URLFile is set.
	URL     string `json:"url,omitempty"`
	URLFile string `json:"urlFile,omitempty"`
	// SecretFile holds the key that signs CloudEvents, or a bearer token for Alertmanager.
	SecretFile string `json:"secretFile,omitempty"`

	requests *task.Lane
}

// Load reads and checks a file of receivers. An empty path gives none.
func Load(path string) (all Receivers, err error) {
	if path == "" {
		return all, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return all, err
	}
	if err := yaml.UnmarshalStrict(text, &all); err != nil {
		return all, fmt.Errorf("%s: %w", path, err)
	}
	if all.PagesURL != "" && !isHTTP(all.PagesURL) {
		return all, errors.New("pagesURL must start with http:// or https://")
	}
	named := map[v1alpha1.ReceiverName]bool{}
	for i, receiver := range all.Receivers {
		if receiver == nil || receiver.Name == "" || named[receiver.Name] {
			return all, fmt.Errorf("receiver %d needs a name of its own", i+1)
		}
		if err := receiver.check(); err != nil {
			return all, fmt.Errorf("receiver %s: %w", receiver.Name, err)
		}
		named[receiver.Name], receiver.requests = true, task.NewLane(16, 8)
	}
	return all, nil
}

func (r *Receiver) check() error {
	switch {
	case !slices.Contains([]Type{CloudEvents, Slack, Alertmanager}, r.Type):
		return fmt.Errorf("type is %q; choose CloudEvents, Slack or Alertmanager", r.Type)
	case len(r.Namespaces) == 0:
		return errors.New(`list the namespaces that may use it, or "*" for all`)
	case (r.URL == "") == (r.URLFile == ""):
		return errors.New("give either url or urlFile")
	case r.Type == CloudEvents && r.SecretFile == "":
		return errors.New("CloudEvents are signed, so give a secretFile")
	case r.Type == Slack && r.SecretFile != "":
		return errors.New("the secret of a Slack webhook is its address, so use urlFile and no secretFile")
	}
	_, _, err := r.credentials()
	return err
}

// credentials gives errors that hold neither, since they reach the status.
func (r *Receiver) credentials() (address, secret string, err error) {
	read := func(field, path string) string {
		text, failure := os.ReadFile(path)
		content := strings.TrimSpace(string(text))
		if failure != nil || content == "" {
			err = fmt.Errorf("its %s is missing, unreadable or empty", field)
		}
		return content
	}
	if address = r.URL; r.URLFile != "" {
		address = read("urlFile", r.URLFile)
	}
	if r.SecretFile != "" {
		secret = read("secretFile", r.SecretFile)
	}
	if err == nil && !isHTTP(address) {
		err = errors.New("its address is not an http:// or https:// URL")
	}
	return address, secret, err
}

func isHTTP(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

// find does not let a tenant learn which receivers others have.
func (all Receivers) find(name v1alpha1.ReceiverName, namespace string) (*Receiver, error) {
	for _, receiver := range all.Receivers {
		if receiver.Name == name && (slices.Contains(receiver.Namespaces, namespace) || slices.Contains(receiver.Namespaces, "*")) {
			return receiver, nil
		}
	}
	return nil, errors.New("it is not defined for this namespace; correct spec.notify, or ask the operator's administrator")
}

package embedded

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

// Manifest is one object as its file has it. The API server, not the reader, checks its fields.
type Manifest struct {
	*unstructured.Unstructured
	// File is where it came from, for messages.
	File string
}

// ReadManifests reads a stream of YAML or JSON documents, and of Lists of them.
func ReadManifests(file string, stream io.Reader) ([]Manifest, error) {
	var manifests []Manifest
	add := func(item runtime.Object) error {
		manifest := Manifest{Unstructured: item.(*unstructured.Unstructured), File: file}
		switch kind := manifest.GetKind(); {
		case manifest.GetAPIVersion() != v1alpha1.GroupVersion.String(), v1alpha1.New(kind) == nil:
			return fmt.Errorf("it has apiVersion %q and kind %q; only FlareDataset, FlareModel and FlareForecast of %s can run here",
				manifest.GetAPIVersion(), kind, v1alpha1.GroupVersion)
		case manifest.GetName() == "":
			return errors.New("it has no metadata.name")
		case manifest.GetNamespace() == "":
			manifest.SetNamespace("default")
		}
		// What an earlier run printed can be run again.
		manifest.SetResourceVersion("")
		manifest.SetUID("")
		manifest.SetManagedFields(nil)
		manifests = append(manifests, manifest)
		return nil
	}
	documents := yaml.NewYAMLReader(bufio.NewReader(transform.NewReader(stream, unicode.BOMOverride(transform.Nop))))
	for number := 1; ; number++ {
		text, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return manifests, nil
		}
		document := &unstructured.Unstructured{}
		if err == nil {
			err = yaml.UnmarshalStrict(text, &document.Object)
		}
		switch {
		case err != nil || len(document.Object) == 0:
		case document.IsList():
			err = document.EachListItem(add)
		default:
			err = add(document)
		}
		if err != nil {
			return nil, fmt.Errorf("%s, document %d: %w", file, number, err)
		}
	}
}

// Apply creates or updates an object. With dryRun, the API server only checks it.
func Apply(ctx context.Context, api client.Client, manifest Manifest, dryRun bool) error {
	options := []client.ApplyOption{client.FieldOwner("flare"), client.ForceOwnership}
	if dryRun {
		options = append(options, client.DryRunAll)
	}
	if err := api.Apply(ctx, client.ApplyConfigurationFromUnstructured(manifest.DeepCopy()), options...); err != nil {
		return fmt.Errorf("%s: %s %s: %s", manifest.File, manifest.GetKind(), manifest.GetName(), plain(err.Error()))
	}
	return nil
}

var (
	patchPreamble = regexp.MustCompile(`^failed to create typed patch object \([^)]*\): `)
	notText       = regexp.MustCompile(`expected string, got &value\.\w+\{Value:(.*?)\}`)
)

// plain rewords the API server's two commonest refusals, which speak of its own internals.
func plain(refusal string) string {
	refusal = notText.ReplaceAllString(patchPreamble.ReplaceAllString(refusal, ""), "$1 is not text; give a duration its unit, as in 24h, and quote anything else")
	return strings.ReplaceAll(refusal, "field not declared in schema", "there is no such field; check its spelling and letter case")
}

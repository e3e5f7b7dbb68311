package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli/embedded/apiserver"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// snippet is YAML that a user may copy.
type snippet struct{ origin, text string }

var yamlInMarkdown = []*regexp.Regexp{
	regexp.MustCompile("(?ms)^( *)```ya?ml\n(.*?)^ *```"),
	regexp.MustCompile(`(?ms)^( *)[^\n]*<<-? ?['"]?EOF[^\n]*\n( *apiVersion:.*?)^ *EOF`),
}

func snippetsIn(name, text string) (found []snippet) {
	if path.Ext(name) == ".yaml" {
		return []snippet{{name, text}}
	}
	for _, pattern := range yamlInMarkdown {
		for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
			indent, body := text[at[2]:at[3]], text[at[4]:at[5]]
			found = append(found, snippet{
				origin: fmt.Sprintf("%s:%d", name, strings.Count(text[:at[0]], "\n")+1),
				text:   strings.ReplaceAll("\n"+body, "\n"+indent, "\n")[1:],
			})
		}
	}
	return found
}

func publishedSnippets(t *testing.T) (found []snippet) {
	t.Helper()
	published := regexp.MustCompile(`^(README\.md|(docs|examples|config/samples)/.*\.(md|yaml))$`)
	check(t, fs.WalkDir(os.DirFS(testcluster.Repository()), ".", func(name string, _ fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		}
		if published.MatchString(name) {
			found = append(found, snippetsIn(name, read(t, testcluster.Repository(name)))...)
		}
		return err
	}))
	return found
}

// validate has the API server check our kinds, and checks the fields of Kubernetes' own. Other projects' kinds pass.
func validate(ctx context.Context, api client.Client, object *unstructured.Unstructured) error {
	kind := object.GroupVersionKind()
	switch {
	case kind.Empty() && object.Object["spec"] != nil:
		return validateExcerpt(ctx, api, object)
	case kind.Group == v1alpha1.GroupVersion.Group || strings.HasPrefix(kind.Kind, "Flare"):
		object.SetNamespace("default")
		return api.Create(ctx, object, client.DryRunAll, client.FieldValidation("Strict"))
	case kind.Empty() || !scheme.Scheme.IsGroupRegistered(kind.Group):
		return nil
	}
	typed, err := scheme.Scheme.New(kind)
	if err != nil {
		return err
	}
	return runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, typed, true)
}

// validateExcerpt accepts a bare spec that suits some kind, once it has the reference that the kind requires.
func validateExcerpt(ctx context.Context, api client.Client, excerpt *unstructured.Unstructured) (failures error) {
	for _, completion := range []struct{ kind, reference string }{
		{v1alpha1.KindDataset, ""}, {v1alpha1.KindModel, ""}, {v1alpha1.KindModel, "datasetRef"}, {v1alpha1.KindForecast, "modelRef"},
	} {
		object := excerpt.DeepCopy()
		object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(completion.kind))
		object.SetName("excerpt")
		var err error
		if completion.reference != "" {
			err = unstructured.SetNestedField(object.Object, "other", "spec", completion.reference, "name")
		}
		if err = errors.Join(err, validate(ctx, api, object)); err == nil {
			return nil
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

func TestEveryPublishedManifestIsValid(t *testing.T) {
	t.Parallel()
	server, err := apiserver.Start(t.Context(), "")
	check(t, err)
	defer func() { check(t, server.Close()) }()
	api, err := client.New(server.Config, client.Options{})
	check(t, err)
	problems := func(t *testing.T, each snippet) (err error) {
		for _, object := range documents(t, each.text) {
			err = errors.Join(err, validate(t.Context(), api, object))
		}
		return err
	}
	for _, each := range publishedSnippets(t) {
		t.Run(each.origin, func(t *testing.T) { check(t, problems(t, each)) })
	}

	for _, wrong := range []string{
		"```yaml\n{apiVersion: flare-operator.io/v1alpha1, kind: FlareModel, metadata: {name: a}, spec: {}}\n```",
		"  ```yaml\n  spec:\n    shedule: '@daily'\n  ```",
		"kubectl apply -f - <<'EOF'\napiVersion: batch/v1\nkind: Job\nspec: {backofLimit: 0}\nEOF",
	} {
		if found := snippetsIn("page.md", wrong); len(found) != 1 || problems(t, found[0]) == nil {
			t.Errorf("a mistake went unnoticed in:\n%s", wrong)
		}
	}
}

// Values stand in a block that starts with "# values.yaml", in a HelmRelease, or in an Application.
func TestEveryPublishedKustomizationAndSetOfValuesRenders(t *testing.T) {
	testcluster.Tool(t, "helm")
	for _, each := range publishedSnippets(t) {
		if strings.HasPrefix(each.text, "# values.yaml") {
			render(t, "--values", tempFile(t, each.text))
		}
		for _, object := range documents(t, each.text) {
			if path.Base(each.origin) == "kustomization.yaml" && object.GetKind() == "Kustomization" {
				kustomize(t, testcluster.Repository(path.Dir(each.origin)))
			}
			for _, field := range []string{"spec.values", "spec.source.helm.valuesObject"} {
				if values, found, _ := unstructured.NestedMap(object.Object, strings.Split(field, ".")...); found {
					text, err := yaml.Marshal(values)
					check(t, err)
					render(t, "--values", tempFile(t, string(text)))
				}
			}
		}
	}
}

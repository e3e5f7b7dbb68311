// Package e2e tests the two programs as users run them.
package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/cli"
	"github.com/flare-operator/flare-operator/internal/testutil/fakesun"
)

// TestMain puts this binary on the PATH as flare, which saves linking the API server a second time.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"flare": func() { os.Exit(cli.Main()) }})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// flare runs a command that should succeed, and returns its output.
func flare(t testing.TB, arguments ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), "flare", arguments...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		t.Fatalf("flare %v: %v\n%s%s", arguments, err, &stdout, &stderr)
	}
	return stdout.String()
}

// results is the last object of each kind in a List.
type results struct {
	dataset  v1alpha1.FlareDataset
	model    v1alpha1.FlareModel
	forecast v1alpha1.FlareForecast
}

func parseResults(t testing.TB, list string) (parsed results) {
	t.Helper()
	var items struct{ Items []json.RawMessage }
	must(t, json.Unmarshal([]byte(list), &items))
	byKind := map[string]v1alpha1.Object{
		v1alpha1.KindDataset: &parsed.dataset, v1alpha1.KindModel: &parsed.model, v1alpha1.KindForecast: &parsed.forecast,
	}
	for _, item := range items.Items {
		var header struct{ Kind string }
		must(t, json.Unmarshal(item, &header))
		must(t, json.Unmarshal(item, byKind[header.Kind]))
	}
	return parsed
}

// flareRun runs manifests that should succeed. Unless the arguments say otherwise, the services know nothing.
func flareRun(t testing.TB, arguments ...string) results {
	t.Helper()
	flags := append([]string{"run", "-o", "json"}, fakesun.Start(t, fakesun.Data{}).Flags()...)
	return parseResults(t, flare(t, append(flags, arguments...)...))
}

func between[T int | float64](t testing.TB, what string, got T, least, most float64) {
	t.Helper()
	if float64(got) < least || float64(got) > most {
		t.Errorf("%s is %v, want %v to %v", what, got, least, most)
	}
}

func manifest(t testing.TB, text string) string {
	t.Helper()
	path := t.TempDir() + "/manifest.yaml"
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

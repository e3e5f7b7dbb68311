// Package layers holds the repository to the direction of imports that docs/architecture.md describes.
package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/flare-operator/flare-operator/"

// layers runs from the bottom up. A package, named by its first folder below internal/, may import its own
// layer and those before it.
var layers = []struct {
	packages   string
	kubernetes bool
}{
	{packages: "invalid progress parallel jobs schedule store solar"},
	{packages: "datadir tabular fits magnetogram upstream catalog source simulate"},
	{packages: "dataset"},
	{packages: "skill learn disk model study pretrained revision"},
	{packages: "forecast ledger verify export backtest"},
	{packages: "report"},
	{packages: "api config translate resolve reconcile artifacts offload retention metrics allclear ui", kubernetes: true},
	{packages: "controllers", kubernetes: true},
	{packages: "operator", kubernetes: true},
	{packages: "localapi local cli", kubernetes: true},
	{packages: "cmd", kubernetes: true},
	{packages: "fakesun realdata testcluster tests3", kubernetes: true}, // for tests only, so nothing else may import them
}

func layerOf(folder string) int {
	name, _, _ := strings.Cut(strings.TrimPrefix(folder, "internal/"), "/")
	for i, layer := range layers {
		if slices.Contains(strings.Fields(layer.packages), name) {
			return i
		}
	}
	return -1
}

// objection says what is wrong with an import, or is empty.
func objection(folder, imported string) string {
	layer := layerOf(folder)
	own, ours := strings.CutPrefix(imported, module)
	switch {
	case layer < 0:
		return "it has no layer; add it to this test"
	case ours && layerOf(own) > layer:
		return "that is a later layer"
	case !layers[layer].kubernetes && strings.Contains(imported, "k8s.io/") && !strings.HasPrefix(imported, "k8s.io/utils/"):
		return "its layer is free of Kubernetes"
	}
	return ""
}

func TestImportsFlowOneWay(t *testing.T) {
	repository, checked := os.DirFS("../.."), 0
	for _, root := range []string{"api", "cmd", "controllers", "internal"} {
		err := fs.WalkDir(repository, root, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range file.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value)
				if why := objection(path.Dir(name), imported); why != "" {
					t.Errorf("%s imports %s, but %s", name, imported, why)
				}
				checked++
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if checked == 0 {
		t.Error("no import was found")
	}
}

func TestWrongImportsAreCaught(t *testing.T) {
	for _, wrong := range [][2]string{
		{"internal/source/jsoc", module + "internal/dataset"},
		{"internal/model", "k8s.io/apimachinery/pkg/types"},
		{"internal/operator", module + "internal/localapi"},
		{"cmd/flare", module + "internal/fakesun"},
		{"internal/new", "fmt"},
	} {
		if objection(wrong[0], wrong[1]) == "" {
			t.Errorf("%s may import %s", wrong[0], wrong[1])
		}
	}
}

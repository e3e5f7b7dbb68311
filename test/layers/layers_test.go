// Package layers holds the repository to the layout that docs/architecture.md describes. It knows no list of
// packages: the folders of internal/ are the layers, and their imports must flow one way.
package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	module     = "github.com/flare-operator/flare-operator/"
	repository = "../.."
	mostLayers = 14
)

// edge is one import by the package in a folder.
type edge struct{ folder, imported string }

// layerOf names a package's first folder below internal/. The API and the controllers belong with kube.
func layerOf(folder string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(folder, "internal/"), "/")
	if name == "api" || name == "config" || name == "controllers" {
		return "kube"
	}
	return name
}

// uses holds, for each layer, the other layers that it imports.
type uses map[string][]string

func usesOf(edges []edge) uses {
	found := uses{}
	for _, e := range edges {
		own, ours := strings.CutPrefix(e.imported, module)
		if from, to := layerOf(e.folder), layerOf(own); ours && from != to && !slices.Contains(found[from], to) {
			found[from] = append(found[from], to)
		}
	}
	return found
}

// leadsTo reports whether a layer is another, or imports it by any route.
func (u uses) leadsTo(from, to string) bool {
	reached := []string{from}
	for i := 0; i < len(reached); i++ {
		for _, next := range u[reached[i]] {
			if !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return slices.Contains(reached, to)
}

// objection says what is wrong with an import, or is empty.
func (u uses) objection(e edge) string {
	own, ours := strings.CutPrefix(e.imported, module)
	from, to := layerOf(e.folder), layerOf(own)
	kubernetes := ours && to == "kube" || strings.Contains(e.imported, "k8s.io/") && !strings.HasPrefix(e.imported, "k8s.io/utils/")
	switch {
	case kubernetes && !slices.Contains([]string{"kube", "cli", "cmd", "testutil"}, from):
		return "its layer is free of Kubernetes"
	case own == "controllers" && from == "kube" && e.folder != "internal/kube/operator":
		return "the controllers are built on it"
	case !ours || from == to:
		return ""
	case to == "testutil":
		return "that is for tests only"
	case u.leadsTo(to, from):
		return "that is a later layer"
	}
	return ""
}

func readImports(t *testing.T) (edges []edge) {
	t.Helper()
	for _, root := range []string{"api", "cmd", "controllers", "internal"} {
		err := fs.WalkDir(os.DirFS(repository), root, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(repository, name), nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range file.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value)
				edges = append(edges, edge{path.Dir(name), imported})
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(edges) == 0 {
		t.Fatal("no import was found")
	}
	return edges
}

func TestImportsFlowOneWay(t *testing.T) {
	edges := readImports(t)
	layers := usesOf(edges)
	for _, e := range edges {
		if why := layers.objection(e); why != "" {
			t.Errorf("%s imports %s, but %s", e.folder, e.imported, why)
		}
	}
}

func TestWrongImportsAreCaught(t *testing.T) {
	layers := usesOf(readImports(t))
	for _, wrong := range []edge{
		{"internal/source/jsoc", module + "internal/dataset"},
		{"internal/solar", module + "internal/forecast"},
		{"internal/model", "k8s.io/apimachinery/pkg/types"},
		{"internal/forecast/export", module + "api/v1alpha1"},
		{"internal/kube/metrics", module + "controllers"},
		{"internal/kube/operator", module + "internal/cli/embedded/apiserver"},
		{"cmd/flare", module + "internal/testutil/fakesun"},
		{"internal/new", "k8s.io/client-go/rest"},
	} {
		if layers.objection(wrong) == "" {
			t.Errorf("%s may import %s", wrong.folder, wrong.imported)
		}
	}
}

func TestEachLayerIntroducesItself(t *testing.T) {
	folders, err := os.ReadDir(filepath.Join(repository, "internal"))
	if err != nil || len(folders) == 0 || len(folders) > mostLayers {
		t.Fatalf("internal/ has %d folders, and may have %d: %v", len(folders), mostLayers, err)
	}
	for _, folder := range folders {
		names, _ := filepath.Glob(filepath.Join(repository, "internal", folder.Name(), "*.go"))
		introduced := slices.ContainsFunc(names, func(name string) bool {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.PackageClauseOnly|parser.ParseComments)
			return err == nil && strings.HasPrefix(file.Doc.Text(), "Package "+folder.Name()+" ")
		})
		if !introduced {
			t.Errorf("internal/%s has no package comment", folder.Name())
		}
	}
}

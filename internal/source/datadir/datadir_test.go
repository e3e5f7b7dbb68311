package datadir_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// layout makes a data directory beside a file that must stay out of reach.
func layout(t *testing.T) (*datadir.Dir, string) {
	top := t.TempDir()
	root := filepath.Join(top, "data")
	for _, name := range []string{"outside.csv", "data/b.csv", "data/a.csv", "data/._a.csv", "data/x[1].txt", "data/map/..v1/c.csv"} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(top, name), []byte(name), 0o644))
	}
	for link, target := range map[string]string{"map/..data": "..v1", "map/c.csv": "..data/c.csv", "out.lnk": "../outside.csv", "up": ".."} {
		must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	must(t, syscall.Mkfifo(filepath.Join(root, "pipe.csv"), 0o644))
	dir, err := datadir.Open(root)
	must(t, err)
	return dir, root
}

func TestGlob(t *testing.T) {
	dir, _ := layout(t)
	got, err := dir.Glob([]string{"b.csv", "./*.csv", "map/*", "x[1].txt"})
	must(t, err)
	if want := []string{"a.csv", "b.csv", "map/c.csv", "x[1].txt"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLargestFirst(t *testing.T) {
	dir, _ := layout(t)
	got, err := dir.LargestFirst([]string{"*.csv", "x[1].txt"})
	must(t, err)
	if want := []string{"x[1].txt", "a.csv", "b.csv"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFailedReadHidesThePath(t *testing.T) {
	dir, root := layout(t)
	file, err := dir.Open("a.csv")
	must(t, err)
	must(t, file.Close())
	if _, err := file.Read(make([]byte, 1)); !errors.Is(err, fs.ErrClosed) || strings.Contains(err.Error(), root) {
		t.Errorf("got %v", err)
	}
}

func TestRefusals(t *testing.T) {
	dir, root := layout(t)
	for name, want := range map[string]string{
		"../outside.csv": "outside the data directory",
		"/a.csv":         "outside the data directory",
		"out.lnk":        "symbolic link",
		"up/outside.csv": "symbolic link",
		"pipe.csv":       "not a regular file",
		"map":            "not a regular file",
		"none.csv":       "none.csv",
		"[":              `"["`,
	} {
		_, globErr := dir.Glob([]string{"a.csv", name})
		_, openErr := dir.Open(name)
		for _, err := range []error{globErr, openErr} {
			if !invalid.Is(err) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), root) {
				t.Errorf("%s: got %v, want an invalid error with %q", name, err, want)
			}
		}
	}
	if _, err := dir.Open("none.csv"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want fs.ErrNotExist", err)
	}
	if _, err := (*datadir.Dir)(nil).Glob([]string{"a.csv"}); !invalid.Is(err) || !strings.Contains(err.Error(), "--data-dir") {
		t.Errorf("with no directory: got %v", err)
	}
}

func TestFingerprintFollowsTheFiles(t *testing.T) {
	dir, root := layout(t)
	take := func() string {
		fingerprint, err := dir.Fingerprint([]string{"*.csv"})
		must(t, err)
		return fingerprint
	}
	before := take()
	if take() != before {
		t.Error("the fingerprint changed though the files did not")
	}
	must(t, os.WriteFile(filepath.Join(root, "a.csv"), nil, 0o644))
	if take() == before {
		t.Error("the fingerprint missed a change")
	}
}

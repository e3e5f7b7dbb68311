package files_test

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func TestFilesAreParsedOnceUntilTheyChange(t *testing.T) {
	folder := t.TempDir()
	name, reader := filepath.Join(folder, "a.csv"), readerAt(t, folder)
	check(t, os.WriteFile(name, []byte("x,label\n1,1\n"), 0o600))
	first, err := readTable(t, reader)
	check(t, err)
	if again, _ := readTable(t, reader); again != first {
		t.Error("the file was parsed again")
	}
	check(t, os.WriteFile(name, []byte("x,label\n22,1\n"), 0o600))
	changed, err := readTable(t, reader)
	check(t, err)
	wantEqual(t, changed.Values, []float64{22})
}

// faulty, on a read past the first 100 bytes, fails with its error or, if it has none, ends a context.
type faulty struct {
	*strings.Reader
	cancel context.CancelFunc
	err    error
}

func (f faulty) ReadAt(p []byte, offset int64) (int, error) {
	if offset > 100 {
		if f.err != nil {
			return 0, f.err
		}
		f.cancel()
	}
	return f.Reader.ReadAt(p, offset)
}

func TestInterruptionsAreNotBlamedOnTheFile(t *testing.T) {
	long := clean + strings.Repeat("2011-02-15T01:56:00Z,M1,11158\n", 50_000)
	for _, content := range []string{long, strings.Repeat(zipped(clean), 5000), fixture(t, "flares.default.parquet")} {
		for _, fault := range []error{syscall.EIO, nil} {
			ctx, cancel := context.WithCancel(t.Context())
			_, err := files.ParseFlares(ctx, "f", faulty{strings.NewReader(content), cancel, fault}, files.FlareOptions{})
			if want := cmp.Or(fault, context.Canceled); !errors.Is(err, want) || invalid.Is(err) {
				t.Errorf("%.4q: got %v, want %v", content, err, want)
			}
			cancel()
		}
	}
}

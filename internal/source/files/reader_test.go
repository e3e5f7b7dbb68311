package files_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/invalid"
	"github.com/flare-operator/flare-operator/internal/source/files"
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

// faulty calls fail, and returns its error, on each read past the first 100 bytes.
type faulty struct {
	*strings.Reader
	fail func() error
}

func (f faulty) ReadAt(p []byte, offset int64) (int, error) {
	if offset > 100 {
		if err := f.fail(); err != nil {
			return 0, err
		}
	}
	return f.Reader.ReadAt(p, offset)
}

func TestInterruptionsAreNotBlamedOnTheFile(t *testing.T) {
	long := clean + strings.Repeat("2011-02-15T01:56:00Z,M1,11158\n", 50_000)
	for _, content := range []string{long, strings.Repeat(zipped(clean), 5000), fixture(t, "flares.default.parquet")} {
		ctx, cancel := context.WithCancel(t.Context())
		for want, fail := range map[error]func() error{
			os.ErrDeadlineExceeded: func() error { return os.ErrDeadlineExceeded },
			context.Canceled:       func() error { cancel(); return nil },
		} {
			own := t.Context()
			if errors.Is(want, context.Canceled) {
				own = ctx
			}
			_, err := files.ParseFlares(own, "f", faulty{strings.NewReader(content), fail}, files.FlareOptions{})
			if !errors.Is(err, want) || invalid.Is(err) {
				t.Errorf("%.4q: got %v, want %v", content, err, want)
			}
		}
		cancel()
	}
}

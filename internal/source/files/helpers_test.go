package files_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/files"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fixture(t testing.TB, name string) string {
	content, err := os.ReadFile(filepath.Join("testdata", name))
	check(t, err)
	return string(content)
}

func readerAt(t testing.TB, folder string) *files.Reader {
	dir, err := datadir.Open(folder)
	check(t, err)
	return files.NewReader(dir)
}

// readerOf serves the contents as a.csv, b.csv and so on.
func readerOf(t testing.TB, contents ...string) *files.Reader {
	folder := t.TempDir()
	for i, content := range contents {
		check(t, os.WriteFile(filepath.Join(folder, string(rune('a'+i))+".csv"), []byte(content), 0o600))
	}
	return readerAt(t, folder)
}

var everyFile = []string{"*"}

func readSharp(t testing.TB, reader *files.Reader) (*solar.Archive, error) {
	return reader.Sharp(everyFile).Records(t.Context(), source.Query{})
}

func readFlares(t testing.TB, reader *files.Reader) (solar.FlareList, error) {
	return reader.Flares(everyFile, files.FlareOptions{}).Flares(t.Context(), solar.Period{})
}

func readTable(t testing.TB, reader *files.Reader) (*files.Labelled, error) {
	return reader.Table(t.Context(), everyFile, files.TableOptions{LabelColumn: "label", Class: solar.ClassM})
}

// kinds has the three readers, each under the name of its fixtures.
var kinds = map[string]func(testing.TB, *files.Reader) (any, error){
	"sharp":  func(t testing.TB, r *files.Reader) (any, error) { return readSharp(t, r) },
	"flares": func(t testing.TB, r *files.Reader) (any, error) { return readFlares(t, r) },
	"table":  func(t testing.TB, r *files.Reader) (any, error) { return readTable(t, r) },
}

func wantEqual[T any](t *testing.T, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, append(options, cmpopts.EquateNaNs())...); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func wantRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if !invalid.Is(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an invalid error with %q", err, want)
	}
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	w.Close()
	return out.String()
}

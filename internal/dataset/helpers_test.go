package dataset_test

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flare-operator/flare-operator/internal/dataset"
	"github.com/flare-operator/flare-operator/internal/source"
)

func mustBuild(t testing.TB, spec dataset.Spec, sources source.Set) *dataset.Dataset {
	t.Helper()
	d, err := dataset.Build(t.Context(), spec, sources)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func accounted(d *dataset.Dataset) int {
	n := len(d.Labels)
	for _, count := range d.Dropped {
		n += count
	}
	return n
}

func checkRoundTrip(t *testing.T, d *dataset.Dataset) {
	t.Helper()
	encoded, err := d.Encode()
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := dataset.Decode(encoded)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(d, decoded, cmp.Comparer(func(a, b float64) bool { return a == b || a != a && b != b })); diff != "" {
		t.Errorf("decoding changed the dataset:\n%s", diff)
	}
	if again, err := decoded.Encode(); err != nil || !bytes.Equal(encoded, again) {
		t.Errorf("encoding again gave other bytes (error %v)", err)
	}
}

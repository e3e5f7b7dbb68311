package registry_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/store"
)

func TestASlowModelHoldsUpNoOther(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, cache := t.TempDir(), registry.NewCache(4)
	kept, err := store.Open(t.Context(), dir)
	must(err)
	saved, err := kept.Namespace("mine").Save(t.Context(), store.Models, func() ([]byte, error) { return pretrained.Load("M-24h") })
	must(err)

	// The other namespace's copy is a named pipe, which is not open until both ends are.
	slow := filepath.Join(dir, "namespaces", "theirs", store.Models.Key(saved.Digest))
	must(errors.Join(os.MkdirAll(filepath.Dir(slow), 0o700), syscall.Mkfifo(slow, 0o600)))
	theirs := make(chan error, 1)
	go func() {
		_, err := cache.Load(t.Context(), kept.Namespace("theirs"), saved.Digest)
		theirs <- err
	}()
	time.Sleep(50 * time.Millisecond) // lets theirs go first; the test passes either way
	_, err = cache.Load(t.Context(), kept.Namespace("mine"), saved.Digest)
	must(err)
	select {
	case err := <-theirs:
		t.Fatalf("mine was loaded only after theirs had ended with: %v", err)
	default:
	}
	pipe, err := os.OpenFile(slow, os.O_WRONLY, 0)
	must(errors.Join(err, pipe.Close()))
	if err := <-theirs; !store.Lost(err) {
		t.Errorf("knowing the digest of a model in memory gave another namespace: %v", err)
	}
}

// Package realdata finds the real solar data and recorded replies, which are kept outside the repository.
package realdata

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path joins elements to the folder that holds data/, manifests/ and services/: $FLARE_SHARED_DIR, or
// "shared" beside the checkout. Without that folder, see Missing.
func Path(t testing.TB, elements ...string) string {
	t.Helper()
	root := os.Getenv("FLARE_SHARED_DIR")
	if root == "" {
		_, here, _, _ := runtime.Caller(0)
		root = filepath.Join(here, "..", "..", "..", "..", "..", "shared")
	}
	if _, err := os.Stat(filepath.Join(root, "data")); err != nil {
		Missing(t, "real data", err)
	}
	return filepath.Join(append([]string{root}, elements...)...)
}

// Missing skips a test that lacks something optional, unless $FLARE_REQUIRE_ALL forbids skipping.
func Missing(t testing.TB, what string, cause error) {
	t.Helper()
	if os.Getenv("FLARE_REQUIRE_ALL") != "" {
		t.Fatalf("this run requires %s: %v", what, cause)
	}
	t.Skipf("no %s: %v", what, cause)
}

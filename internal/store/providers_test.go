package store_test

import (
	"bytes"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/testutil/tests3"
)

// withoutChecksums is a server that, like Ceph, refuses an upload with a checksum in a header or a trailer.
type withoutChecksums struct {
	sync.Mutex
	objects map[string][]byte
	parts   map[string][]byte
}

func (s *withoutChecksums) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.Lock()
	defer s.Unlock()
	headers := strings.ToLower(fmt.Sprint(r.Header))
	stored, exists := s.objects[r.URL.Path]
	switch query := r.URL.Query(); {
	case strings.Contains(headers, "checksum") || strings.Contains(headers, "aws-chunked"):
		refuse(http.StatusBadRequest, "XAmzContentSHA256Mismatch")(w, r)
	case r.Method == http.MethodGet:
		w.Header().Set("Content-Length", fmt.Sprint(len(stored)))
		_, _ = w.Write(stored)
	case query.Has("uploads"):
		fmt.Fprint(w, "<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>")
	case query.Has("partNumber"):
		s.parts[query.Get("partNumber")] = body
	case query.Has("uploadId"):
		for part := range len(s.parts) {
			s.objects[r.URL.Path] = append(s.objects[r.URL.Path], s.parts[fmt.Sprint(part+1)]...)
		}
		fmt.Fprint(w, "<CompleteMultipartUploadResult/>")
	case exists && r.Header.Get("If-None-Match") != "":
		refuse(http.StatusPreconditionFailed, "PreconditionFailed")(w, r)
	default:
		s.objects[r.URL.Path] = body
	}
}

// The SDK sends its checksum as a header over HTTP, and as a trailer over TLS.
func TestServerThatRejectsChecksumsWorksByDefault(t *testing.T) {
	for scheme, start := range map[string]func(http.Handler) *httptest.Server{"http": httptest.NewServer, "https": httptest.NewTLSServer} {
		t.Run(scheme, func(t *testing.T) {
			tests3.SetCredentials(t)
			provider := &withoutChecksums{objects: map[string][]byte{}, parts: map[string][]byte{}}
			server := start(provider)
			defer server.Close()
			if certificate := server.Certificate(); certificate != nil {
				bundle := filepath.Join(t.TempDir(), "ca.pem")
				must(t, os.WriteFile(bundle, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw}), 0o600))
				t.Setenv("AWS_CA_BUNDLE", bundle)
			}
			location := strings.Replace(tests3.URL(server.Listener.Addr().String(), ""), "http:", scheme+":", 1)
			space := open(t, location).Shared()
			for _, data := range [][]byte{[]byte("small"), bytes.Repeat([]byte("in parts"), 17<<17)} {
				saved, err := space.Save(t.Context(), store.Datasets, func() ([]byte, error) { return data, nil })
				must(t, err)
				_, err = space.Get(t.Context(), store.Datasets, saved.Digest)
				must(t, err)
			}
			if len(provider.parts) < 2 {
				t.Error("no upload went in parts")
			}

			_, err := store.Open(t.Context(), location+"&request_checksum_calculation=when_supported")
			wantFailure(t, err, "when_required")
			t.Setenv("AWS_REQUEST_CHECKSUM_CALCULATION", "when_supported")
			_, err = store.Open(t.Context(), location)
			wantFailure(t, err, "when_required")
		})
	}
}

// A store whose tmp/ is on another file system can make no hard link, like one on SMB.
func TestDirectoryWithoutHardLinksIsRefused(t *testing.T) {
	dir := t.TempDir()
	must(t, numbers(open(t, dir).Shared()).Create(t.Context(), "copied-here", 1))
	elsewhere, err := os.MkdirTemp("/dev/shm", "flare") //nolint:usetesting // it must be another file system
	if err != nil {
		t.Skip("there is no second file system:", err)
	}
	defer os.RemoveAll(elsewhere)
	if os.Link(dir+"/shared/copied-here", elsewhere+"/link") == nil {
		t.Skip("there is no second file system")
	}
	must(t, errors.Join(os.RemoveAll(dir+"/tmp"), os.Symlink(elsewhere, dir+"/tmp")))

	// ErrFailed would make the operator wait for ever.
	if _, err := store.Open(t.Context(), dir); err == nil || errors.Is(err, store.ErrFailed) || !strings.Contains(err.Error(), "no hard links") {
		t.Errorf("got %v", err)
	}
}

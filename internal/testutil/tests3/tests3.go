// Package tests3 gives tests a real S3 server, SeaweedFS, on loopback.
package tests3

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// The only credentials that the server accepts, and its only bucket.
const (
	AccessKey = "dummy-access-key"
	SecretKey = "dummy-secret-key"
	Bucket    = "flare"
)

// Server runs until its test ends.
type Server struct {
	// Address is the host and port of the S3 API.
	Address string

	t         testing.TB
	dir       string
	filer     string
	arguments []string
	process   *testcluster.Process
}

// SetCredentials gives the test, and the programs that it starts, the dummy credentials and no other source
// of any. Such a test cannot be parallel.
func SetCredentials(t testing.TB) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_ACCESS_KEY_ID", AccessKey)
	t.Setenv("AWS_SECRET_ACCESS_KEY", SecretKey)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
}

// URL is the location of a store in a folder of the bucket, on the server or a proxy at an address.
func URL(address, folder string) string {
	return fmt.Sprintf("s3://%s/%s?endpoint=http://%s&use_path_style=true&region=us-east-1", Bucket, folder, address)
}

// Start calls SetCredentials, and returns once the bucket can be written.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, dir: t.TempDir(), arguments: []string{
		testcluster.Tool(t, "weed"), "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.volumeSizeLimitMB=64", "-master.raftHashicorp", "-master.electionTimeout=200ms", "-master.heartbeatInterval=50ms",
		"-volume.max=100", "-volume.minFreeSpace=0", "-filer.localSocket=filer.sock",
		"-s3", "-s3.ip.bind=127.0.0.1", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock", "-s3.config=s3.json",
	}}
	SetCredentials(t)
	s.check(os.WriteFile(filepath.Join(s.dir, "s3.json"), fmt.Appendf(nil,
		`{"identities": [{"name": "test", "credentials": [{"accessKey": %q, "secretKey": %q}], "actions": ["Admin"]}]}`,
		AccessKey, SecretKey), 0o600))
	addresses := s.choosePorts("master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port", "s3.port.grpc")
	s.Address, s.filer = addresses["s3.port"], addresses["filer.port"]
	s.Restart()
	return s
}

// choosePorts holds each port until it has them all, so that no two are the same.
func (s *Server) choosePorts(flags ...string) map[string]string {
	addresses := map[string]string{}
	for _, flag := range flags {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		s.check(err)
		defer listener.Close()
		addresses[flag] = listener.Addr().String()
		s.arguments = append(s.arguments, fmt.Sprintf("-%s=%d", flag, listener.Addr().(*net.TCPAddr).Port))
	}
	return addresses
}

// Stop kills the server. Its data stays.
func (s *Server) Stop() { s.process.Stop(syscall.SIGKILL) }

// Restart starts a stopped server at the same address, and returns once the bucket can be written.
func (s *Server) Restart() {
	s.t.Helper()
	command := exec.Command(s.arguments[0], s.arguments[1:]...)
	command.Dir = s.dir
	s.process = testcluster.Run(s.t, command)
	testcluster.Eventually(s.t, "SeaweedFS to take a write", func() bool {
		// A folder made through the filer is a bucket, and that takes no signed request.
		reply, err := http.Post("http://"+s.filer+"/buckets/"+Bucket+"/", "", nil)
		if err != nil {
			return false
		}
		s.check(reply.Body.Close())
		opened, err := store.Open(s.t.Context(), URL(s.Address, "started"))
		if err != nil {
			return false
		}
		defer opened.Close()
		return store.Cache{Space: opened.Shared()}.Save(s.t.Context(), "started", nil) == nil
	})
}

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

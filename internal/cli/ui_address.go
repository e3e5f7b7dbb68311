package cli

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/flare-operator/flare-operator/internal/cli/serve"
)

// savedAddress is a port and the key that goes with it.
var savedAddress = regexp.MustCompile(`^(\d{1,5}) ([A-Z2-7]{26,})$`)

// listenAsBefore takes the port and the key of the last `flare ui` that showed the same, so that its pages recover. A key
// is used on one port only, or whoever took the old port could have a page work out the secret of the new one.
func listenAsBefore(command *cobra.Command, flags *serverFlags, wanted uint16) (*serve.Server, error) {
	options := serve.Options{Rates: serve.DefaultRates}
	reached, err := flags.connect(command, &options)
	if err != nil {
		return nil, err
	}
	listen := func(port, key string) (*serve.Server, error) {
		options.Address, options.Key = "127.0.0.1:"+port, key
		return serve.Listen(options)
	}
	// A page must not come back with another cluster's forecasts, or with a replay's.
	path, pathErr := addressFile(reached.rest.Get().URL(), reached.namespace, flags)
	port, key := fmt.Sprint(wanted), rand.Text()
	saved, _ := os.ReadFile(path) // there is none at first
	if parts := savedAddress.FindStringSubmatch(string(saved)); parts != nil && (wanted == 0 || parts[1] == port) {
		port, key = parts[1], parts[2]
	}
	server, err := listen(port, key)
	if wanted == 0 && errors.Is(err, syscall.EADDRINUSE) {
		server, err = listen("0", rand.Text())
	}
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(pathErr, os.WriteFile(path, fmt.Append(nil, server.Port(), " ", options.Key), 0o600)); err != nil {
		fmt.Fprintln(command.ErrOrStderr(), "Open pages will not outlast a restart, as the port cannot be kept:", err)
	}
	return server, nil
}

func addressFile(cluster *url.URL, namespace string, flags *serverFlags) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir, shown := filepath.Join(cache, "flare", "ui"), sha256.Sum256(fmt.Appendf(nil, "%s %q %q %q", cluster, namespace, flags.namespaces, flags.cluster.clock.At))
	return filepath.Join(dir, fmt.Sprintf("%x", shown[:8])), os.MkdirAll(dir, 0o700)
}

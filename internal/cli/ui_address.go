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

// uiAddress matches what `flare ui` prints. The secret is in the path, since a cookie would be sent to every other port of the machine too.
var uiAddress = regexp.MustCompile(`^http://127\.0\.0\.1:(\d{1,5})(/[A-Z2-7]{26,}/)$`)

// listenAsBefore takes the port and the secret of the last `flare ui` that showed the same, so that its pages recover.
func listenAsBefore(command *cobra.Command, flags *serverFlags, wanted uint16) (*serve.Server, error) {
	options := serve.Options{Root: "/" + rand.Text() + "/", Rates: serve.DefaultRates}
	reached, err := flags.connect(command, &options)
	if err != nil {
		return nil, err
	}
	// A page must not come back with another cluster's forecasts, or with a replay's.
	path, pathErr := addressFile(reached.rest.Get().URL(), reached.namespace, flags)
	port := "0"
	saved, _ := os.ReadFile(path) // there is none at first
	if parts := uiAddress.FindStringSubmatch(string(saved)); parts != nil {
		port, options.Root = parts[1], parts[2]
	}
	if wanted != 0 {
		port = fmt.Sprint(wanted)
	}
	options.Address = "127.0.0.1:" + port
	server, err := serve.Listen(options)
	if wanted == 0 && errors.Is(err, syscall.EADDRINUSE) {
		// Whoever has the port now is sent the old secret by any page that is still open.
		options.Address, options.Root = "127.0.0.1:0", "/"+rand.Text()+"/"
		server, err = serve.Listen(options)
	}
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(pathErr, os.WriteFile(path, []byte(server.URL), 0o600)); err != nil {
		fmt.Fprintln(command.ErrOrStderr(), "The address will change at the next start, as it cannot be kept:", err)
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

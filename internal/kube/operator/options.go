// Package operator wires the controllers to a store, sources and an API server. The operator in a cluster
// and the flare command's local installation both start here.
package operator

import (
	"fmt"
	"net/url"
	"time"

	"github.com/spf13/pflag"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/resolve"
	"github.com/flare-operator/flare-operator/internal/source/datadir"
	"github.com/flare-operator/flare-operator/internal/source/hek"
	"github.com/flare-operator/flare-operator/internal/source/jsoc"
	"github.com/flare-operator/flare-operator/internal/source/ncei"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
	"github.com/flare-operator/flare-operator/internal/source/upstream"
)

// Version is set by the linker in a release. A build from source names the release that it is nearest, for its reports to record.
var Version = "0.2.0-dev"

// Options are the settings that every installation has.
type Options struct {
	DataDir      string
	Store        string
	At           string
	URLs         resolve.URLs
	AllowedHosts []string
	// ReceiversFile defines the receivers of notifications.
	ReceiversFile string
	// ArtifactRetention and LedgerRetention are the ages at which things are pruned. Zero keeps them for ever.
	ArtifactRetention, LedgerRetention time.Duration
}

// AddFlags binds where data comes from. Each program words --store and --at for itself.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.DataDir, "data-dir", "", "directory that the files in manifests are relative to; nothing outside it can be read")
	flags.StringVar(&o.URLs.JSOC, "jsoc-url", jsoc.DefaultURL, "address of JSOC's jsoc_info")
	flags.StringVar(&o.URLs.HEK, "hek-url", hek.DefaultURL, "address of the HEK")
	flags.StringVar(&o.URLs.SWPC, "swpc-url", swpc.DefaultURL, "address of SWPC's JSON feeds")
	flags.StringVar(&o.URLs.NCEI, "ncei-url", ncei.DefaultScienceURL, "address of NCEI's science flare reports")
	flags.StringVar(&o.URLs.NCEILegacy, "ncei-legacy-url", ncei.DefaultLegacyURL, "address of NCEI's legacy flare reports")
	flags.StringVar(&o.URLs.NCEIRegions, "ncei-regions-url", "", "address of NCEI's Solar Region Summaries (default: on the host of --ncei-legacy-url)")
	flags.StringSliceVar(&o.AllowedHosts, "allow-host", nil, "a host or host:port that manifests may name, besides those of the addresses above")
}

// AddReceiversFlag is for installations that stay running.
func (o *Options) AddReceiversFlag(flags *pflag.FlagSet) {
	flags.StringVar(&o.ReceiversFile, "receivers", "", "YAML file that defines the receivers which spec.notify may name")
}

// Start reads --at. It is zero if the flag was not given.
func (o *Options) Start() (time.Time, error) {
	start, err := v1alpha1.Timestamp(o.At).Parse()
	if err == nil && start.After(time.Now()) {
		err = fmt.Errorf("%s is in the future", o.At)
	}
	if err != nil {
		return start, fmt.Errorf("--at: %w", err)
	}
	return start, nil
}

// Clock runs from --at, or is the real one.
func (o *Options) Clock() (func() time.Time, error) {
	start, err := o.Start()
	if start.IsZero() {
		return time.Now, err
	}
	began := time.Now()
	return func() time.Time { return start.Add(time.Since(began)) }, err
}

// Resolver opens the data directory and makes the one client for the services.
func (o *Options) Resolver(client upstream.Options) (*resolve.Resolver, error) {
	var dir *datadir.Dir
	if o.DataDir != "" {
		var err error
		if dir, err = datadir.Open(o.DataDir); err != nil {
			return nil, fmt.Errorf("--data-dir: %w", err)
		}
	}
	client.UserAgent = "flare-operator/" + Version
	client.AllowedHosts = append(client.AllowedHosts, o.AllowedHosts...)
	for _, address := range []string{o.URLs.JSOC, o.URLs.HEK, o.URLs.SWPC, o.URLs.NCEI, o.URLs.NCEILegacy, o.URLs.NCEIRegions} {
		parsed, err := url.Parse(address)
		if err != nil {
			return nil, fmt.Errorf("a service's address: %w", err)
		}
		if parsed.Host != "" {
			client.AllowedHosts = append(client.AllowedHosts, parsed.Host)
		}
	}
	return resolve.New(dir, upstream.New(client), o.URLs), nil
}

// Package config embeds the manifests that the flare command needs without a checkout.
package config

import _ "embed" // for the manifests below

var (
	//go:embed crd/bases/flare-operator.io_flaredatasets.yaml
	datasets []byte
	//go:embed crd/bases/flare-operator.io_flaremodels.yaml
	models []byte
	//go:embed crd/bases/flare-operator.io_flareforecasts.yaml
	forecasts []byte

	// Demo is the three objects that run on the simulated Sun.
	//go:embed samples/simulated.yaml
	Demo []byte
)

// CRDs returns the YAML of each CustomResourceDefinition, by name.
func CRDs() map[string][]byte {
	return map[string][]byte{
		"flaredatasets.flare-operator.io":  datasets,
		"flaremodels.flare-operator.io":    models,
		"flareforecasts.flare-operator.io": forecasts,
	}
}

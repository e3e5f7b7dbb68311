// Package pretrained holds models that were trained on the 2010-2015 archive.
package pretrained

import "errors"

// Names lists the models.
var Names = []string{"C-24h", "M-24h", "X-24h", "M-48h", "M-72h"}

// Load returns a model as bytes for model.Decode. An unknown name is an invalid error.
func Load(_ string) ([]byte, error) {
	return nil, errors.New("pretrained models are not implemented")
}

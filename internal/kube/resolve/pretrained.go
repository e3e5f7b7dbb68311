package resolve

import (
	"io"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/store"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

// maxModelSize is several times that of KNN or a forest on the whole archive.
const maxModelSize = 256 << 20

// Finished is a pretrained model, ready to be read.
type Finished struct {
	// Source says where it comes from.
	Source string
	// Fingerprint changes when the model may have.
	Fingerprint string
	// Read gives its bytes, checked against the spec's digest.
	Read func() ([]byte, error)
}

// Pretrained finds a finished model without reading any file.
func (r *Resolver) Pretrained(spec v1alpha1.Pretrained) Finished {
	finished := Finished{Source: "Exported model: " + string(spec.File)}
	read := func() ([]byte, error) { return r.readModel(string(spec.File)) }
	if spec.Name != "" {
		encoded, err := pretrained.Load(spec.Name)
		finished = Finished{Source: "Built-in model: " + spec.Name, Fingerprint: string(store.DigestOf(encoded))}
		read = func() ([]byte, error) { return encoded, err }
	} else {
		finished.Fingerprint = r.fingerprint([]v1alpha1.Path{spec.File})
	}
	finished.Read = func() ([]byte, error) {
		encoded, err := read()
		if digest := store.DigestOf(encoded); err == nil && spec.Digest != "" && digest != store.Digest(spec.Digest) {
			return nil, invalid.Errorf("spec.pretrained: the model's digest is %s, not the %s that the spec gives", digest, spec.Digest)
		}
		return encoded, err
	}
	return finished
}

func (r *Resolver) readModel(name string) ([]byte, error) {
	file, err := r.dir.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if file.Size() > maxModelSize {
		return nil, invalid.Errorf("%s is larger than %d MiB, the limit for a model", name, maxModelSize>>20)
	}
	return io.ReadAll(file)
}

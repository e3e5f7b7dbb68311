package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

const (
	project   = "flare-operator"
	licenseID = "Apache-2.0"
)

// writeImage writes an OCI layout with one image for all platforms, and pushes it if there is a repository.
func (r release) writeImage(repository string) error {
	var tag name.Tag
	if repository != "" {
		// Strict, so that a name without a host does not mean Docker Hub.
		parsed, err := name.NewRepository(repository, name.StrictValidation)
		if err != nil {
			return fmt.Errorf("%q is not HOST/PATH, with no tag: %w", repository, err)
		}
		tag = parsed.Tag(r.version)
	}
	index, err := r.index()
	if err != nil {
		return err
	}
	digest, err := index.Digest()
	if err != nil {
		return err
	}
	dir := filepath.Join(r.dir, "image")
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if _, err := layout.Write(dir, mutate.AppendManifests(empty.Index, mutate.IndexAddendum{
		Add: index, Descriptor: v1.Descriptor{Annotations: map[string]string{"org.opencontainers.image.ref.name": r.version}},
	})); err != nil {
		return err
	}
	fmt.Println(dir, digest)
	if repository == "" {
		return nil
	}
	if err := remote.WriteIndex(tag, index, remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return err
	}
	fmt.Printf("pushed %s@%s\n", tag.Name(), digest)
	return nil
}

func (r release) index() (v1.ImageIndex, error) {
	files, err := baseFiles()
	if err != nil {
		return nil, err
	}
	base, err := newLayer(files...)
	if err != nil {
		return nil, err
	}
	var images []mutate.IndexAddendum
	for _, platform := range r.platforms {
		image, err := r.image(platform, base)
		if err != nil {
			return nil, err
		}
		images = append(images, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}})
	}
	return mutate.AppendManifests(empty.Index, images...), nil
}

// image builds one platform's image, and writes a copy of its SBOM beside the layout.
func (r release) image(platform v1.Platform, base v1.Layer) (v1.Image, error) {
	const bin, doc = "usr/local/bin", "usr/share/doc/" + project
	operator, operatorErr := r.program(platform, "operator", bin+"/operator")
	flare, flareErr := r.program(platform, "flare", bin+"/flare")
	if err := errors.Join(operatorErr, flareErr); err != nil {
		return nil, err
	}
	sbom, err := r.sbom(platform, operator, flare)
	if err != nil {
		return nil, err
	}
	if err := r.write(r.fileName(project, platform, "cdx.json"), sbom); err != nil {
		return nil, err
	}
	programs, err := newLayer(operator, flare, readable(doc+"/LICENSE", r.license), readable(doc+"/sbom.cdx.json", sbom))
	if err != nil {
		return nil, err
	}
	blank := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	configured, err := mutate.ConfigFile(blank, &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User:       user + ":" + user,
			Entrypoint: []string{"/" + operator.path},
			Env:        []string{"PATH=/" + bin},
			Labels: map[string]string{
				"org.opencontainers.image.title":    project,
				"org.opencontainers.image.version":  r.version,
				"org.opencontainers.image.licenses": licenseID,
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(configured, base, programs)
}

func newLayer(files ...file) (v1.Layer, error) {
	packed, err := pack(files...)
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed)), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer))
}

package main

import (
	"crypto/sha256"
	"fmt"
)

// writeArchives writes the flare command under each of its two names, and the archives' checksums.
func (r release) writeArchives() error {
	var checksums []byte
	for _, platform := range r.platforms {
		for _, name := range []string{"flare", "kubectl-flare"} {
			program, err := r.program(platform, "flare", name)
			if err != nil {
				return err
			}
			sbom, err := r.sbom(platform, program)
			if err != nil {
				return err
			}
			archive, err := pack(program, readable("LICENSE", r.license), readable("sbom.cdx.json", sbom))
			if err != nil {
				return err
			}
			fileName := r.fileName(name, platform, "tar.gz")
			if err := r.write(fileName, archive); err != nil {
				return err
			}
			checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), fileName)
		}
	}
	return r.write("checksums.txt", checksums)
}

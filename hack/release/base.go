package main

import (
	"archive/zip"
	"encoding/pem"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// user is the number that distroless images also give their unprivileged user.
const user = "65532"

// baseFiles are all that the image holds besides the programs.
func baseFiles() ([]file, error) {
	zones, err := timeZones()
	return append(zones,
		file{path: "tmp/", mode: 0o1777},
		readable("etc/passwd", []byte("nonroot:x:"+user+":"+user+"::/tmp:/sbin/nologin\n")),
		readable("etc/group", []byte("nonroot:x:"+user+":\n")),
		readable("etc/ssl/certs/ca-certificates.crt", rootCertificates()),
	), err
}

// rootCertificates are Mozilla's, at the version in go.mod. The building machine's own may hold private CAs.
func rootCertificates() (encoded []byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil { // PEM cannot say that a root is trusted only up to some date
			encoded = append(encoded, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return encoded
}

// timeZones are those of the Go toolchain.
func timeZones() (zones []file, err error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	archive, err := zip.OpenReader(filepath.Join(strings.TrimSpace(string(root)), "lib", "time", "zoneinfo.zip"))
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	for _, entry := range archive.File {
		data, err := fs.ReadFile(archive, entry.Name)
		if err != nil {
			return nil, err
		}
		zones = append(zones, readable("usr/share/zoneinfo/"+entry.Name, data))
	}
	return zones, nil
}

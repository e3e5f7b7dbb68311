package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"maps"
	"net/url"
	"runtime/debug"
	"slices"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"
	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// sbom lists, as CycloneDX, the programs and the modules that the linker recorded in them.
// It refuses a program that was built for another platform.
func (r release) sbom(platform v1.Platform, programs ...file) ([]byte, error) {
	var components []cdx.Component
	var dependencies []cdx.Dependency
	libraries := map[string]cdx.Component{}
	for _, program := range programs {
		info, err := buildinfo.Read(bytes.NewReader(program.data))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", program.path, err)
		}
		if !slices.Contains(info.Settings, debug.BuildSetting{Key: "GOOS", Value: platform.OS}) ||
			!slices.Contains(info.Settings, debug.BuildSetting{Key: "GOARCH", Value: platform.Architecture}) {
			return nil, fmt.Errorf("%s was not built for %s", program.path, platform)
		}
		var linked []string
		for _, module := range append(info.Deps, &debug.Module{Path: "stdlib", Version: strings.TrimPrefix(info.GoVersion, "go")}) {
			module = cmp.Or(module.Replace, module)
			id := "pkg:golang/" + module.Path + "@" + url.QueryEscape(module.Version)
			libraries[id] = cdx.Component{BOMRef: id, PackageURL: id, Type: cdx.ComponentTypeLibrary, Name: module.Path, Version: module.Version}
			linked = append(linked, id)
		}
		components = append(components, cdx.Component{
			BOMRef: program.path, Type: cdx.ComponentTypeApplication, Name: program.path, Version: r.version,
			Hashes: &[]cdx.Hash{{Algorithm: cdx.HashAlgoSHA256, Value: fmt.Sprintf("%x", sha256.Sum256(program.data))}},
		})
		dependencies = append(dependencies, cdx.Dependency{Ref: program.path, Dependencies: &linked})
	}
	for _, id := range slices.Sorted(maps.Keys(libraries)) {
		components = append(components, libraries[id])
	}

	document := cdx.NewBOM()
	document.Components, document.Dependencies = &components, &dependencies
	document.Metadata = &cdx.Metadata{Component: &cdx.Component{
		Type: cdx.ComponentTypeApplication, Name: project, Version: r.version,
		Licenses: &cdx.Licenses{{License: &cdx.License{ID: licenseID}}},
	}}
	var encoded bytes.Buffer
	err := cdx.NewBOMEncoder(&encoded, cdx.BOMFileFormatJSON).SetPretty(true).EncodeVersion(document, cdx.SpecVersion1_6)
	return encoded.Bytes(), err
}

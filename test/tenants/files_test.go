package tenants

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/model/pretrained"
	"github.com/flare-operator/flare-operator/internal/store"
)

// A field is where a manifest takes a path or a URL. Its spec has %q in that place.
type field struct {
	apply func(s *site, id, spec string) v1alpha1.Object
	spec  string
}

func dataset(s *site, id, spec string) v1alpha1.Object {
	return apply[v1alpha1.FlareDataset](s, id, spec)
}

func model(s *site, id, spec string) v1alpha1.Object { return apply[v1alpha1.FlareModel](s, id, spec) }

// forecast uses the namespace's FlareModel named model.
func forecast(s *site, id, spec string) v1alpha1.Object {
	return apply[v1alpha1.FlareForecast](s, id, "modelRef: {name: model}, "+spec)
}

// Each path is tried for a file that is there and would be read without complaint, and for one that is not.
// The two messages must be the same, or they would tell what lies outside.
func TestNothingOutsideTheDataDirectoryIsRead(t *testing.T) {
	s, outside := newSite(t), t.TempDir()
	exported, err := pretrained.Load("M-24h")
	s.must(errors.Join(err, s.sun.WriteFiles(outside),
		os.WriteFile(filepath.Join(outside, "model.json"), exported, 0o600),
		os.WriteFile(filepath.Join(outside, "table.csv"), []byte("a,label\n1,0\n2,1\n"), 0o600),
		os.WriteFile(filepath.Join(outside, "map.fits"), nil, 0o600)))
	up := "../" + filepath.Base(outside)
	s.must(errors.Join(os.Symlink(up, filepath.Join(s.dataDir, "relative")), os.Symlink(outside, filepath.Join(s.dataDir, "absolute")),
		os.Mkdir(filepath.Join(s.dataDir, "links"), 0o700)))

	fields := []struct {
		field
		file string
	}{
		{field{dataset, "sharp: {files: [%q]}, flares: {files: [flares.csv]}"}, "sharp.csv"},
		{field{dataset, "sharp: {files: [sharp.csv]}, flares: {files: [%q]}"}, "flares.csv"},
		{field{dataset, fromFiles + ", crossCheck: {against: {files: [%q]}}"}, "flares.csv"},
		{field{dataset, "sharp: {files: [sharp.csv], segments: [%q]}, flares: {files: [flares.csv]}, features: [TOTBSQ], start: '2025-03-01'"}, "map.fits"},
		{field{dataset, "table: {files: [%q], labelColumn: label}"}, "table.csv"},
		{field{model, "pretrained: {file: %q, digest: '" + string(store.DigestOf(exported)) + "'}"}, "model.json"},
		{field{forecast, "sharp: {files: [%q]}, flares: {files: [flares.csv]}"}, "sharp.csv"},
		{field{forecast, "sharp: {files: [sharp.csv]}, flares: {files: [%q]}"}, "flares.csv"},
	}
	const absent = "absent.txt"
	for _, name := range []string{"sharp.csv", "flares.csv", "map.fits", "table.csv", "model.json", absent} {
		s.must(os.Symlink("../"+up+"/"+name, filepath.Join(s.dataDir, "links", name)))
	}
	s.up()
	s.await(model(s, "tenant/model", builtIn), v1alpha1.ConditionReady)

	ways := []string{up + "/%s", outside + "/%s", "links/../" + up + "/%s", "../*/%s", "relative/%s", "absolute/%s", "rel*/%s", "relative/%s*", "links/%s", "l*/%s"}
	for i, takes := range fields {
		for j, way := range ways {
			path := fmt.Sprintf(way, takes.file)
			there := takes.apply(s, fmt.Sprintf("tenant/there-%d-%d", i, j), fmt.Sprintf(takes.spec, path))
			missing := takes.apply(s, fmt.Sprintf("tenant/missing-%d-%d", i, j), fmt.Sprintf(takes.spec, fmt.Sprintf(way, absent)))
			message := s.refusal(there)
			if other := strings.ReplaceAll(s.refusal(missing), absent, takes.file); message != other || !strings.Contains(message, "data directory") {
				t.Errorf("%s with %s gives\n%s\nand for a file that is not there\n%s", takes.spec, path, message, other)
			}
			status, err := json.Marshal(there.Common())
			s.must(err)
			if told := strings.ReplaceAll(string(status), path, ""); strings.Contains(told, filepath.Dir(outside)) {
				t.Errorf("%s with %s shows a path on the operator's machine: %s", takes.spec, path, told)
			}
		}
	}
}

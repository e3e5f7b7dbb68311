package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

var (
	expectedRows     = regexp.MustCompile(`Expected: Ready, (\d+) rows, (\d+) positive`)
	expectedFeatures = regexp.MustCompile(`features (\w+) and (\w+) only`)
	expectedFlare    = regexp.MustCompile(`Expected: One flare read, (\S+) at (\S+)Z in region (\d+)`)
)

// Each case is a layout that people have published, with the result that pandas gives. Where a case would also
// allow a refusal, this test does not.
func TestOtherPeoplesFiles(t *testing.T) {
	cases, err := filepath.Glob(realdata.Path(t, "cases", "*", "expected.md"))
	must(t, err)
	between(t, "cases", len(cases), 25, 1000)
	for _, expected := range cases {
		folder := filepath.Dir(expected)
		if filepath.Base(folder) == "scaled-sharp-all-clear" {
			continue // it is about forecasts
		}
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(expected)
			must(t, err)
			if want := expectedFlare.FindStringSubmatch(string(text)); want != nil {
				reports, _ := filepath.Glob(filepath.Join(folder, "*.txt")) // the pattern is valid
				got := strings.Join(strings.Fields(flare(t, "inspect", reports[0])), " ")
				if !strings.Contains(got, "Flares: 1 ") || !strings.Contains(got, want[2]+":00Z "+want[1]+" "+want[3]) {
					t.Errorf("got %s, want %s", got, want[0])
				}
				return
			}
			checkCase(t, folder, string(text))
		})
	}
}

func checkCase(t *testing.T, folder, expected string) {
	want := expectedRows.FindStringSubmatch(expected)
	if want == nil {
		t.Fatal("this test cannot read what the case expects")
	}
	got := flareRun(t, "-f", filepath.Join(folder, "manifest.yaml"), "--data-dir", folder).dataset.Status
	if strconv.Itoa(got.Rows) != want[1] || strconv.Itoa(got.Positives) != want[2] {
		t.Errorf("got %d rows, %d positive. %s", got.Rows, got.Positives, want[0])
	}
	if want := expectedFeatures.FindStringSubmatch(expected); want != nil && !slices.Equal(convert.Texts[string](got.Features), want[1:]) {
		t.Errorf("got %v, want %s", got.Features, want[0])
	}
	if strings.Contains(expected, "one row counted as dropped") && fmt.Sprint(got.Dropped) != "[{NoPatch 1}]" {
		t.Errorf("dropped %v, want one row", got.Dropped)
	}
}

package operator

import (
	"os"
	"strings"
	"testing"
)

func TestABuildFromSourceNamesTheChartsRelease(t *testing.T) {
	chart, err := os.ReadFile("../../../charts/flare-operator/Chart.yaml")
	if release := strings.TrimSuffix(Version, "-dev"); err != nil || !strings.Contains(string(chart), `appVersion: "`+release+`"`) {
		t.Errorf("the chart does not ask for %s: %v", release, err)
	}
}

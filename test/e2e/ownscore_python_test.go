//go:build pandas

package e2e

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/flare-operator/flare-operator/internal/testutil/testcluster"
)

// This runs only with -tags pandas, and then fails unless the python on the PATH has pandas and scikit-learn.
func TestOwnScoreFromPython(t *testing.T) {
	dir, _ := simulatedSun(t)
	example := testcluster.Repository("examples", "own-score")
	if output, err := exec.CommandContext(t.Context(), "python", example+"/score.py", dir, "2024-01-01").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	got := flareRun(t, "-f", example+"/forecast.yaml", "--data-dir", dir, "--at", "2025-06-01")
	if features := fmt.Sprint(got.model.Status.Features); features != "[MY_SCORE]" {
		t.Errorf("the model uses %s", features)
	}
	between(t, "BSS", *got.model.Status.Skill.BSS, 0.05, 1)
	between(t, "the probability", *got.forecast.Status.Probability, 0.001, 0.999)
}

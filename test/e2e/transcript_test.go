package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// transcript is a page whose console blocks hold commands, each after "$ ", and what they print.
type transcript struct {
	path  string
	steps []*step
	// tail is the text after the last step.
	tail string
}

type step struct {
	origin string
	// before is the text since the step before.
	before, command, output string
}

func readTranscript(t *testing.T, path string) *transcript {
	text, err := os.ReadFile(path)
	must(t, err)
	page, inConsole := &transcript{path: path}, false
	var current *step
	for i, line := range slices.Collect(strings.Lines(string(text))) {
		command, prompted := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "$ ")
		switch {
		case strings.HasPrefix(line, "```"):
			inConsole, current, page.tail = line == "```console\n", nil, page.tail+line
		case current != nil && goesOn(current.command):
			current.command += "\n" + strings.TrimSuffix(line, "\n")
		case inConsole && prompted:
			current = &step{origin: fmt.Sprintf("%s:%d", filepath.Base(path), i+1), before: page.tail, command: command}
			page.steps, page.tail = append(page.steps, current), ""
		case current != nil:
			current.output += line
		default:
			page.tail += line
		}
	}
	return page
}

func goesOn(command string) bool {
	return strings.HasSuffix(command, `\`) || strings.Contains(command, "<<'EOF'") && !strings.HasSuffix(command, "\nEOF")
}

func (page *transcript) save(t *testing.T) {
	var text strings.Builder
	for _, step := range page.steps {
		text.WriteString(step.before + "$ " + step.command + "\n")
		for line := range strings.Lines(step.output) {
			text.WriteString(strings.TrimRight(line, " \n") + "\n")
		}
	}
	must(t, os.WriteFile(page.path, []byte(text.String()+page.tail), 0o600))
}

var (
	// volatile matches digests, which depend on the processor, and times of day and ages, which depend on the reader's pace.
	volatile = regexp.MustCompile(`\b[0-9a-f]{12,64}\b|T\d\d:\d\d:\d\dZ|\b\d+[smhdy](\d+[smhd])*( ago| old|  )`)
	estimate = regexp.MustCompile(`\d+(\.\d+)?%|\b\d+\.\d+(e-\d+)?`)
)

// sameOutput wants the same words and counts. Estimates may differ by a tenth, or by one in their last digit, since a
// forecast that is issued a minute later differs a little.
func sameOutput(want, got string) bool {
	want, got = volatile.ReplaceAllString(want, "* "), volatile.ReplaceAllString(got, "* ")
	words := func(text string) []string { return strings.Fields(estimate.ReplaceAllString(text, "#")) }
	return slices.Equal(words(want), words(got)) && slices.EqualFunc(estimate.FindAllString(want, -1), estimate.FindAllString(got, -1), near)
}

func near(want, got string) bool {
	want, got = strings.TrimSuffix(want, "%"), strings.TrimSuffix(got, "%")
	a, _ := strconv.ParseFloat(want, 64) // estimate matched both
	b, _ := strconv.ParseFloat(got, 64)
	_, decimals, _ := strings.Cut(want, ".")
	return math.Abs(a-b) <= max(a/10, 1.01*math.Pow10(-len(decimals)))
}

func TestOutputsDifferOnlyInWhatVaries(t *testing.T) {
	const page = "ALL CLEAR: M1.0+ is 2% (0.021) by 38b52da54073 at 2025-06-01T00:00:10Z, 3 regions\n"
	for edit, same := range map[[2]string]bool{
		{"38b52da54073", "0123456789ab"}: true, {"00:00:10", "00:07:00"}: true, {"0.021", "0.022"}: true, {", ", ",   "}: true,
		{"ALL", "NOT"}: false, {"M1.0", "M5.0"}: false, {"0.021", "0.21"}: false, {"2%", "9%"}: false,
		{"06-01", "06-02"}: false, {"3 regions", "4 regions"}: false, {"\n", "\nWarning\n"}: false,
	} {
		if sameOutput(page, strings.Replace(page, edit[0], edit[1], 1)) != same {
			t.Errorf("%q for %q: want same = %t", edit[1], edit[0], same)
		}
	}
}

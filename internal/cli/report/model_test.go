package report

import (
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

func TestHeadlineSaysWhatHappenedAndWhatServes(t *testing.T) {
	card := tableCard(t, numbered("F", 2), asIs)
	card.Digest, card.Study, card.Model.Validation.Confusion = store.DigestOf([]byte("latest")), nil, skill.Confusion{TP: 9, FN: 1, FP: 20, TN: 80}
	revision := func(digest store.Digest) *v1alpha1.Revision {
		return &v1alpha1.Revision{Artifact: v1alpha1.Artifact{Digest: string(digest)}, Skill: v1alpha1.Scores{TSS: 0.8}, PromotedAt: metav1.NewTime(made)}
	}
	latest, earlier := revision(card.Digest), revision(store.DigestOf([]byte("earlier")))
	inUse := "Forecasts use revision " + store.Digest(earlier.Digest).Short() + ", which has a TSS of 0.800 and was promoted at 2015-03-11"
	for _, c := range []struct {
		reason  string
		serving *v1alpha1.Revision
		want    []string
	}{
		{v1alpha1.ReasonGatePassed, latest, []string{"✓ Passed the gate, and is serving"}},
		{v1alpha1.ReasonGatePassed, nil, []string{"✗ Passed the gate; nothing is serving", "Why not."}},
		{v1alpha1.ReasonGateFailed, latest, []string{"✗ Failed the gate, but is still serving"}},
		{v1alpha1.ReasonGateFailed, nil, []string{"✗ Failed the gate; nothing is serving", "lower spec.thresholds"}},
		{v1alpha1.ReasonGateFailed, earlier, []string{"✗ Failed the gate; an earlier revision is still serving", inUse, "What to do: Revert", card.Digest.Short() + ", which is not serving"}},
		{v1alpha1.ReasonChallengerLost, earlier, []string{"? Passed the gate, but lost its challenge; an earlier", inUse, "What to do: Nothing needs doing"}},
		{v1alpha1.ReasonInvalidInput, latest, []string{"✗ The spec cannot be used; an earlier", "What to do: Correct the spec", "describes the serving revision"}},
		{v1alpha1.ReasonDatasetNotReady, latest, []string{"✗ Waiting for its dataset; an earlier", "What to do: Create the dataset"}},
		{v1alpha1.ReasonTrainingFailed, latest, []string{"✗ The training failed; an earlier", "What to do: "}},
		{v1alpha1.ReasonStoreFailed, latest, []string{"✗ The store failed; an earlier", "What to do: Make the store reachable"}},
		{v1alpha1.ReasonArtifactLost, nil, []string{"✗ Its files are lost; nothing is serving", "What to do: "}},
		{v1alpha1.ReasonStatusRefused, latest, []string{"✗ The cluster refused its status; an earlier", "What to do: Upgrade the CRDs"}},
		{v1alpha1.ReasonSuspended, latest, []string{"? Suspended; an earlier"}},
		{v1alpha1.ReasonProgressing, latest, []string{"? Training a new revision; an earlier"}},
	} {
		m := Model{Card: card}
		m.Status.Artifact, m.Status.Serving = &latest.Artifact, c.serving
		m.Status.Conditions = []metav1.Condition{
			{Type: v1alpha1.ConditionReady, Reason: c.reason, Message: "the condition's words"}, {Type: v1alpha1.ConditionServing, Message: "why not"},
		}
		page := render(t, m)
		wantText(t, page, c.want...)
		wantText(t, page, "The condition's words.", "These scores overstate operational skill", "not a probability", "were not asked for",
			"90.0% of the cases that flared, and on 20.0%", "Of its 29 alarms, 9 were", ">1 (10.0%)<")
		if strings.Contains(page, "SIMULATED") || strings.Contains(page, "eliability") {
			t.Error("a paper-protocol model of unmarked data is shown as simulated or calibrated")
		}
	}
}

func TestStudyBeginsWithItsAnswers(t *testing.T) {
	card := tableCard(t, solar.PaperKeywords[:6], asIs)
	page := render(t, Model{Card: card})
	answers, rest, _ := strings.Cut(page, "<h3>Contents</h3>")
	lead, _ := card.Study.Lead(skill.TSS)
	wantText(t, answers, "Best classifier</dt><dd>"+algorithmName(lead.Best.Algorithm), "Is its lead real?</dt><dd>It could be chance.",
		fmt.Sprintf("The top %d of 6", card.Study.Removal.Enough().Remaining))
	for i, feature := range card.Study.Ranking[:5] {
		wantText(t, answers, fmt.Sprintf("<th>%d</th><td>%s</td><td>%s</td>", i+1, feature, keywords[feature].meaning))
	}
	if strings.Contains(answers, "<svg") {
		t.Error("a figure comes before the answers")
	}
	links := regexp.MustCompile(`href="#([^"]+)"`).FindAllStringSubmatch(rest, -1)
	for _, link := range links {
		if strings.Count(rest, ` id="`+link[1]+`"`) != 1 {
			t.Errorf("the link to %s does not lead to one place", link[1])
		}
	}
	wantText(t, rest, `href="#model-1-figure-11"`, `href="#model-1-skill"`, "Space-weather HMI Active Region Patches", "<th>USFLUX</th><td>Total unsigned magnetic flux")
}

func TestStudyNamesTheRowsBehindItsScores(t *testing.T) {
	const caution = "The study was run before calibration, under the paper's protocol"
	operational, paper := sunCard(t), tableCard(t, numbered("F", 3), asIs)
	page := html.UnescapeString(render(t, Model{Card: operational}))
	wantText(t, page, "On held-out training rows, logistic regression")
	if strings.Contains(page, caution) {
		t.Error("an operational study is called the paper's")
	}

	operational.Study, operational.Model.PaperValidation = paper.Study, &paper.Model.Validation
	answers, rest, _ := strings.Cut(render(t, Model{Card: operational}), "<h3>Contents</h3>")
	wantText(t, answers, caution, "On the test splits", "<td>F0</td><td>A column of your own</td>")
	wantText(t, rest, caution)
}

func TestEveryUsualFeatureIsExplained(t *testing.T) {
	for _, name := range slices.Concat(solar.Keywords, solar.MapFeatures, feature.Sunspots{}.Features(), feature.FlareHistory{}.Features()) {
		if keywords[name].meaning == "" {
			t.Errorf("%s has no meaning", name)
		}
	}
}

func TestAPretrainedRefitExplainsItsTuning(t *testing.T) {
	card := sunCard(t)
	card.Study, card.Dataset.Rows, card.Model.Refit, card.Model.Params.C = nil, 0, true, 10
	page := render(t, Model{Card: card})
	wantText(t, page, "<td>C = 1</td>", "tuned again on all rows, to C = 10.")
	if strings.Contains(page, "algorithm: Best") {
		t.Error("a pretrained model is told to try other algorithms")
	}
}

func TestConfusionNumbersHoldWhatIsDrawn(t *testing.T) {
	m := Model{Card: tableCard(t, numbered("F", 2), asIs)}
	m.Card.Model.Validation.Confusion = skill.Confusion{TP: 9, FN: 1, FP: 20, TN: 80}
	wantText(t, string(filesOf(m)["confusion-matrix.csv"]), "As drawn,,9,1,20,80,0.700")
}

func TestNoZeroIsNegative(t *testing.T) {
	if got := overRegions.format(skill.Estimate{Value: -1e-5, Low: -0.001, High: -1e-9}) + " " + decimal(-1e-5); got != "0.000 (-0.001 to 0.000) 0.000" {
		t.Errorf("got %s", got)
	}
}

func TestASparsePointIsLeftOffTheCurve(t *testing.T) {
	curve := regexp.MustCompile(`<path d="([^"]*)"[^>]*stroke-width:1.25`)
	for rows, segments := range map[int]int{fewestJoined - 1: 1, fewestJoined: 2} {
		bins := []skill.Bin{{To: 0.1, Rows: 100}, {To: 0.2, Forecast: 0.15, Rows: 100}, {To: 1, Forecast: 0.9, Observed: 1, Rows: rows}}
		path := curve.FindStringSubmatch(string(painter{}.reliabilityDiagram("", bins).SVG))[1]
		if got := strings.Count(path, "L"); got != segments {
			t.Errorf("with %d cases in the last bin, the curve has %d segments, want %d", rows, got, segments)
		}
	}
}

func filesOf(m Model) map[string][]byte {
	files := map[string][]byte{}
	for _, file := range m.Files() {
		files[file.Name] = file.Data
	}
	return files
}

func readCSV(t *testing.T, data []byte) [][]string {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if check(t, err); len(rows) < 2 {
		t.Fatalf("the table %q has no rows", data)
	}
	return rows
}

func TestFiguresFiveAndTenSayWhatTheyShow(t *testing.T) {
	m := Model{Card: tableCard(t, numbered("F", 3), asIs)}
	for _, row := range readCSV(t, filesOf(m)["figure-5-confusion-matrices.csv"])[1:] {
		rows := 0
		for _, cell := range row[1:5] {
			n, _ := strconv.Atoi(cell)
			rows += n
		}
		if rows != 2*m.Card.Model.Validation.TestRows {
			t.Errorf("%s does not cover the test rows of both splits", row)
		}
	}
	page := render(t, m)
	wantText(t, page, "all 2 splits together", "TSS, reduced set of ")
	if found := regexp.MustCompile(`best \d+<`).FindString(page); found != "" {
		t.Errorf("the reduced set is called %q", found)
	}
}

func TestEachFigureCanBeSaved(t *testing.T) {
	m := Model{Card: sunCard(t)}
	page, files := render(t, m), filesOf(m)
	if len(files) != len(m.Files()) {
		t.Error("two files share a name")
	}
	if drawn, saved := strings.Count(page, "<figcaption>"), strings.Count(page, `.svg" href="data:`); drawn != saved || drawn < 11 {
		t.Errorf("%d of %d figures can be saved", saved, drawn)
	}
	for name, data := range files {
		wantText(t, page, fmt.Sprintf(`download="%s"`, name), base64.StdEncoding.EncodeToString(data))
		wantText(t, string(data), "SIMULATED")
		if stem, isPicture := strings.CutSuffix(name, ".svg"); isPicture {
			wantSound(t, string(data))
			if !slices.ContainsFunc(m.Files(), func(f File) bool { return strings.HasPrefix(f.Name, stem) && f.MediaType == "text/csv" }) {
				t.Errorf("%s has no numbers", name)
			}
			continue
		}
		for _, cell := range slices.Concat(readCSV(t, data)[1:]...) {
			if regexp.MustCompile(`^'?-?[\d.]+(,\d|%| ±| \()|^'`).MatchString(cell) {
				t.Errorf("%s holds %q, which a spreadsheet does not read as a number", name, cell)
			}
		}
	}
	if got, want := readCSV(t, files["figure-7.csv"])[1][:2], []string{string(m.Card.Study.Ranking[0]), plain(m.Card.Study.Points[0].Total)}; !slices.Equal(got, want) {
		t.Errorf("figure 7 starts with %q, want %q", got, want)
	}
}

func TestSavedNumbersHoldNoFormula(t *testing.T) {
	rows := readCSV(t, filesOf(Model{Card: tableCard(t, []solar.Feature{"=1+1"}, asIs)})["figure-2.csv"])
	if rows[1][0] != "'=1+1" {
		t.Errorf("the name is saved as %q", rows[1][0])
	}
}

func TestLongNamesAreToldApart(t *testing.T) {
	const start, end = "TOTAL_UNSIGNED_CURRENT_", "_OVER_THE_WHOLE_PATCH_MASK"
	features := []solar.Feature{start + "06H" + end, start + "12H" + end, start + "24H" + end}
	for _, middle := range []string{"A", "B"} { // with no words to go by
		features = append(features, solar.Feature(strings.Repeat("W", 30)+middle+strings.Repeat("W", 30)))
	}
	m := Model{Card: tableCard(t, features, asIs)}
	labels, files := m.subject().labels, filesOf(m)
	if distinct := slices.Compact(slices.Sorted(slices.Values(each(features, func(f solar.Feature) string { return labels[f] })))); len(distinct) != len(features) ||
		labels[features[1]] != "TOTAL…12H…" {
		t.Fatalf("the labels are %q", distinct)
	}
	for _, feature := range features {
		for _, number := range []int{2, 6, 7, 8, 9, 10, 11} {
			wantText(t, string(files[fmt.Sprintf("figure-%d.svg", number)]), labels[feature])
		}
	}
	wantText(t, render(t, m), "Figures call it "+labels[features[4]])
}

func TestCalibrationInWords(t *testing.T) {
	bin := func(from, forecast float64, rows, flared int) skill.Bin {
		return skill.Bin{From: from, To: from + 0.1, Forecast: forecast, Rows: rows, Flared: flared, Observed: float64(flared) / float64(rows)}
	}
	for want, bins := range map[string][]skill.Bin{
		"about right. Their mean was 10.0%, and 9.0%": {bin(0, 0.1, 1000, 90)},
		"too high":       {bin(0, 0.1, 1000, 50)},
		"too low":        {bin(0, 0.1, 1000, 150)},
		"Too few flares": {bin(0, 0.01, 100, 3)},
		"40 to 50%: their mean was 45.0%, and 25.0%": {bin(0, 0.1, 1000, 90), bin(0.4, 0.45, 100, 25), bin(0.9, 0.95, 2, 0)},
	} {
		wantText(t, calibration(bins), want)
	}
}

func TestBaselinesAndOutlookAreShown(t *testing.T) {
	m := Model{Card: sunCard(t)}
	page, disk := render(t, m), m.Card.Model.Disk
	cell := func(head string, e skill.Estimate) string {
		return fmt.Sprintf(`<td data-head="%s">%s</td>`, head, overRegions.format(e))
	}
	wantText(t, page, "Calibration: on the whole", "As in service, none is given during a flare",
		cell("Ours", disk.BSS)+`<td data-head="Baseline">Climatology</td>`+cell("Theirs", disk.Baselines.ClimatologyBSS),
		cell("Ours", disk.Baselines.OurTSS)+`<td data-head="Baseline">Persistence</td>`+cell("Theirs", disk.Baselines.PersistenceTSS))
	regions := m.Card.Model.Validation
	wantText(t, page, cell("Ours", *regions.BSS)+`<td data-head="Baseline">Climatology</td>`+cell("Theirs", regions.Baselines.ClimatologyBSS),
		cell("Ours", regions.TSS)+`<td data-head="Baseline">Persistence</td>`+cell("Theirs", regions.Baselines.PersistenceTSS))
	for _, basis := range m.Card.Model.Bases {
		_, grid, _ := strings.Cut(html.UnescapeString(page), "BSS from "+evidence(basis.Basis)+", with")
		grid, _, _ = strings.Cut(grid, "</table>")
		day, _ := cellOf(basis, solar.ClassC, outlook.Hours(24, 48))
		wantText(t, grid, "<th>X1.0+</th>", fmt.Sprintf("<th>24–48 h</th><td>%.2f (%d)</td>", day.BSS, day.Flaring))
	}
	wantText(t, string(filesOf(m)["outlook-reliability.svg"]), "C1.0+ in 0–6 h", "M1.0+ in 0–24 h")

	m.Card.Model.Bases[0].Withheld = "it showed no skill"
	wantText(t, render(t, m), "There is none from flares + magnetograms, because it showed no skill.")
	m.Card.Model.Bases, disk.Baselines = nil, nil
	wantText(t, render(t, m), "counts every forecast under the limit", cell("Ours", disk.BSS))
}

package files

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/tabular"
)

// candidate is a column of a labelled table that its name does not rule out as a feature.
type candidate struct {
	column  int
	feature solar.Feature
	numbers int
	// counts stays true while each row's value is one more than that of the row before.
	counts    bool
	previous  float64
	firstText string
}

var (
	indexKey      = regexp.MustCompile(`^(|unnamed\d*|index(level\d+)?|idx|level\d|row(num|number|names?)?)$`)
	identifierKey = regexp.MustCompile(`^(id|no|group|fold|split|partition|noaa.*|arnoaanum|` +
		`((active)?region|reg|n?ar|s?harp|tarp|patch)(s|no|nr|num|number|nmbr|id|idx|index)?|(event|flare|record|sample|obs|serial|s|sr|sl)(no|nr|id|idx)|` +
		`trec(index)?|tobs|.*(date|time|timestamp)|year|month|day|doy|hour|minute|second|m?jd|epoch|carrot|quality|simulated)$`)
	identifierName = regexp.MustCompile(`(?i:[_ .-]id)$|[a-z]I[Dd]$|^(?i:(id|time|date)[_ .-])`)
	labelName      = regexp.MustCompile(`(?i)(^|[^a-z])(labels?|target)([^a-z]|$)`)
	// classInName finds a class in a title such as M, M5+, XFLARE or flare_M_24h.
	classInName = regexp.MustCompile(`(?i)(^|[^a-z])[bcmx](?:\d(?:\.\d)?)?(?:\+|_?plus)?(flares?|class|[^a-z\d]|$)`)
)

// isOtherLabel reports a column that would give the answer away: one named as a label, or as ours is but for the class.
func isOtherLabel(title, label string) bool {
	classless := func(title string) string {
		return tabular.Key(classInName.ReplaceAllString(title, "${1}someclass${2}"))
	}
	return labelName.MatchString(title) || classless(title) == classless(label)
}

// findCandidates also returns the titles that it rules out, apart from row counters.
func findCandidates(table *tabular.Table, label int, wanted []solar.Feature) (candidates []candidate, ignored []string) {
	known := map[int]solar.Feature{}
	for _, role := range featureRoles {
		known[table.Find(role)] = solar.Feature(role.Name)
	}
	for column, title := range table.Names() {
		feature, key := solar.Feature(strings.ToUpper(title)), tabular.Key(title)
		switch {
		case column == label:
		case known[column] != "":
			candidates = append(candidates, candidate{column: column, feature: known[column]})
		case slices.Contains(knownFeatures, feature): // the layout gives that name to another column, or to none
			ignored = append(ignored, title)
		case slices.Contains(wanted, feature):
			candidates = append(candidates, candidate{column: table.Column(title), feature: feature})
		case indexKey.MatchString(key):
		case identifierKey.MatchString(key) || identifierName.MatchString(title) || isOtherLabel(title, table.Names()[label]):
			ignored = append(ignored, title)
		default:
			candidates = append(candidates, candidate{column: table.Column(title), feature: feature, counts: true})
		}
	}
	return candidates, ignored
}

func (c *candidate) read(table *tabular.Table) float64 {
	value, ok := table.TryNumber(c.column)
	if !ok && c.firstText == "" {
		c.firstText = table.Describe(c.column)
	}
	if !math.IsNaN(value) {
		c.counts = c.counts && (c.numbers == 0 || value == c.previous+1)
		c.previous = value
		c.numbers++
	}
	return value
}

// judge says whether a column that has been read is a feature, or what is wrong with it.
func (c *candidate) judge(wanted []solar.Feature) (feature bool, problem string) {
	const shortestCounter = 10
	switch {
	case c.firstText == "":
		return c.numbers > 0 && (!c.counts || c.numbers < shortestCounter), ""
	case len(wanted) > 0 && !slices.Contains(wanted, c.feature):
	case c.numbers > 0:
		return false, c.firstText + " is not a number, unlike others in its column; correct it, or list the features to use in spec.features"
	case slices.Contains(knownFeatures, c.feature) || len(wanted) > 0:
		return false, c.firstText + " is not a number; write it like 1234.5, with no unit or thousands separator"
	}
	return false, ""
}

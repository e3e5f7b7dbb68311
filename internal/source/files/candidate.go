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
	spans     spans
}

// span is the range of a column's values in the rows of one label.
type span struct {
	rows        int
	least, most float64
}

func (s *span) add(other span) {
	if s.rows == 0 {
		*s = other
	} else if other.rows > 0 {
		*s = span{s.rows + other.rows, min(s.least, other.least), max(s.most, other.most)}
	}
}

type spans struct{ negative, positive span }

// apart reports a column that puts every positive row on one side of the negative ones, as no measurement does. If one
// of the two has a single value too, it is a copy of the label, or one for another class or horizon.
func (s spans) apart() (apart, isLabel bool) {
	const fewestToJudge = 10
	n, p := s.negative, s.positive
	apart = min(n.rows, p.rows) >= fewestToJudge && (n.most <= p.least) != (p.most <= n.least)
	return apart, apart && (n.least == n.most || p.least == p.most)
}

var (
	indexKey      = regexp.MustCompile(`^(|unnamed\d*|index(level\d+)?|idx|level\d|row(num|number|names?)?)$`)
	identifierKey = regexp.MustCompile(`^(id|no|group|fold|split|partition|key|.*noaa.*|` +
		`((active|sunspot)?region|reg|n?ar|(s?h|t|sm)?arp|patch)s?(no|nr|num|number|nmbr|id|idx|index)?|(event|flare|record|sample|obs|serial|s|sr|sl)(no|nr|id|idx)|` +
		`trec(index)?|tobs|ts|t?(start|end|stop)|unix|y+mmdd|.*(date|time|timestamp|timestep)|year|month|day|doy|hour|minute|second|m?jd|epoch|carrot|quality|simulated)$`)
	identifierName = regexp.MustCompile(`(?i:[_ .-]id)$|[a-z]I[Dd]$|^(?i:(id|time|date)[_ .-])`)
	labelName      = regexp.MustCompile(`(?i)(^|[^a-z])(labels?|target|next|future|following|ahead)([^a-z]|$)`)
	// outcomeKey matches the size of a flare, or whether there was one.
	outcomeKey = regexp.MustCompile(`^(class|peakflux|(is|has|will|no)?flare|(max)?(flare|goes|xray)(class|level|magnitude|intensity)|allclear)$`)
	// horizonInName finds a horizon in a title such as flare_24h, flare_in_24h or h48_mx.
	horizonInName = regexp.MustCompile(`(?i)(?:[_ -](?:with)?in[_ -]?)?\d+ ?(?:h|hrs?|hours?|d|days?)([^a-z]|$)|(^|[^a-z])h\d+`)
	// classWord finds a class that is given by a word.
	classWord = regexp.MustCompile(`(?i)common|moderate|strong|major|severe`)
	// classInName finds a class in a title such as M, M5+, XFLARE or flare_M_24h.
	classInName = regexp.MustCompile(`(?i)(^|[^a-z])[bcmx](?:\d(?:\.\d)?)?(?:\+|_?plus)?(flares?|class|[^a-z\d]|$)`)
)

// isOtherLabel reports a column that would give the answer away: one named as a label, or as ours is but for the class
// or the horizon.
func isOtherLabel(title, label string) bool {
	stem := func(title string) string {
		title = classWord.ReplaceAllString(horizonInName.ReplaceAllString(title, "${1}${2}"), "")
		return tabular.Key(classInName.ReplaceAllString(title, "${1}someclass${2}"))
	}
	classless := func(title string) string { return strings.ReplaceAll(stem(title), "someclass", "") }
	return labelName.MatchString(title) || outcomeKey.MatchString(stem(title)) || classless(title) == classless(label)
}

// findCandidates also returns the titles that it rules out, apart from row counters.
func findCandidates(table *tabular.Table, label int, wanted []solar.Feature) (candidates []candidate, ignored []string) {
	known := map[int]solar.Feature{}
	for _, role := range featureRoles {
		known[table.Find(role)] = solar.Feature(role.Name)
	}
	named := map[int]solar.Feature{}
	for _, feature := range wanted {
		if tabular.Key(string(feature)) != "" && !slices.Contains(knownFeatures, feature) {
			named[table.Column(string(feature))] = feature
		}
	}
	for column, title := range table.Names() {
		feature, key := solar.Feature(strings.ToUpper(title)), tabular.Key(title)
		switch {
		case column == label:
		case known[column] != "":
			candidates = append(candidates, candidate{column: column, feature: known[column]})
		case slices.Contains(knownFeatures, feature): // the layout gives that name to another column, or to none
			ignored = append(ignored, title)
		case named[column] != "":
			candidates = append(candidates, candidate{column: column, feature: named[column]})
		case !table.HasHeader(): // the column could hold anything
			ignored = append(ignored, title)
		case indexKey.MatchString(key):
		case identifierKey.MatchString(key) || identifierName.MatchString(title) || isOtherLabel(title, table.Names()[label]):
			ignored = append(ignored, title)
		default:
			candidates = append(candidates, candidate{column: table.Column(title), feature: feature, counts: true})
		}
	}
	return candidates, ignored
}

func (c *candidate) read(table *tabular.Table, positive bool) float64 {
	value, ok := table.TryNumber(c.column)
	if !ok && c.firstText == "" {
		c.firstText = table.Describe(c.column)
	}
	if !math.IsNaN(value) {
		c.counts = c.counts && (c.numbers == 0 || value == c.previous+1)
		c.previous = value
		c.numbers++
		if positive {
			c.spans.positive.add(span{1, value, value})
		} else {
			c.spans.negative.add(span{1, value, value})
		}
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

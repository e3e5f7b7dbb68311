package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flare-operator/flare-operator/internal/solar"
)

// labelsOf shortens names to the width that pictures have for them, and keeps them different. Names that would
// read the same lose the words that they share instead of their middle. Any that still do are numbered.
func labelsOf(features []solar.Feature) map[solar.Feature]string {
	features = slices.Compact(slices.Sorted(slices.Values(features)))
	labels := map[solar.Feature]string{}
	for _, feature := range features {
		labels[feature] = fit(featureName(feature), smallSize, nameWidth)
	}
	for _, alike := range clashes(features, labels) {
		for i, name := range distinctParts(each(alike, featureName)) {
			labels[alike[i]] = fit(name, smallSize, nameWidth)
		}
	}
	for _, feature := range slices.Concat(clashes(features, labels)...) {
		number := fmt.Sprintf(" #%d", slices.Index(features, feature)+1)
		labels[feature] = fit(featureName(feature), smallSize, nameWidth-centred(smallSize).Width(number)) + number
	}
	return labels
}

// clashes returns the groups of features that share a label.
func clashes(features []solar.Feature, labels map[solar.Feature]string) (groups [][]solar.Feature) {
	byLabel := map[string][]solar.Feature{}
	for _, feature := range features {
		byLabel[labels[feature]] = append(byLabel[labels[feature]], feature)
	}
	for _, group := range byLabel {
		if len(group) > 1 {
			groups = append(groups, group)
		}
	}
	return groups
}

// distinctParts keeps each name's first word and those that not all the names have. Each run of others becomes "…".
func distinctParts(names []string) []string {
	split := each(names, func(name string) []string {
		return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("_ .-", r) })
	})
	return each(split, func(words []string) string {
		var kept []string
		for i, word := range words {
			if i > 0 && !slices.ContainsFunc(split, func(other []string) bool { return !slices.Contains(other, word) }) {
				word = "…"
			}
			kept = append(kept, word)
		}
		return strings.NewReplacer("_…_", "…", "_…", "…").Replace(strings.Join(slices.Compact(kept), "_"))
	})
}

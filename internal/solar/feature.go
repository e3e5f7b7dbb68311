package solar

import "slices"

// Feature names one measured quantity, in upper case: a SHARP keyword, a value computed from
// magnetograms, or a column of a labelled table.
type Feature string

// PaperKeywords are the ten SHARP keywords that Sinha et al. (2022) use.
var PaperKeywords = []Feature{
	"TOTUSJH", "TOTPOT", "TOTUSJZ", "ABSNJZH", "SAVNCPP", "USFLUX", "AREA_ACR", "MEANPOT", "R_VALUE", "SHRGT45",
}

// Keywords are all the SHARP keywords that can serve as features.
var Keywords = append(PaperKeywords[:len(PaperKeywords):len(PaperKeywords)],
	"MEANGAM", "MEANGBT", "MEANGBZ", "MEANGBH", "MEANJZD", "MEANJZH", "MEANSHR", "MEANALP")

// MapFeatures are the paper's features that JSOC does not publish. They are computed from magnetograms.
var MapFeatures = []Feature{
	"TOTBSQ", "TOTFZ", "EPSZ", "TOTABSTWIST", "AVGABSTWIST", "AVGTWIST", "AVG90PABSTWIST", "VTWIST",
}

// unsigned are the features that cannot be negative.
var unsigned = slices.Concat(PaperKeywords, []Feature{
	"MEANGAM", "MEANGBT", "MEANGBZ", "MEANGBH", "MEANSHR", "TOTBSQ", "TOTABSTWIST", "AVGABSTWIST", "AVG90PABSTWIST", "VTWIST",
})

// Indexes gives the place of each feature among others, or -1.
func Indexes(features, among []Feature) []int {
	places := make([]int, len(features))
	for i, feature := range features {
		places[i] = slices.Index(among, feature)
	}
	return places
}

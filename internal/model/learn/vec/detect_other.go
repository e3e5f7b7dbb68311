//go:build !amd64 || purego

package vec

const useAVX2 = false

// These stand in for the assembly, so that the branches never taken still compile.
var (
	combineAVX2          = combinePlain
	squaredDistancesAVX2 = squaredDistancesPlain
	addDotsAVX2          = addDotsPlain
	multiplyAVX2         = multiplyPlain
	decayAVX2            = decayPlain
	subtractFromAVX2     = subtractFromPlain
	addPairAVX2          = addPairPlain
	shiftAndPickAVX2     = shiftAndPickPlain
	pickPartnerAVX2      = pickPartnerPlain
	withinAVX2           = withinPlain
)

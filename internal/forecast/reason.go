package forecast

// Reason says, in one CamelCase word, why a forecast is an all-clear or is not.
type Reason string

// The reason for Clear, and those for NotClear.
const (
	UnderLimit      Reason = "UnderLimit"
	OverLimit       Reason = "OverLimit"
	FlareInProgress Reason = "FlareInProgress"
)

// The reasons for Unknown. A forecast without fresh data gives its Data as the reason.
const (
	Failed              Reason = "Failed"
	NotCalibrated       Reason = "NotCalibrated"
	NoDiskStage         Reason = "NoDiskStage"
	FlaresUnavailable   Reason = "FlaresUnavailable"
	FlaresStale         Reason = "FlaresStale"
	FlaresIncomplete    Reason = "FlaresIncomplete"
	FlaresOnly          Reason = "FlaresOnly"
	FlareRising         Reason = "FlareRising"
	RegionsUnscored     Reason = "RegionsUnscored"
	SunspotsUnavailable Reason = "SunspotsUnavailable"
	SpotReportOld       Reason = "SpotReportOld"
)

// Reasons lists every reason that a forecast can give.
var Reasons = []Reason{
	UnderLimit, OverLimit, FlareInProgress, Failed, NotCalibrated, NoDiskStage, FlaresUnavailable, FlaresStale, FlaresIncomplete,
	FlaresOnly, FlareRising, RegionsUnscored, SunspotsUnavailable, SpotReportOld, Reason(Outage), Reason(Stale), Reason(NoData),
}

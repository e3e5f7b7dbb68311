package v1alpha1

// Condition types.
const (
	ConditionReady       = "Ready"
	ConditionReconciling = "Reconciling"
	ConditionStalled     = "Stalled"
	// ConditionServing says whether a FlareModel has a revision for forecasts to use.
	ConditionServing = "Serving"
	// ConditionDataFresh says whether a FlareForecast's SHARP records were recent enough to forecast from.
	// While it is False, a forecast may go on from other evidence: see status.basis.
	ConditionDataFresh = "DataFresh"
	// ConditionAllClear is True only for a fresh, complete forecast under its limit.
	ConditionAllClear = "AllClear"
	// ConditionSkillful says whether verified forecasts still meet the model's gate.
	ConditionSkillful = "Skillful"
	// ConditionNotified says whether the receivers in a FlareForecast's spec.notify accept its messages.
	ConditionNotified = "Notified"
)

// Reasons that any kind can give.
const (
	ReasonProgressing   = "Progressing"
	ReasonSuspended     = "Suspended"
	ReasonInvalidInput  = "InvalidInput"
	ReasonStoreFailed   = "StoreFailed"
	ReasonStatusRefused = "StatusRefused"
	ReasonArtifactLost  = "ArtifactLost"
)

// Reasons of a FlareDataset.
const (
	ReasonBuilt       = "Built"
	ReasonBuildFailed = "BuildFailed"
)

// Reasons of a FlareModel.
const (
	ReasonDatasetNotReady = "DatasetNotReady"
	ReasonTrainingFailed  = "TrainingFailed"
	ReasonGatePassed      = "GatePassed"
	ReasonGateFailed      = "GateFailed"
	ReasonChallengerLost  = "ChallengerLost"
	ReasonPromoted        = "Promoted"
	ReasonNoRevision      = "NoRevision"
	ReasonTargetChanged   = "TargetChanged"
)

// Reasons of the condition Skillful.
const (
	ReasonNotVerified        = "NotVerified"
	ReasonVerificationFailed = "VerificationFailed"
	ReasonTooFewFlares       = "TooFewFlares"
	ReasonSkillHolds         = "SkillHolds"
	ReasonSkillLost          = "SkillLost"
)

// Reasons of a FlareForecast's condition Ready, and of its Events.
const (
	ReasonScheduled       = "Scheduled"
	ReasonModelNotServing = "ModelNotServing"
	ReasonRunFailed       = "RunFailed"
	ReasonSourceLost      = "SourceLost"
	ReasonSourceReturned  = "SourceReturned"
	ReasonLimitHeld       = "LimitHeld"
)

// Reasons of the condition Notified.
const (
	ReasonDelivered      = "Delivered"
	ReasonDeliveryFailed = "DeliveryFailed"
)

// Reasons of the condition DataFresh. Without a forecast, AllClear repeats them.
const (
	ReasonFresh     = "Fresh"
	ReasonSpotless  = "Spotless"
	ReasonSimulated = "Simulated"
	ReasonOutage    = "Outage"
	ReasonStale     = "Stale"
	ReasonNoData    = "NoData"
	ReasonExpired   = "Expired"
)

// Reasons of the condition AllClear. It is True for the first, False for the next two, and otherwise Unknown.
const (
	ReasonUnderLimit          = "UnderLimit"
	ReasonOverLimit           = "OverLimit"
	ReasonFlareInProgress     = "FlareInProgress"
	ReasonFailed              = "Failed"
	ReasonNotCalibrated       = "NotCalibrated"
	ReasonNoDiskStage         = "NoDiskStage"
	ReasonFlaresUnavailable   = "FlaresUnavailable"
	ReasonFlaresStale         = "FlaresStale"
	ReasonFlaresIncomplete    = "FlaresIncomplete"
	ReasonFlaresOnly          = "FlaresOnly"
	ReasonFlareRising         = "FlareRising"
	ReasonRegionsUnscored     = "RegionsUnscored"
	ReasonSunspotsUnavailable = "SunspotsUnavailable"
	ReasonSpotReportOld       = "SpotReportOld"
	ReasonLapsed              = "Lapsed"
)

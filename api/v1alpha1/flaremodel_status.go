package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// FlareModelStatus describes the latest revision, whether or not it passed, and the one that is serving.
type FlareModelStatus struct {
	CommonStatus `json:",inline"`
	Attempt      `json:",inline"`
	Provenance   `json:",inline"`

	// Serving is the revision that forecasts use: the last that passed the gate, if it has the same target.
	// +optional
	Serving *Revision `json:"serving,omitempty"`

	// History has the last five promotions, newest first.
	// +optional
	History []Revision `json:"history,omitempty"`
}

// Attempt is the latest revision.
type Attempt struct {
	// Target is the event that the model forecasts, such as M1.0+/24h.
	// +optional
	Target string `json:"target,omitempty"`
	// Scale is the scale of the target's class.
	// +optional
	Scale Scale `json:"scale,omitempty"`
	// Simulated is true if the model did not learn from the real Sun.
	// +optional
	Simulated bool `json:"simulated,omitempty"`
	// Algorithm is the classifier; for Best, the winner.
	// +optional
	Algorithm Algorithm `json:"algorithm,omitempty"`
	// Parameters are the values that tuning chose.
	// +optional
	Parameters *Parameters `json:"parameters,omitempty"`
	// Features are the model's inputs, after any selection.
	// +optional
	Features []Feature `json:"features,omitempty"`
	// Skill is measured on rows that the model had not seen.
	// +optional
	Skill *Skill `json:"skill,omitempty"`
	// PaperSkill is the skill under the paper's protocol, for a model that was then calibrated on operational data.
	// +optional
	PaperSkill *Skill `json:"paperSkill,omitempty"`
	// WholeDisk is the skill of the second stage, which forecasts flares from anywhere on the Sun.
	// +optional
	WholeDisk *WholeDisk `json:"wholeDisk,omitempty"`
	// AlarmAbove is the probability above which a calibrated model raises the alarm.
	// +optional
	AlarmAbove float64 `json:"alarmAbove,omitempty"`
	// Refit is true if the stored model was fitted again on all rows after validation on several splits.
	// Otherwise it is the very model that was validated.
	// +optional
	Refit bool `json:"refit,omitempty"`
	// Candidates has every algorithm that was tried.
	// +optional
	Candidates []Candidate `json:"candidates,omitempty"`
	// Study sums up the feature analyses, if the spec asks for them.
	// +optional
	Study *Study `json:"study,omitempty"`
	// Verdict is the decision on this revision.
	// +optional
	Verdict *Verdict `json:"verdict,omitempty"`
	// Notes state what was dropped, subsampled or assumed.
	// +optional
	Notes []string `json:"notes,omitempty"`
	// DatasetDigest identifies the rows that it was trained on.
	// +optional
	DatasetDigest string `json:"datasetDigest,omitempty"`
	// Artifact is the stored model.
	// +optional
	Artifact *Artifact `json:"artifact,omitempty"`
	// Report holds, as JSON, all that `flare report` draws.
	// +optional
	Report *Artifact `json:"report,omitempty"`
}

// Verdict is the gate's decision.
type Verdict struct {
	// Passed is true if every threshold was met.
	Passed bool `json:"passed"`
	// Message gives the scores, or each shortfall.
	Message string `json:"message"`
	// Challenge compares the revision with the one that was serving, if it had to face that one.
	// +optional
	Challenge *Challenge `json:"challenge,omitempty"`
}

// Challenge is a comparison on rows that neither revision was trained on.
type Challenge struct {
	// Won is true if the new revision was no worse, and so was promoted.
	Won bool `json:"won"`
	// Message gives the two scores.
	Message string `json:"message"`
}

// WholeDisk is the skill of whole-disk probabilities.
type WholeDisk struct {
	// Forecasts is how many were scored.
	Forecasts int `json:"forecasts"`
	// Flaring is how many of those a target flare followed.
	Flaring int `json:"flaring"`
	// BSS is the Brier skill score against their own event rate. It is absent if all or none flared.
	// +optional
	BSS *Estimate `json:"bss,omitempty"`
	// AUC is the area under the ROC curve.
	// +optional
	AUC *Estimate `json:"auc,omitempty"`
	// AllClear says how often an all-clear was given, and how often it was wrong.
	// +optional
	AllClear []AllClearRecord `json:"allClear,omitempty"`
}

// Estimate is a score with its 95% interval.
type Estimate struct {
	// Value is the score.
	Value float64 `json:"value"`
	// Low is the interval's lower end. It is absent if the cases are too few for an interval.
	// +optional
	Low *float64 `json:"low,omitempty"`
	// High is the interval's upper end.
	// +optional
	High *float64 `json:"high,omitempty"`
}

// AllClearRecord counts all-clears at one limit.
type AllClearRecord struct {
	// Below is the limit.
	Below float64 `json:"below"`
	// Given is how many forecasts were an all-clear.
	Given int `json:"given"`
	// Wrong is how many of those a target flare followed.
	Wrong int `json:"wrong"`
}

// Parameters are a classifier's hyperparameters.
type Parameters struct {
	// C is the inverse strength of regularisation.
	// +optional
	C float64 `json:"c,omitempty"`
	// Gamma is the SVM's kernel coefficient.
	// +optional
	Gamma float64 `json:"gamma,omitempty"`
	// Neighbors is KNN's k.
	// +optional
	Neighbors int `json:"neighbors,omitempty"`
	// Trees is the size of the forest.
	// +optional
	Trees int `json:"trees,omitempty"`
}

// Scores are measures of skill, rounded to three decimals.
type Scores struct {
	// TSS is the true skill statistic: the hit rate less the false alarm rate.
	TSS float64 `json:"tss"`
	// SSW is the severe space weather score, (TP-FN)/(TP+FN).
	SSW float64 `json:"ssw"`
	// CSW is the clear space weather score, (TN-FP)/(TN+FP).
	CSW float64 `json:"csw"`
	// MAC is the macro accuracy: the mean of the two classes' accuracies.
	MAC float64 `json:"mac"`
	// Bias is SSW less CSW. Above 0, the model leans towards alarms.
	Bias float64 `json:"bias"`
	// Precision is the share of alarms that a flare followed. It is given only with probabilities.
	// +optional
	Precision *float64 `json:"precision,omitempty"`
	// BSS is the Brier skill score against the tested rows' own event rate.
	// +optional
	BSS *float64 `json:"bss,omitempty"`
	// AUC is the area under the ROC curve.
	// +optional
	AUC *float64 `json:"auc,omitempty"`
}

// Skill is scores with the evidence for them.
type Skill struct {
	// Protocol is Operational (later, unseen regions) or Paper (random splits, which overstate skill in operation).
	Protocol string `json:"protocol"`
	Scores   `json:",inline"`
	// Spread is each score's standard deviation: over resamples of whole regions, or over the paper's splits.
	Spread Scores `json:"spread"`
	// Low is the lower end of each score's 95% interval. It is absent if the cases are too few for one.
	// +optional
	Low *Scores `json:"low,omitempty"`
	// High is the upper end of each score's 95% interval.
	// +optional
	High *Scores `json:"high,omitempty"`
	// Confusion counts all tested rows or, under the paper's protocol, the split nearest the mean TSS.
	Confusion Confusion `json:"confusion"`
	// FlaringRegions is the number of tested regions that flared.
	// +optional
	FlaringRegions int `json:"flaringRegions,omitempty"`
	// Tested is the test period.
	// +optional
	Tested *Span `json:"tested,omitempty"`
}

// Confusion counts alarms against outcomes.
type Confusion struct {
	// TP is alarms that a flare followed.
	TP int `json:"tp"`
	// FN is flares that came without an alarm.
	FN int `json:"fn"`
	// FP is false alarms.
	FP int `json:"fp"`
	// TN is quiet rows without an alarm.
	TN int `json:"tn"`
}

// Candidate is one tuned algorithm.
type Candidate struct {
	// Algorithm is the classifier.
	Algorithm Algorithm `json:"algorithm"`
	// Parameters are the values that tuning chose for it.
	Parameters Parameters `json:"parameters"`
	// Skill is measured on the same splits for every candidate.
	Skill Skill `json:"skill"`
}

// Study sums up the feature analyses of Sinha et al. (2022).
type Study struct {
	// Ranking lists the features, best first, by points summed over all single-feature rankings.
	// +optional
	Ranking []Feature `json:"ranking,omitempty"`
	// ReducedFeatures has the best feature of each group correlated above 0.9.
	// +optional
	ReducedFeatures []Feature `json:"reducedFeatures,omitempty"`
	// ReducedSkill is the skill with those features alone.
	// +optional
	ReducedSkill *Scores `json:"reducedSkill,omitempty"`
	// Artifact holds every number of the study, as JSON.
	Artifact Artifact `json:"artifact"`
}

// Revision is a model that passed the gate and was promoted.
type Revision struct {
	Artifact `json:",inline"`
	// Target is the event that it forecasts.
	Target string `json:"target"`
	// Algorithm is its classifier.
	Algorithm Algorithm `json:"algorithm"`
	// Protocol says how its scores were measured.
	Protocol string `json:"protocol"`
	// Skill is what it scored in validation.
	Skill Scores `json:"skill"`
	// Simulated is true if it did not learn from the real Sun.
	// +optional
	Simulated bool `json:"simulated,omitempty"`
	// PromotedAt is when it began to serve.
	PromotedAt metav1.Time `json:"promotedAt"`
}

package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Algorithm is a kind of classifier.
// +kubebuilder:validation:Enum=LogisticRegression;SVM;KNN;RandomForest;Best
type Algorithm string

// Metric is a score that tuning can maximise.
// +kubebuilder:validation:Enum=TSS;SSW;CSW
type Metric string

// SelectionMethod is a way of choosing among features.
// +kubebuilder:validation:Enum=FScore;Correlation
type SelectionMethod string

// ChallengePolicy says which revisions must be no worse than the serving one.
// +kubebuilder:validation:Enum=NewData;Always
type ChallengePolicy string

// ChallengeAlways holds a changed spec, too, to the challenge.
const ChallengeAlways ChallengePolicy = "Always"

// FlareModelSpec says how to train, validate and gate a classifier.
// +kubebuilder:validation:XValidation:rule="has(self.datasetRef) != has(self.pretrained)",message="set one of datasetRef and pretrained"
// +kubebuilder:validation:XValidation:rule="has(self.calibrationRef) || !(has(self.validation) && has(self.validation.testFrom) && has(self.validation.splits))",message="validation.testFrom is for operational data and validation.splits for the paper's protocol; set one"
// +kubebuilder:validation:XValidation:rule="!has(self.pretrained) || !(has(self.calibrationRef) || has(self.features) || has(self.selection) || has(self.tuning) || has(self.validation) || has(self.job) || has(self.challenge) || (has(self.study) && self.study) || self.algorithm != 'LogisticRegression')",message="a pretrained model is finished; only thresholds and suspend apply to it"
type FlareModelSpec struct {
	// DatasetRef names the FlareDataset to train on. Whenever its rows change, a new revision is trained.
	// If nothing but the data has changed, that revision must also be no worse than the serving one.
	// +optional
	DatasetRef Reference `json:"datasetRef,omitzero"`

	// Pretrained takes a finished model instead of training one. Its recorded scores must pass the gate.
	// +optional
	Pretrained *Pretrained `json:"pretrained,omitempty"`

	// CalibrationRef names an operational FlareDataset on which a model that was trained under the paper's
	// protocol is calibrated, given an alarm threshold, and gated. Without it, such a model gives no probabilities.
	// +optional
	CalibrationRef Reference `json:"calibrationRef,omitzero"`

	// Algorithm is LogisticRegression, SVM (RBF kernel), KNN, RandomForest, or Best, which tries all four
	// on the same splits and keeps the winner.
	// +kubebuilder:default=LogisticRegression
	// +optional
	Algorithm Algorithm `json:"algorithm,omitempty"`

	// Features lists the dataset's columns to use. The default for operational data is the ten SHARP
	// keywords of Sinha et al. (2022); otherwise it is the paper's features, or all of a table's columns.
	// +kubebuilder:validation:MaxItems=200
	// +optional
	Features []Feature `json:"features,omitempty"`

	// Selection narrows the features down, looking at training rows only.
	// +optional
	Selection *Selection `json:"selection,omitempty"`

	// Tuning says what cross-validation searches, and for which score.
	// +optional
	Tuning Tuning `json:"tuning,omitzero"`

	// Validation says how rows are held out. Operational data is tested on later, unseen regions. Other
	// data follows the paper: stratified random 4:1 splits.
	// +optional
	Validation Validation `json:"validation,omitzero"`

	// Thresholds are the gate. A revision that misses one is never served, and the last one that passed
	// keeps serving.
	// +kubebuilder:default={}
	// +optional
	Thresholds Thresholds `json:"thresholds,omitzero"`

	// Challenge says which revisions must be no worse than the serving one to replace it: NewData (the default),
	// for those that differ from it only in their data, or Always, for those of a changed spec too.
	// +optional
	Challenge ChallengePolicy `json:"challenge,omitempty"`

	// Study also runs the feature analyses of Sinha et al. (2022). `flare report` draws them.
	// +optional
	Study bool `json:"study,omitempty"`

	// Job trains, and runs the study, in a Kubernetes Job instead of in the operator. The model is the
	// same, so adding or changing it trains nothing anew.
	// +optional
	Job *Job `json:"job,omitempty"`

	// Suspend stops training. The serving revision keeps serving.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
}

// Pretrained names a finished model: one that is built in, or one that `flare export` wrote.
// +kubebuilder:validation:XValidation:rule="has(self.name) != has(self.file)",message="set one of name and file"
// +kubebuilder:validation:XValidation:rule="!has(self.file) || has(self.digest)",message="a file needs its digest, which flare export prints"
type Pretrained struct {
	// Name is a built-in model, by class and horizon. They learnt from data to the end of 2024, on today's class scale.
	// +kubebuilder:validation:Enum=C-24h;M-24h;X-24h;M-48h;M-72h
	// +optional
	Name string `json:"name,omitempty"`

	// File is an exported model under the data directory.
	// +optional
	File Path `json:"file,omitempty"`

	// Digest is what the model must hash to. With a name, it keeps an upgrade from changing the model unnoticed.
	// +optional
	Digest Digest `json:"digest,omitempty"`
}

// Selection chooses among features.
// +kubebuilder:validation:XValidation:rule="(self.method == 'FScore') == has(self.count)",message="count is needed for method FScore, and applies to no other"
// +kubebuilder:validation:XValidation:rule="self.method == 'Correlation' || !has(self.maxCorrelation)",message="maxCorrelation applies only to method Correlation"
type Selection struct {
	// Method is FScore (the best few by ANOVA F-score) or Correlation (the best of each correlated group).
	Method SelectionMethod `json:"method"`

	// Count is how many features FScore keeps.
	// +kubebuilder:validation:Minimum=1
	// +optional
	Count int `json:"count,omitempty"`

	// MaxCorrelation is the correlation above which two features fall into one group. The default is 0.9.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:ExclusiveMinimum=true
	// +kubebuilder:validation:Maximum=1
	// +optional
	MaxCorrelation float64 `json:"maxCorrelation,omitempty"`
}

// Tuning is a grid search. Each grid defaults to the paper's, and a grid of one value pins it.
// A grid that no algorithm in use reads is refused.
type Tuning struct {
	// Metric is the score to maximise: TSS (the default), SSW (catch flares) or CSW (avoid false alarms).
	// For operational data it also sets the alarm threshold, among those that meet the gate.
	// +optional
	Metric Metric `json:"metric,omitempty"`

	// Folds is the number of cross-validation folds. The default is 5 for operational data, and otherwise 10.
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=50
	// +optional
	Folds int `json:"folds,omitempty"`

	// C lists inverse strengths of regularisation. The default is the decades from 1e-5 to 1e4 for logistic
	// regression, and from 1e-4 to 100 for the SVM.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	C []float64 `json:"c,omitempty"`

	// Gamma lists the SVM's kernel coefficients. The default is the decades from 1e-5 to 10.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Gamma []float64 `json:"gamma,omitempty"`

	// Neighbors lists KNN's values of k. The default is 1 to 16.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Neighbors []int `json:"neighbors,omitempty"`

	// Trees lists the forest's sizes. The default is 10 to 1000 in steps of 110.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Trees []int `json:"trees,omitempty"`
}

// Validation says how rows are held out for testing.
type Validation struct {
	// TestFrom puts the regions first seen from this time on into the test set (operational data only).
	// The default tests the latest fifth of the flaring regions, and at least ten; if they are too few for
	// that, each year is tested on a model of the years before it.
	// +optional
	TestFrom Timestamp `json:"testFrom,omitempty"`

	// Splits is the number of random splits under the paper's protocol. The default is 20.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=200
	// +optional
	Splits int `json:"splits,omitempty"`

	// Seed fixes the splits, folds and forests. Trying seeds until a score passes makes the score meaningless.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Seed int64 `json:"seed,omitempty"`
}

// Thresholds are the least scores, on test rows, with which a revision may serve. Under the operational
// protocol, fewer than ten flaring test regions also fail, as too little evidence.
type Thresholds struct {
	// MinTSS bounds the true skill statistic: the hit rate less the false alarm rate.
	// +kubebuilder:default=0.5
	// +kubebuilder:validation:Minimum=-1
	// +kubebuilder:validation:Maximum=1
	// +optional
	MinTSS *float64 `json:"minTSS,omitempty"`

	// MinSSW bounds the severe space weather score, (TP-FN)/(TP+FN). At 0, half of all flares are caught.
	// +kubebuilder:default=0
	// +kubebuilder:validation:Minimum=-1
	// +kubebuilder:validation:Maximum=1
	// +optional
	MinSSW float64 `json:"minSSW,omitempty"`

	// MinCSW bounds the clear space weather score, (TN-FP)/(TN+FP). At 0, half of all quiet rows raise an alarm.
	// +kubebuilder:default=0
	// +kubebuilder:validation:Minimum=-1
	// +kubebuilder:validation:Maximum=1
	// +optional
	MinCSW float64 `json:"minCSW,omitempty"`

	// MinBSS bounds the Brier skill score, for operational data only. At 0, the probabilities are no better
	// than always giving the test period's event rate.
	// +kubebuilder:default=0
	// +kubebuilder:validation:Maximum=1
	// +optional
	MinBSS float64 `json:"minBSS,omitempty"`
}

// FlareModel trains a flare classifier on a FlareDataset, validates it on held-out rows, and serves it to
// FlareForecasts if it passes a gate of skill scores.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=fm,categories=flare
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Target",type=string,JSONPath=`.status.target`
// +kubebuilder:printcolumn:name="Algorithm",type=string,JSONPath=`.status.serving.algorithm`
// +kubebuilder:printcolumn:name="Protocol",type=string,JSONPath=`.status.serving.protocol`
// +kubebuilder:printcolumn:name="TSS",type=number,JSONPath=`.status.serving.skill.tss`
// +kubebuilder:printcolumn:name="SSW",type=number,JSONPath=`.status.serving.skill.ssw`
// +kubebuilder:printcolumn:name="CSW",type=number,JSONPath=`.status.serving.skill.csw`
// +kubebuilder:printcolumn:name="BSS",type=number,JSONPath=`.status.serving.skill.bss`
// +kubebuilder:printcolumn:name="Serving",type=string,JSONPath=`.status.conditions[?(@.type=="Serving")].status`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`,priority=1
type FlareModel struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says how to train, validate and gate the classifier.
	Spec FlareModelSpec `json:"spec"`
	// Status describes the latest revision, and the one that is serving.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status FlareModelStatus `json:"status,omitzero"`
}

// FlareModelList is a list of FlareModels.
// +kubebuilder:object:root=true
type FlareModelList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []FlareModel `json:"items"`
}

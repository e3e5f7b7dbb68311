package controllers

import (
	"maps"
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/model/registry"
)

// datasets are those of one model. Calibration is nil without a calibrationRef.
type datasets struct{ rows, calibration *v1alpha1.FlareDataset }

// hashWith hashes a model's spec with one trait of each of its datasets.
func (d datasets) hashWith(spec v1alpha1.FlareModelSpec, trait func(*v1alpha1.FlareDataset) string, others ...string) string {
	sum := hash(spec, append([]string{trait(d.rows)}, others...)...)
	if d.calibration != nil {
		sum = hash(sum, trait(d.calibration))
	}
	return sum
}

func digestOf(rows *v1alpha1.FlareDataset) string { return rows.Status.Artifact.Digest }

// stateOf changes with a dataset's rows, and also with an edit that leaves them as they were. The model is then judged
// again without a training, which records the new recipe, so that later rows must still win a challenge.
func stateOf(rows *v1alpha1.FlareDataset) string {
	if rows == nil {
		return ""
	}
	return digestOf(rows) + recipeOf(rows)
}

// builtFrom has a hash for each field of the spec that built a dataset's rows. A suspended dataset's spec may have
// changed since. A status from 0.1.0 cannot tell.
func builtFrom(rows *v1alpha1.FlareDataset) map[string]string {
	if rows.Status.MadeFrom == nil {
		return madeFrom(builtFields(rows.Spec), nil)
	}
	fields := maps.Clone(rows.Status.MadeFrom)
	delete(fields, inputFiles)
	return fields
}

// recipeOf hashes how a dataset's rows were built, apart from how far they reach.
func recipeOf(rows *v1alpha1.FlareDataset) string {
	fields := builtFrom(rows)
	delete(fields, "spec.end")
	return hash(fields, rows.Status.Target, string(rows.Status.Scale))
}

// formerRecipeOf is recipeOf as 0.1.0 had it.
func formerRecipeOf(rows *v1alpha1.FlareDataset) string {
	spec := builtFields(rows.Spec)
	spec.End = ""
	return hash(spec, rows.Status.Target, string(rows.Status.Scale))
}

// recipe hashes only the fields that change the fit, since a revision with a new recipe skips the challenge.
func (d datasets) recipe(spec v1alpha1.FlareModelSpec) string {
	fit := v1alpha1.FlareModelSpec{
		Algorithm: spec.Algorithm, Features: spec.Features, Selection: spec.Selection, Tuning: spec.Tuning, Validation: spec.Validation,
	}
	return d.hashWith(fit, recipeOf)
}

// terms gathers what decides whether a model's next revision must challenge the serving one.
func (d datasets) terms(object *v1alpha1.FlareModel) registry.Terms {
	terms := registry.Terms{Always: object.Spec.Challenge == v1alpha1.ChallengeAlways, End: endOf(d.rows), CalibrationEnd: endOf(d.calibration)}
	// 0.1.0 recorded a hash of the whole spec as the recipe.
	spec := *object.Spec.DeepCopy()
	terms.FormerRecipe = func(promoted *registry.Card) string {
		spec, gate := spec, promoted.Gate
		spec.Job, spec.Challenge, spec.Study = nil, "", promoted.Study != nil
		spec.Thresholds = v1alpha1.Thresholds{MinTSS: &gate.MinTSS, MinSSW: gate.MinSSW, MinCSW: gate.MinCSW, MinBSS: gate.MinBSS}
		return d.hashWith(spec, formerRecipeOf)
	}
	return terms
}

// endOf is zero for a dataset that is open-ended or absent.
func endOf(rows *v1alpha1.FlareDataset) (end time.Time) {
	if rows != nil {
		end, _ = rows.Spec.End.Parse() // the dataset was built with it
	}
	return end
}

package convert

import (
	"slices"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/registry"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/store"
)

// Attempt describes a revision that has just been trained.
func Attempt(trained registry.Revision) v1alpha1.Attempt {
	card, described := trained.Card, trained.Card.Model
	attempt := v1alpha1.Attempt{
		Target: described.Target.String(), Scale: v1alpha1.Scale(described.Target.Scale), Simulated: described.Simulated,
		Algorithm: v1alpha1.Algorithm(described.Algorithm), Parameters: new(v1alpha1.Parameters(described.Params)),
		Features: Texts[v1alpha1.Feature](described.Features),
		Skill:    new(validation(described.Protocol, described.Validation)), WholeDisk: WholeDisk(described.Disk), Refit: described.Refit,
		Candidates: candidates(described.Protocol, described.Candidates),
		Verdict:    &v1alpha1.Verdict{Passed: card.Verdict.Passed, Message: card.Verdict.Message},
		Notes:      first(described.Notes, maxNotes), DatasetDigest: string(card.Origin.Digest),
		Artifact: Artifact(trained.Model), Report: Artifact(trained.Report),
	}
	if described.PaperValidation != nil {
		attempt.PaperSkill = new(validation(model.ProtocolPaper, *described.PaperValidation))
	}
	if card.Calibration != nil && card.Calibration.Candidates != nil {
		attempt.Candidates = candidates(model.ProtocolPaper, card.Calibration.Candidates)
	}
	if trained.Contest != nil {
		attempt.Verdict.Challenge = new(v1alpha1.Challenge(*trained.Contest))
	}
	if card.AlarmAbove > 0 {
		attempt.AlarmAbove = probability(card.AlarmAbove)
	}
	if study := card.Study; study != nil {
		attempt.Study = &v1alpha1.Study{
			Ranking: Texts[v1alpha1.Feature](study.Ranking), ReducedFeatures: Texts[v1alpha1.Feature](study.ReducedFeatures),
			Artifact: *Artifact(trained.Study),
		}
		if study.Reduction != nil {
			attempt.Study.ReducedSkill = new(scores(study.Reduction.Reduced, value))
		}
	}
	return attempt
}

func candidates(protocol model.Protocol, tried []model.Candidate) []v1alpha1.Candidate {
	return each(tried, func(c model.Candidate) v1alpha1.Candidate {
		return v1alpha1.Candidate{Algorithm: v1alpha1.Algorithm(c.Algorithm), Parameters: v1alpha1.Parameters(c.Params), Skill: validation(protocol, c.Validation)}
	})
}

// Files lists the artifacts that an attempt's status names.
func Files(attempt v1alpha1.Attempt) registry.Files {
	stored := func(artifact *v1alpha1.Artifact) store.Artifact {
		if artifact == nil {
			return store.Artifact{}
		}
		return store.Artifact{Digest: store.Digest(artifact.Digest), Size: artifact.Size}
	}
	files := registry.Files{Model: stored(attempt.Artifact), Report: stored(attempt.Report)}
	if attempt.Study != nil {
		files.Study = stored(&attempt.Study.Artifact)
	}
	return files
}

// Revision describes a promotion.
func Revision(promotion registry.Promotion) v1alpha1.Revision {
	return v1alpha1.Revision{
		Artifact: *Artifact(promotion.Model), Target: promotion.Target.String(), Algorithm: v1alpha1.Algorithm(promotion.Algorithm),
		Protocol: string(promotion.Protocol), Skill: scores(promotion.Scores, value), Simulated: promotion.Simulated,
		PromotedAt: *Time(promotion.At),
	}
}

// History describes promotions. A revision that a new spec gave again stands once.
func History(promotions []registry.Promotion) []v1alpha1.Revision {
	return slices.CompactFunc(each(promotions, Revision), func(a, b v1alpha1.Revision) bool { return a.Digest == b.Digest })
}

// WholeDisk describes the skill of the whole-disk probability, if there is one.
func WholeDisk(disk *model.DiskSkill) *v1alpha1.WholeDisk {
	if disk == nil {
		return nil
	}
	status := &v1alpha1.WholeDisk{
		Forecasts: disk.Forecasts, Flaring: disk.Flaring,
		AllClear: each(disk.AllClears, func(count model.AllClears) v1alpha1.AllClearRecord { return v1alpha1.AllClearRecord(count) }),
	}
	if disk.Flaring > 0 && disk.Flaring < disk.Forecasts {
		status.BSS, status.AUC = new(estimate(disk.BSS)), new(estimate(disk.AUC))
	}
	return status
}

func validation(protocol model.Protocol, measured model.Validation) v1alpha1.Skill {
	status := v1alpha1.Skill{
		Protocol:  string(protocol),
		Scores:    scores(measured.Scores, value),
		Spread:    scores(measured.Scores, func(e skill.Estimate) float64 { return e.Spread }),
		Confusion: v1alpha1.Confusion(measured.Confusion), FlaringRegions: measured.FlaringTestRegions, Tested: span(measured.Tested),
	}
	if !measured.TSS.TooFew {
		status.Low = new(scores(measured.Scores, func(e skill.Estimate) float64 { return e.Low }))
		status.High = new(scores(measured.Scores, func(e skill.Estimate) float64 { return e.High }))
	}
	return status
}

func value(estimate skill.Estimate) float64 { return estimate.Value }

func scores(all skill.Scores, part func(skill.Estimate) float64) v1alpha1.Scores {
	optional := func(estimate *skill.Estimate) *float64 {
		if estimate == nil {
			return nil
		}
		return new(score(part(*estimate)))
	}
	rounded := v1alpha1.Scores{
		TSS: score(part(all.TSS)), SSW: score(part(all.SSW)), CSW: score(part(all.CSW)),
		MAC: score(part(all.MAC)), Bias: score(part(all.Bias)), BSS: optional(all.BSS), AUC: optional(all.AUC),
	}
	if all.BSS != nil { // precision means little unless rows come at their natural rate
		rounded.Precision = optional(&all.Precision)
	}
	return rounded
}

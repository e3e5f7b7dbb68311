package model

import (
	"slices"

	"github.com/flare-operator/flare-operator/internal/feature"
	"github.com/flare-operator/flare-operator/internal/model/skill"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// Baselines are the scores of two forecasters that need no model, on the cases that ours was tested on. Persistence
// says yes if a target flare came in the horizon before. Climatology always gives the rate in training.
type Baselines struct {
	// OurTSS is that of a region's alarm or, for the whole Sun, of a yes above the rate in training.
	OurTSS         skill.Estimate `json:"ourTSS"`
	PersistenceTSS skill.Estimate `json:"persistenceTSS"`
	ClimatologyBSS skill.Estimate `json:"climatologyBSS"`
}

// newBaselines takes trials with the alarm of persistence and the probability of climatology.
func newBaselines(ourTSS skill.Estimate, naive []skill.Trial, seed uint64) *Baselines {
	return &Baselines{OurTSS: ourTSS, PersistenceTSS: skill.ByTSS.OverGroups(naive, seed), ClimatologyBSS: skill.ByBSS.OverGroups(naive, seed)}
}

// regionBaselines is nil if no earlier flare can be tied to a tested region, as in a dataset of format 1.
func (t *trainer) regionBaselines(sun *feature.Sun, ourTSS skill.Estimate) *Baselines {
	data, flaresOf := t.data, map[solar.HARP]solar.Flares{}
	for i, flaring := range solar.NewLocator(sun.Archive.Tracks).Assign(sun.Flares.Flares, data.Target) {
		flaresOf[sun.Archive.Tracks[i].HARP] = flaring.Own
	}
	var naive []skill.Trial
	for _, p := range t.parts {
		rate := t.flaringShare(p.train)
		for _, row := range p.test {
			before := data.Target.Window(data.Times[row].Add(-data.Target.Horizon).Time())
			justFlared := flaresOf[data.HARPs[row]].Any(data.Target, before)
			naive = append(naive, skill.Trial{Probability: rate, Alarm: justFlared, Flared: data.Labels[row], Group: int(data.Groups[row])})
		}
	}
	if !slices.ContainsFunc(naive, func(trial skill.Trial) bool { return trial.Alarm }) {
		return nil
	}
	return newBaselines(ourTSS, naive, t.spec.Seed)
}

package verify

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/flare-operator/flare-operator/internal/model"
	"github.com/flare-operator/flare-operator/internal/model/outlook"
	"github.com/flare-operator/flare-operator/internal/model/skill"
)

// Standing says whether verified skill still meets the gate.
type Standing string

const (
	// Holds has no score that is surely below its minimum.
	Holds Standing = "Holds"
	// Lost has a score whose whole interval is below its minimum.
	Lost Standing = "Lost"
	// TooFewFlares cannot tell, and is no failure.
	TooFewFlares Standing = "TooFewFlares"
)

// Judgement is a Standing and the sentence that explains it.
type Judgement struct {
	Standing Standing `json:"standing"`
	Message  string   `json:"message"`
}

// diskFault says how the whole-disk probability, on which all-clears rest, has surely failed. It returns "" if it has not.
func (s Summary) diskFault() string {
	// Forecasts that keep their promise show so many wrong all-clears this rarely.
	const byChance = 0.001
	if s.Disk == nil {
		return ""
	}
	var limit float64
	for _, record := range s.Disk.AllClears {
		limit = max(limit, record.Below)
	}
	e, bss := s.Episodes, s.Disk.BSS
	promised := distuv.Binomial{N: float64(e.Clear), P: limit}
	switch {
	case e.Wrong > 0 && limit > 0 && promised.Survival(float64(e.Wrong-1)) < byChance:
		return fmt.Sprintf("a flare followed %d of %d separate all-clears, far more than the limit of %g allows", e.Wrong, e.Clear, limit)
	case e.Flaring >= model.MinFlaringRegions && s.Disk.Flaring < s.Disk.Forecasts && s.Disk.Tested.End.Sub(s.Disk.Tested.Start) >= 3*outlook.BlockDays*day && bss.High < 0:
		return fmt.Sprintf("the whole-disk probability has a BSS of %s, which is worse than always giving the event rate", bss)
	}
	return ""
}

// Judge holds the per-region scores against the minimums that let the model be served, and the whole-disk
// probability against its own promise.
func (s Summary) Judge(gate model.Gate) Judgement {
	if fault := s.diskFault(); fault != "" {
		return Judgement{Lost, fmt.Sprintf("Skill is lost over %d forecasts: %s. Check the sources, or retrain on recent data", s.Disk.Forecasts, fault)}
	}
	var regions model.Validation
	if s.Regions != nil {
		regions = *s.Regions
	}
	switch {
	case regions.FlaringTestRegions < model.MinFlaringRegions:
		return Judgement{TooFewFlares, fmt.Sprintf("Too few flares to tell: it takes %d flaring regions, and the scored forecasts have %d",
			model.MinFlaringRegions, regions.FlaringTestRegions)}
	case regions.Confusion.Negatives() == 0:
		return Judgement{TooFewFlares, "Too few cases to tell: every scored region flared"}
	}
	var held, lost []string
	for _, check := range []struct {
		name    string
		score   *skill.Estimate
		minimum float64
	}{{"TSS", &regions.TSS, gate.MinTSS}, {"SSW", &regions.SSW, gate.MinSSW}, {"CSW", &regions.CSW, gate.MinCSW}, {"BSS", regions.BSS, gate.MinBSS}} {
		if check.score == nil {
			continue
		}
		text := fmt.Sprintf("%s %.2f (%.2f to %.2f)", check.name, check.score.Value, check.score.Low, check.score.High)
		if check.score.High < check.minimum {
			lost = append(lost, fmt.Sprintf("%s is below min%s %g", text, check.name, check.minimum))
		} else {
			held = append(held, text)
		}
	}
	evidence := fmt.Sprintf("%d forecasts with %d flaring regions", s.Forecasts, regions.FlaringTestRegions)
	if len(lost) > 0 {
		return Judgement{Lost, fmt.Sprintf("Skill has fallen below the gate over %s: %s. Check the sources, or retrain on recent data",
			evidence, strings.Join(lost, "; "))}
	}
	return Judgement{Holds, fmt.Sprintf("No score is surely below the gate over %s: %s", evidence, strings.Join(held, ", "))}
}

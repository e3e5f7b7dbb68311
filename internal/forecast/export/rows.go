package export

import (
	"slices"
	"time"

	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// row is the whole disk or one region in one forecast. Nil is unknown, or does not apply.
type row struct {
	Namespace   string    `parquet:"namespace,dict"`
	Name        string    `parquet:"name,dict"`
	Slot        time.Time `parquet:"slot,timestamp(millisecond)"`
	IssuedAt    time.Time `parquet:"issuedAt,timestamp(millisecond)"`
	ValidUntil  time.Time `parquet:"validUntil,timestamp(millisecond)"`
	Trigger     string    `parquet:"trigger,dict"`
	Target      string    `parquet:"target,dict"`
	Scale       string    `parquet:"scale,dict"`
	Simulated   bool      `parquet:"simulated"`
	ModelDigest string    `parquet:"modelDigest,dict"`

	Scope       string       `parquet:"scope,dict"`
	HARP        *int32       `parquet:"harp"`
	NOAA        []solar.NOAA `parquet:"noaa,list"`
	Location    string       `parquet:"location,optional,dict"`
	ObservedAt  time.Time    `parquet:"observedAt,optional,timestamp(millisecond)"`
	Probability *float64     `parquet:"probability"`
	Score       *float64     `parquet:"score"`
	Alarm       *bool        `parquet:"alarm"`
	AllClear    string       `parquet:"allClear,optional,dict"`
	Reason      string       `parquet:"reason,optional,dict"`
	Outcome     string       `parquet:"outcome,optional,dict"`
	Flared      *bool        `parquet:"flared"`

	// Features names a region's Inputs. The disk's are those of the model's second stage.
	Features  []solar.Feature `parquet:"features,list"`
	Inputs    []float64       `parquet:"inputs,list"`
	Estimated []solar.Feature `parquet:"estimated,list"`
}

// The scopes of a row.
const (
	scopeDisk     = "WholeDisk"
	scopeRegion   = "Region"
	scopeUnscored = "Unscored"
)

// rowsOf gives the disk, the predictions, and then the regions that had none.
func (b Book) rowsOf(entry ledger.Entry) []row {
	common := row{
		Namespace: b.Namespace, Name: b.Name, Slot: entry.Slot, IssuedAt: entry.IssuedAt, ValidUntil: entry.Target.Window(entry.IssuedAt).End,
		Trigger: string(entry.Trigger), Target: entry.Target.String(), Scale: string(entry.Target.Scale),
		Simulated: entry.Simulated, ModelDigest: string(entry.ModelDigest),
	}
	verified := b.caseOf(entry)
	disk := common
	disk.Scope, disk.ObservedAt = scopeDisk, entry.ObservedAt
	disk.AllClear, disk.Reason = string(entry.Clearance.Answer), string(entry.Clearance.Reason)
	if entry.Disk != nil {
		disk.Probability, disk.Inputs = &entry.Disk.Probability, entry.Disk.Inputs
	}
	disk.setOutcome(verified.Outcome)
	rows := []row{disk}
	for _, predicted := range entry.Predictions {
		r := common.of(scopeRegion, predicted.Region)
		r.Probability, r.Score, r.Alarm = predicted.Probability, &predicted.Score, &predicted.Alarm
		r.Features, r.Inputs, r.Estimated = entry.Features, predicted.Values, predicted.Estimated
		if i := slices.IndexFunc(verified.Regions, func(c verify.RegionCase) bool { return c.HARP == predicted.HARP }); i >= 0 {
			r.setOutcome(verified.Regions[i].Outcome)
		}
		rows = append(rows, r)
	}
	for _, unscored := range entry.Unscored {
		r := common.of(scopeUnscored, unscored.Region)
		r.Reason = string(unscored.Reason)
		rows = append(rows, r)
	}
	return rows
}

// caseOf returns the zero Case for an entry that was not verified.
func (b Book) caseOf(entry ledger.Entry) verify.Case {
	i, found := slices.BinarySearchFunc(b.Outcomes, entry.Slot, func(c verify.Case, slot time.Time) int { return c.Slot.Compare(slot) })
	if !found || entry.Trigger != ledger.OnSchedule {
		return verify.Case{}
	}
	return b.Outcomes[i]
}

func (r row) of(scope string, region forecast.Region) row {
	r.Scope, r.NOAA, r.Location, r.ObservedAt = scope, region.NOAA, region.Position.String(), region.ObservedAt
	if region.HARP != 0 {
		r.HARP = new(int32(region.HARP))
	}
	return r
}

func (r *row) setOutcome(outcome verify.Outcome) {
	if r.Outcome = string(outcome); outcome.Known() {
		r.Flared = new(outcome == verify.Flared)
	}
}

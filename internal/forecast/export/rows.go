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
	Namespace   string    `parquet:"namespace,dict" json:"namespace"`
	Name        string    `parquet:"name,dict" json:"name"`
	Slot        time.Time `parquet:"slot,timestamp(millisecond)" json:"slot"`
	IssuedAt    time.Time `parquet:"issuedAt,timestamp(millisecond)" json:"issuedAt"`
	ValidUntil  time.Time `parquet:"validUntil,timestamp(millisecond)" json:"validUntil"`
	Trigger     string    `parquet:"trigger,dict" json:"trigger"`
	Target      string    `parquet:"target,dict" json:"target"`
	Scale       string    `parquet:"scale,dict" json:"scale"`
	Simulated   bool      `parquet:"simulated" json:"simulated"`
	ModelDigest string    `parquet:"modelDigest,dict" json:"modelDigest"`

	Scope       string       `parquet:"scope,dict" json:"scope"`
	HARP        *int32       `parquet:"harp" json:"harp,omitzero"`
	NOAA        []solar.NOAA `parquet:"noaa,list" json:"noaa,omitzero"`
	Location    string       `parquet:"location,optional,dict" json:"location,omitzero"`
	ObservedAt  time.Time    `parquet:"observedAt,optional,timestamp(millisecond)" json:"observedAt,omitzero"`
	Probability *float64     `parquet:"probability" json:"probability,omitzero"`
	Score       *float64     `parquet:"score" json:"score,omitzero"`
	Alarm       *bool        `parquet:"alarm" json:"alarm,omitzero"`
	AllClear    string       `parquet:"allClear,optional,dict" json:"allClear,omitzero"`
	Reason      string       `parquet:"reason,optional,dict" json:"reason,omitzero"`
	Outcome     string       `parquet:"outcome,optional,dict" json:"outcome,omitzero"`
	Flared      *bool        `parquet:"flared" json:"flared,omitzero"`

	// Features names the Inputs: a patch's to the classifier, or the disk's to the whole Sun's model.
	Features  []string        `parquet:"features,list" json:"features,omitzero"`
	Inputs    []float64       `parquet:"inputs,list" json:"inputs,omitzero"`
	Estimated []solar.Feature `parquet:"estimated,list" json:"estimated,omitzero"`

	AllClearBelow *float64 `parquet:"allClearBelow" json:"allClearBelow,omitzero"`
	Drivers       []driver `parquet:"drivers,list" json:"drivers,omitzero"`

	Basis string `parquet:"basis,optional,dict" json:"basis,omitzero"`
	Spots string `parquet:"spots,optional,dict" json:"spots,omitzero"`
	// C, M and X are the chances of at least that class within a day.
	C       *float64 `parquet:"c" json:"c,omitzero"`
	M       *float64 `parquet:"m" json:"m,omitzero"`
	X       *float64 `parquet:"x" json:"x,omitzero"`
	Outlook []cell   `parquet:"outlook,list" json:"outlook,omitzero"`
	Curve   *curve   `parquet:"curve" json:"curve,omitzero"`

	// class is the target's.
	class solar.Class
}

type driver struct {
	Feature solar.Feature `parquet:"feature,dict" json:"feature"`
	Value   float64       `parquet:"value" json:"value"`
	Effect  float64       `parquet:"effect" json:"effect"`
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
		Simulated: entry.Simulated, ModelDigest: string(entry.ModelDigest), class: entry.Target.Class,
	}
	verified := b.caseOf(entry)
	disk := common
	disk.Scope, disk.ObservedAt = scopeDisk, entry.ObservedAt
	disk.AllClear, disk.Reason = string(entry.Clearance.Answer), string(entry.Clearance.Reason)
	if entry.Clearance.Below > 0 {
		disk.AllClearBelow = &entry.Clearance.Below
	}
	if entry.Disk != nil {
		disk.Probability, disk.Inputs = &entry.Disk.Probability, entry.Disk.Inputs
	}
	if len(disk.Inputs) > 0 {
		disk.Features = entry.InputNames()
	}
	if disk.Basis = entry.Basis.String(); entry.Outlook != nil {
		disk.setOutlook(entry.Outlook.Curve)
	}
	disk.setOutcome(verified.Outcome)
	rows := []row{disk}
	features := make([]string, len(entry.Features))
	for i, feature := range entry.Features {
		features[i] = string(feature)
	}
	for i, predicted := range entry.Predictions {
		r := common.ofPrediction(predicted, features)
		if i < len(verified.Regions) {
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

func (r row) ofPrediction(predicted forecast.Prediction, features []string) row {
	r = r.of(scopeRegion, predicted.Region)
	r.Probability, r.Alarm, r.Basis = predicted.Probability, &predicted.Alarm, predicted.Basis.String()
	if len(predicted.Values) > 0 {
		r.Score, r.Features, r.Inputs, r.Estimated = &predicted.Score, features, predicted.Values, predicted.Estimated
	}
	for _, d := range predicted.Drivers {
		r.Drivers = append(r.Drivers, driver{d.Feature, d.Value, d.Effect})
	}
	if chances := predicted.Chances; chances != nil {
		r.C, r.M, r.X = &chances.C, &chances.M, &chances.X
	}
	if predicted.Spots != nil {
		r.Spots = predicted.Spots.String()
	}
	return r
}

func (r *row) setOutcome(outcome verify.Outcome) {
	if r.Outcome = string(outcome); outcome.Known() {
		r.Flared = new(outcome == verify.Flared)
	}
}

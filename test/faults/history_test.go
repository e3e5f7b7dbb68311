package faults

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/forecast/ledger"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/notify"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/store"
)

// history is all that was seen from outside the operator: by a watch, and by the proxy in front of the store.
type history struct {
	// sightings has every status that a FlareForecast was given.
	sightings []sighting
	// served has every digest that a FlareModel's status gave as serving.
	served []string
	// writes has every write to a ledger that the store accepted, in order.
	writes []write
	// stored is what the ledgers held when they were last read. It is nil until then.
	stored map[string]store.Digest
	// heard is what the webhook has accepted, in order. It is complete only in an audit.
	heard []notify.Event
	// passed has every model that was trained, and whether it met its gate.
	passed map[string]bool
}

type sighting struct {
	name string
	// uid tells a restored object from the one before it.
	uid    types.UID
	at     time.Time // on the operator's clock
	status v1alpha1.FlareForecastStatus
	shown  store.Digest
}

type write struct {
	key string
	// body is empty for a deletion.
	body  store.Digest
	entry ledger.Entry
	shown store.Digest
}

func (h *history) see(name string, uid types.UID, at time.Time, status v1alpha1.FlareForecastStatus) {
	h.sightings = append(h.sightings, sighting{name, uid, at, status, content(name, status.Forecast)})
}

func (h *history) wrote(key string, body store.Digest, entry ledger.Entry) {
	h.writes = append(h.writes, write{key, body, entry, content(ledgerOf(key), convert.Forecast(entry))})
}

// ledgerOf takes the name out of ledger/NAME/MONTH/SLOT.json.
func ledgerOf(key string) string { return strings.Split(key, "/")[1] }

// content leaves out what the watcher changes later.
func content(name string, shown v1alpha1.Forecast) store.Digest {
	shown.AllClearUntil, shown.WatchedUntil, shown.XRayFlux, shown.Reason = nil, nil, "", ""
	if shown.Outlook = shown.Outlook.DeepCopy(); shown.Outlook != nil {
		shown.Outlook.Doubt, shown.Outlook.DoubtMessage = "", ""
	}
	encoded, _ := json.Marshal(shown) // it is made for JSON
	return store.DigestOf(append(encoded, name...))
}

var invariants = map[string]func(*history) error{
	"what was shown is in the ledger":       (*history).shownIsInTheLedger,
	"a slot is issued once":                 (*history).slotsAreIssuedOnce,
	"the ledger never changes":              (*history).ledgerNeverChanges,
	"only gated models serve":               (*history).onlyGatedModelsServe,
	"no change of answer goes untold":       (*history).changesAreTold,
	"an all-clear needs a current forecast": (*history).allClearIsCurrent,
}

func (h *history) check() (broken error) {
	for name, holds := range invariants {
		if err := holds(h); err != nil {
			broken = errors.Join(broken, fmt.Errorf("%q is broken: %w", name, err))
		}
	}
	return broken
}

func (h *history) entries() map[store.Digest]ledger.Entry {
	entries := map[store.Digest]ledger.Entry{}
	for _, written := range h.writes {
		entries[written.shown] = written.entry
	}
	return entries
}

func (h *history) shownIsInTheLedger() error {
	entries := h.entries()
	for _, seen := range h.sightings {
		showsOne := seen.status.IssuedAt != nil || seen.status.Probability != nil || len(seen.status.Predictions) > 0
		if _, found := entries[seen.shown]; showsOne && !found {
			return fmt.Errorf("%s showed a forecast of %v that no entry holds", seen.name, seen.status.IssuedAt)
		}
	}
	return nil
}

func (h *history) slotsAreIssuedOnce() error {
	type slot struct {
		name string
		unix int64
	}
	issued := map[slot]bool{}
	for _, written := range h.writes {
		if at := (slot{ledgerOf(written.key), written.entry.Slot.Unix()}); written.entry.Trigger == ledger.OnSchedule {
			if issued[at] {
				return fmt.Errorf("%s issued %s twice", at.name, written.entry.Slot)
			}
			issued[at] = true
		}
	}
	shown := map[slot]store.Digest{}
	for _, seen := range h.sightings {
		if seen.status.Slot == nil {
			continue
		}
		at := slot{seen.name, seen.status.Slot.Unix()}
		if earlier, ok := shown[at]; ok && earlier != seen.shown {
			return fmt.Errorf("%s showed two forecasts for %s", seen.name, seen.status.Slot)
		}
		shown[at] = seen.shown
	}
	return nil
}

func (h *history) ledgerNeverChanges() error {
	written := map[string]bool{}
	for _, next := range h.writes {
		switch {
		case written[next.key]:
			return fmt.Errorf("%s was replaced or deleted", next.key)
		case h.stored != nil && h.stored[next.key] != next.body:
			return fmt.Errorf("%s no longer holds what was written", next.key)
		}
		written[next.key] = true
	}
	for key := range h.stored {
		if !written[key] {
			return fmt.Errorf("%s is there, and no write of it was seen", key)
		}
	}
	return nil
}

func (h *history) onlyGatedModelsServe() error {
	used := append([]string{}, h.served...)
	for _, seen := range h.sightings {
		used = append(used, seen.status.ModelDigest)
	}
	for _, written := range h.writes {
		used = append(used, string(written.entry.ModelDigest))
	}
	for _, digest := range used {
		if digest != "" && !h.passed[digest] {
			return fmt.Errorf("%s was used, and had not passed its gate", digest)
		}
	}
	return nil
}

// clockSlack covers a replica's start-up, by which its clock lags, and a watch's delay.
const clockSlack = 2 * time.Minute

func (s sighting) allClear() bool {
	return meta.IsStatusConditionTrue(s.status.Conditions, v1alpha1.ConditionAllClear)
}

func (h *history) allClearIsCurrent() error {
	entries := h.entries()
	for _, seen := range h.sightings {
		entry, problem := entries[seen.shown], ""
		switch {
		case !seen.allClear():
			continue
		case entry.Clearance.Answer != forecast.Clear:
			problem = "no issued forecast that says so"
		case !meta.IsStatusConditionTrue(seen.status.Conditions, v1alpha1.ConditionDataFresh) &&
			!slices.Equal(seen.status.Basis, []v1alpha1.Evidence{v1alpha1.EvidenceFlares, v1alpha1.EvidenceSunspots}):
			problem = "data that is not fresh"
		case seen.status.AllClearUntil == nil || seen.status.AllClearUntil.After(entry.Clearance.Until):
			problem = "a later end than the one issued"
		case entry.Flux != nil && seen.status.AllClearUntil.After(seen.at.Add(solar.FluxLife+clockSlack)):
			problem = "too long a lease"
		case seen.at.After(seen.status.AllClearUntil.Add(clockSlack)):
			problem = "a forecast that lapsed at " + seen.status.AllClearUntil.String()
		case seen.at.Before(entry.IssuedAt.Add(-clockSlack)):
			problem = "a forecast from the future, " + entry.IssuedAt.String()
		default:
			continue
		}
		return fmt.Errorf("at %s, %s gave an all-clear with %s", seen.at, seen.name, problem)
	}
	return nil
}

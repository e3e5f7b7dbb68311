package faults

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/kube/notify"
	"github.com/flare-operator/flare-operator/internal/solar"
)

// changesAreTold follows each object as a reader of its notices would. That reader must never believe in an
// all-clear that the status lacks, and must miss one only while good news is held back.
func (h *history) changesAreTold() error {
	objects := map[types.UID][]sighting{}
	for _, seen := range h.sightings {
		objects[seen.uid] = append(objects[seen.uid], seen)
	}
	newest := map[string]types.UID{}
	for _, seen := range h.sightings {
		newest[seen.name] = seen.uid
	}
	for uid, sightings := range objects {
		posted, err := noticesOf(sightings)
		if err != nil {
			return err
		}
		// An object that was deleted takes its outbox with it.
		if err := h.heardInOrder(uid, posted, h.stored != nil && newest[sightings[0].name] == uid); err != nil {
			return fmt.Errorf("%s: %w", sightings[0].name, err)
		}
	}
	return nil
}

func noticesOf(sightings []sighting) (posted []v1alpha1.Notice, err error) {
	believed, lastBad := false, sightings[0].at
	for i, seen := range sightings {
		for _, notice := range seen.status.Notifications.Outbox {
			if notice.Sequence > int64(len(posted)) {
				if posted = append(posted, notice); notice.Topic == v1alpha1.TopicAllClear {
					believed = !notice.Bad
				}
			}
		}
		if i > 0 && !sightings[i-1].allClear() {
			lastBad = sightings[i-1].at
		}
		switch {
		case believed && !seen.allClear():
			return nil, fmt.Errorf("at %s, the all-clear of %s ended without a notice", seen.at, seen.name)
		case !believed && seen.allClear() && seen.at.Sub(lastBad) > notify.Hold+clockSlack:
			return nil, fmt.Errorf("at %s, %s had long been all clear without a notice", seen.at, seen.name)
		}
	}
	return posted, nil
}

// heardInOrder allows repeats, but no gap, and no second id for a notice.
func (h *history) heardInOrder(uid types.UID, posted []v1alpha1.Notice, all bool) error {
	var ids []string
	for _, event := range h.heard {
		switch number := int(event.Data.Sequence); {
		case !strings.HasPrefix(event.ID, string(uid)) || slices.Contains(ids, event.ID):
		case number != len(ids)+1:
			return fmt.Errorf("notice %d came after %d, as %s", number, len(ids), event.ID)
		case number <= len(posted) && event.Data.News != posted[number-1].News:
			return fmt.Errorf("notice %d is not what the status held", number)
		default:
			ids = append(ids, event.ID)
		}
	}
	if all && len(ids) < len(posted) {
		return fmt.Errorf("%d of %d notices arrived", len(ids), len(posted))
	}
	return nil
}

// flareUnheard has one leader write the news of a flare, and another deliver it.
func (w *world) flareUnheard() bool {
	w.receivers.Status.Store(http.StatusServiceUnavailable)
	defer w.receivers.Status.Store(0)
	now, flaring := w.now().Truncate(time.Minute), w.sun
	flare := solar.Flare{Start: now.Add(-time.Minute), Peak: now, End: now.Add(20 * time.Minute), Class: 2 * solar.ClassX, Scale: solar.ScaleCurrent}
	flaring.Flares.Flares = append(slices.Clone(w.sun.Flares.Flares.Within(solar.Period{End: flare.Start})), flare)
	w.services.SetData(flaring)
	defer w.services.SetData(w.sun)
	w.eventually("the flare", func() bool {
		return v1alpha1.Condition(w.get(working[2]), v1alpha1.ConditionAllClear).Reason == v1alpha1.ReasonFlareInProgress ||
			w.model(steady).Serving == nil
	})
	w.pause(time.Second)
	w.leader().kill()
	w.expireLease()
	return true
}

package controllers

import (
	"time"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/schedule"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
)

// punctual is how soon after its slot a forecast still counts as issued at the slot. That makes it the
// same forecast whichever replica issues it, and the same as a backtest's.
const punctual = time.Minute

// advance moves a schedule up to now. Afterwards PendingSlot is the slot to issue, if there is one.
func advance(status *v1alpha1.ScheduleStatus, slots *schedule.Schedule, name string, now time.Time) {
	next := slots.Next(now)
	switch {
	case status.ObservedSchedule == "":
		// A new object's first forecast serves a slot that has only just come.
		slot, _ := slots.Due(now.Add(-punctual), now)
		status.PendingSlot = convert.Time(slot)
	case status.ObservedSchedule != name || status.NextRunAt == nil || status.NextRunAt.After(next):
		// After a new schedule, a suspension or a clock set back, only the future counts.
		status.PendingSlot = nil
	case !now.Before(status.NextRunAt.Time):
		slot, due := slots.Due(status.NextRunAt.Add(-time.Second), now)
		status.MissedSlots += max(due-1, 0)
		if status.PendingSlot != nil {
			status.MissedSlots++
		}
		status.PendingSlot = convert.Time(slot)
	}
	status.ObservedSchedule, status.NextRunAt = name, convert.Time(next)
}

// pause stops a schedule, so that its slots are neither issued nor missed.
func pause(status *v1alpha1.ScheduleStatus) {
	status.NextRunAt, status.PendingSlot = nil, nil
}

package task

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestTenantsTakeTurnsInALane(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lane := NewLane(2, 2)
		for range 100 {
			go func() {
				if leave, err := lane.Enter(t.Context(), "greedy"); err == nil {
					defer leave()
					select {
					case <-time.After(time.Hour):
					case <-t.Context().Done():
					}
				}
			}()
		}
		synctest.Wait()
		began := time.Now()
		for range 3 { // giving up must free the tenant's share
			impatient, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			if _, err := lane.Enter(impatient, "modest"); err == nil {
				t.Fatal("entered a full lane")
			}
		}
		if _, err := lane.Enter(t.Context(), "modest"); err != nil || time.Since(began) != time.Hour {
			t.Errorf("waited %s behind jobs of an hour each: %v", time.Since(began), err)
		}
	})
}

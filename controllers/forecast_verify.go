package controllers

import (
	"context"
	"fmt"
	"hash/crc32"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast/verify"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/store"
)

const verifyEvery = 6 * time.Hour

// nextVerification gives each object its own moment, so that thousands are not verified at once.
func nextVerification(key client.ObjectKey, now time.Time) time.Time {
	offset := time.Duration(crc32.ChecksumIEEE([]byte(key.String()))) % (verifyEvery / time.Second) * time.Second
	return now.Add(time.Hour - offset).Truncate(verifyEvery).Add(verifyEvery + offset) // at least an hour off
}

// verifyIfDue scores past forecasts in the background. It reports whether that is under way.
func (p *forecastPass) verifyIfDue(ctx context.Context) bool {
	s, key, object, status, feeds, inUse, now := p.forecastSteps, p.key, p.object, &p.object.Status, p.feeds, p.serving, p.now
	next := nextVerification(key, now)
	due := convert.When(status.NextVerificationAt)
	if status.Verification != nil && status.Verification.Target != p.target.String() {
		status.Verification, due = nil, time.Time{}
	}
	if due.IsZero() {
		reconcile.Mark(object, v1alpha1.ConditionSkillful, metav1.ConditionUnknown, v1alpha1.ReasonNotVerified, "No forecast has been verified yet")
	}
	if due.IsZero() || due.After(next) {
		status.NextVerificationAt = convert.Time(next)
	}
	if now.Before(status.NextVerificationAt.Time) {
		s.verifications.Forget(key)
		return false
	}

	book := s.ledger(key)
	job := s.verifications.Poll(ctx, key, hash(inUse.Digest, p.target.String(), due.String()), func(ctx context.Context) (verify.Summary, error) {
		leave, err := s.verifying.Enter(ctx, key.Namespace)
		if err != nil {
			return verify.Summary{}, err
		}
		defer leave()
		serving, err := s.models.Load(ctx, book.Space, store.Digest(inUse.Digest))
		if err != nil {
			return verify.Summary{}, err
		}
		target, err := feeds.TargetFor(serving)
		if err != nil {
			return verify.Summary{}, err
		}
		return verify.Update(ctx, verify.Job{Ledger: book, Flares: feeds.Flares, NOAA: feeds.NOAA, Target: target, Now: s.Now()})
	})
	trained, err := s.model(ctx, object)
	if job.Running > 0 || err != nil {
		return job.Running > 0
	}
	status.NextVerificationAt = convert.Time(next)
	if job.Err != nil {
		if !meta.IsStatusConditionFalse(status.Conditions, v1alpha1.ConditionSkillful) { // an outage does not win skill back
			reconcile.Mark(object, v1alpha1.ConditionSkillful, metav1.ConditionUnknown, v1alpha1.ReasonVerificationFailed,
				fmt.Sprintf("Verification failed, and will be tried again: %v", job.Err))
		}
		return false
	}
	status.Verification = convert.Verification(job.Result, now)
	showStanding(object, job.Result.Judge(convert.Gate(trained.Spec.Thresholds)), job.Result.Simulated)
	return false
}

func showStanding(object *v1alpha1.FlareForecast, judgement verify.Judgement, simulated bool) {
	skillful, reason := metav1.ConditionUnknown, v1alpha1.ReasonTooFewFlares
	switch judgement.Standing {
	case verify.Holds:
		skillful, reason = metav1.ConditionTrue, v1alpha1.ReasonSkillHolds
	case verify.Lost:
		skillful, reason = metav1.ConditionFalse, v1alpha1.ReasonSkillLost
	}
	reconcile.Mark(object, v1alpha1.ConditionSkillful, skillful, reason, convert.Labelled(simulated, judgement.Message))
}

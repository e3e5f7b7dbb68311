// Package notify tells people what has changed in a FlareForecast.
//
// Observe compares a status with the concerns that were last told, and adds notices to an outbox in that same status.
// A Courier delivers the outbox, once it has been written, to the Receivers that the administrator has defined.
package notify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/forecast"
	"github.com/flare-operator/flare-operator/internal/kube/allclear"
	"github.com/flare-operator/flare-operator/internal/kube/convert"
	"github.com/flare-operator/flare-operator/internal/solar"
)

const (
	// mostAlarms bounds the regions that one forecast tells of.
	mostAlarms = 10
	// allData is the subject of a lost source when there is no forecast, and no one source to blame.
	allData = "Data"
)

// finding is what the status shows of one concern. What it leaves unknown gives no finding, so that missing
// data never passes for good news.
type finding struct {
	v1alpha1.News
	bad bool
}

// survey reads one status.
type survey struct {
	object  *v1alpha1.FlareForecast
	status  *v1alpha1.FlareForecastStatus
	verdict allclear.Verdict
	found   []finding
}

func findings(object *v1alpha1.FlareForecast, now time.Time) []finding {
	s := survey{object: object, status: &object.Status, verdict: allclear.Judge(object, allclear.Question{Now: now, AllowSimulated: true})}
	s.allClear()
	s.flare()
	s.alarms()
	s.sources()
	s.skill()
	return s.found
}

func (s *survey) add(topic v1alpha1.Topic, subject string, bad bool, format string, args ...any) {
	s.found = append(s.found, finding{v1alpha1.News{Topic: topic, Subject: subject, Message: fmt.Sprintf(format, args...)}, bad})
}

// told lists the subjects of a topic's concerns.
func (s *survey) told(topic v1alpha1.Topic) (subjects []string) {
	for _, concern := range s.status.Notifications.Concerns {
		if concern.Topic == topic {
			subjects = append(subjects, concern.Subject)
		}
	}
	return subjects
}

func (s *survey) allClear() {
	s.add(v1alpha1.TopicAllClear, "", s.verdict.Answer != forecast.Clear, "%s", s.verdict.Why)
}

// flare has the flare's letter as its subject, so that an M flare which grows to X is told again.
func (s *survey) flare() {
	switch told := s.told(v1alpha1.TopicFlare); {
	case s.verdict.Reason == v1alpha1.ReasonFlareInProgress:
		target, _ := solar.ParseTarget(s.status.Target) // each may be absent, and so zero
		flux, _ := solar.ParseClass(s.status.XRayFlux)
		listed, _ := solar.ParseClass(cmp.Or(s.status.Outlook, &v1alpha1.Outlook{}).InProgress)
		letter := max(target.Class, flux, listed, solar.ClassC).String()[:1]
		s.add(v1alpha1.TopicFlare, slices.Max(append(told, letter)), true, "%s", s.verdict.Why)
	case s.verdict.Answer != forecast.Unknown || currentProbability(s.object, s.verdict) != nil:
		for _, letter := range told {
			s.add(v1alpha1.TopicFlare, letter, false, "No flare of the target class is in progress")
		}
	}
}

func (s *survey) alarms() {
	if !s.verdict.Current {
		return
	}
	var undecided []string
	for _, region := range s.status.Predictions {
		if !region.Alarm {
			continue
		}
		if undecided = append(undecided, region.Name()); len(undecided) <= mostAlarms {
			message := "Region " + strings.TrimSuffix(region.Name()+" at "+region.Location, " at ") + " is in alarm"
			if region.Probability != nil {
				message += fmt.Sprintf(", with a probability of %g", *region.Probability)
			}
			s.add(v1alpha1.TopicAlarm, region.Name(), true, "%s", message)
		}
	}
	for _, region := range s.status.Unscored {
		undecided = append(undecided, region.Name())
	}
	for _, name := range s.told(v1alpha1.TopicAlarm) {
		if !slices.Contains(undecided, name) {
			s.add(v1alpha1.TopicAlarm, name, false, "Region %s is no longer in alarm", name)
		}
	}
}

func (s *survey) sources() {
	lost, fresh := convert.Texts[string](s.status.Lost), v1alpha1.Condition(s.object, v1alpha1.ConditionDataFresh)
	outcome := "there is no forecast"
	if s.verdict.Current {
		outcome = "the forecast rests on " + strings.Join(convert.Texts[string](s.status.Basis), ", ")
	}
	for _, source := range lost {
		s.add(v1alpha1.TopicSource, source, true, "%s are not fresh; %s", source, outcome)
	}
	// A forecast that has run before can also stop for want of a file or a model. A new one may still be waiting for them.
	stopped := s.status.LedgerURL != "" && fresh.Status == metav1.ConditionUnknown &&
		fresh.Reason != v1alpha1.ReasonProgressing && fresh.Reason != v1alpha1.ReasonSuspended
	if len(lost) == 0 && !s.verdict.Current && (fresh.Status == metav1.ConditionFalse || stopped) {
		s.add(v1alpha1.TopicSource, allData, true, "%s", fresh.Message)
	}
	for _, source := range s.told(v1alpha1.TopicSource) {
		if s.verdict.Current && !slices.Contains(lost, source) {
			s.add(v1alpha1.TopicSource, source, false, "The forecast no longer lacks %s, and rests on %s",
				strings.ToLower(source), strings.Join(convert.Texts[string](s.status.Basis), ", "))
		}
	}
}

func (s *survey) skill() {
	if skillful := v1alpha1.Condition(s.object, v1alpha1.ConditionSkillful); skillful.Status != metav1.ConditionUnknown {
		s.add(v1alpha1.TopicSkill, "", skillful.Status == metav1.ConditionFalse, "%s", skillful.Message)
	}
}

// currentProbability is nil once time or a flare has overtaken the forecast.
func currentProbability(object *v1alpha1.FlareForecast, verdict allclear.Verdict) *float64 {
	if verdict.Current && v1alpha1.Condition(object, v1alpha1.ConditionAllClear).Reason == object.Status.Reason {
		return object.Status.Probability
	}
	return nil
}

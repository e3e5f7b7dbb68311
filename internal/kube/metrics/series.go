package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
)

// describe avoids the label "namespace", which Prometheus gives to the operator's own.
func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("flare_"+name, help, append([]string{"object_namespace", "name"}, labels...), nil)
}

var (
	leader    = prometheus.NewDesc("flare_operator_leader", "1 if this replica leads, and so reports objects.", []string{"shard"}, nil)
	condition = describe("condition", "1 for the present status of each condition.", "kind", "type", "status")
	simulated = describe("simulated", "1 if the object's data or model is not from the real Sun.", "kind")

	modelSkill = describe("model_skill", "The serving revision's score in validation.", "protocol", "score")

	suspended     = describe("forecast_suspended", "1 if spec.suspend is set.")
	probability   = describe("forecast_probability", "Chance of a target flare anywhere on the Sun. Absent if unknown.", "target")
	regionChance  = describe("forecast_region_probability", "Chance of a target flare in each of the most dangerous regions.", "target", "harp", "noaa")
	outlookChance = describe("forecast_outlook_probability", "Chance of at least a class, in a window after the time of issue.", "class", "window")
	basis         = describe("forecast_basis", "1 for each kind of evidence that the probabilities rest on.", "source")
	sourceLost    = describe("forecast_source_lost", "1 for each kind of evidence whose source gives nothing fresh.", "source")
	concern       = describe("forecast_concern", "1 for each piece of bad news that notifications have told and not taken back.", "topic", "subject")
	alarms        = describe("forecast_alarms", "Regions in alarm. Absent if unknown.")
	allClear      = describe("forecast_all_clear", "1 for all clear, 0 for not, and -1 for unknown or lapsed.")
	dataAge       = describe("forecast_data_age_seconds", "Present age of the newest SHARP record that was seen.")
	issued        = describe("forecast_issued_timestamp_seconds", "When the forecast was issued.")
	lateness      = describe("forecast_lateness_seconds", "How long a slot has been due without a forecast.")
	missed        = describe("forecast_missed_slots_total", "Slots that passed without a forecast.")
	verifiedSkill = describe("forecast_verified_skill", "Score of past forecasts against the flares that came.", "scope", "score")
)

// series writes one object's metrics.
type series struct {
	object v1alpha1.Object
	out    chan<- prometheus.Metric
}

func (s series) add(desc *prometheus.Desc, value float64, labels ...string) {
	valueType := prometheus.GaugeValue
	if desc == missed {
		valueType = prometheus.CounterValue
	}
	metric, err := prometheus.NewConstMetric(desc, valueType, value, append([]string{s.object.GetNamespace(), s.object.GetName()}, labels...)...)
	if err != nil {
		metric = prometheus.NewInvalidMetric(desc, err)
	}
	s.out <- metric
}

func (s series) scores(desc *prometheus.Desc, group string, scores v1alpha1.Scores) {
	for name, score := range map[string]*float64{"tss": &scores.TSS, "ssw": &scores.SSW, "csw": &scores.CSW, "bss": scores.BSS, "auc": scores.AUC} {
		if score != nil {
			s.add(desc, *score, group, name)
		}
	}
}

func (s series) write(now time.Time) {
	kind, conditions := v1alpha1.KindOf(s.object), []string{v1alpha1.ConditionReady, v1alpha1.ConditionStalled}
	switch object := s.object.(type) {
	case *v1alpha1.FlareDataset:
		s.add(simulated, number(object.Status.Simulated), kind)
	case *v1alpha1.FlareModel:
		conditions = append(conditions, v1alpha1.ConditionServing)
		serving := object.Status.Serving
		s.add(simulated, number(object.Status.Simulated || serving != nil && serving.Simulated), kind)
		if serving != nil {
			s.scores(modelSkill, serving.Protocol, serving.Skill)
		}
	case *v1alpha1.FlareForecast:
		conditions = append(conditions, v1alpha1.ConditionDataFresh, v1alpha1.ConditionSkillful)
		s.add(simulated, number(object.Status.Simulated), kind)
		s.forecast(object, now)
		s.schedule(object, now)
		for _, told := range object.Status.Notifications.Concerns {
			s.add(concern, 1, string(told.Topic), told.Subject)
		}
		if len(object.Spec.Notify) > 0 {
			conditions = append(conditions, v1alpha1.ConditionNotified)
		}
		s.verification(object.Status.Verification)
	}
	for _, name := range conditions {
		status := v1alpha1.Condition(s.object, name).Status
		if name != v1alpha1.ConditionStalled || status == metav1.ConditionTrue {
			s.add(condition, 1, kind, name, string(status))
		}
	}
}

func number(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

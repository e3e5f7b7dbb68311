package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// TestMessageAnnotation asks for a test message to a FlareForecast's receivers. Set it to any new value.
const TestMessageAnnotation = "flare-operator.io/test-message"

// ReceiverName names a receiver that the operator's administrator has defined.
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=63
type ReceiverName string

// Topic is a kind of news.
type Topic string

// The topics. All but the last come as bad news, and later as good.
const (
	TopicAllClear Topic = "AllClear"
	TopicFlare    Topic = "Flare"
	TopicAlarm    Topic = "Alarm"
	TopicSource   Topic = "Source"
	TopicSkill    Topic = "Skill"
	TopicTest     Topic = "Test"
)

// Notifications is what has been told of a forecast. It is written together with the change that it tells of, so
// that no restart can come between the two.
type Notifications struct {
	// Concerns are the bad news that still stands, as far as receivers know.
	// +optional
	Concerns []Concern `json:"concerns,omitempty"`
	// Sequence is the number of the newest notice.
	// +optional
	Sequence int64 `json:"sequence,omitempty"`
	// Outbox has the notices that some receiver still lacks, oldest first, and at most 100 of them.
	// +optional
	Outbox []Notice `json:"outbox,omitempty"`
	// Receivers says how far each name in spec.notify has been told.
	// +optional
	Receivers []Delivery `json:"receivers,omitempty"`
	// LastHandledTest is the last handled value of the annotation flare-operator.io/test-message.
	// +optional
	LastHandledTest string `json:"lastHandledTest,omitempty"`
}

// News is one thing that happened.
type News struct {
	// Topic is AllClear, Flare, Alarm, Source, Skill or Test.
	Topic Topic `json:"topic"`
	// Subject is the region, the source or the flare's letter, where the topic has one.
	// +optional
	Subject string `json:"subject,omitempty"`
	// Message says what happened.
	Message string `json:"message"`
}

// Concern is bad news that has been told, and not yet taken back.
type Concern struct {
	News `json:",inline"`
	// HeldUntil is the earliest time at which its end is told, so that an answer which flaps does not flood.
	// +optional
	HeldUntil *metav1.Time `json:"heldUntil,omitempty"`
	// Over says that it has ended, and is only being held.
	// +optional
	Over bool `json:"over,omitempty"`
}

// Notice is one message, with the forecast's numbers at the time.
type Notice struct {
	News `json:",inline"`
	// Sequence counts this object's notices from 1.
	Sequence int64 `json:"sequence"`
	// Time is when the operator saw the change.
	Time metav1.Time `json:"time"`
	// Bad is true when a concern begins, and false when it ends.
	// +optional
	Bad bool `json:"bad,omitempty"`
	// Answer is what `flare gate` would have said: Clear, NotClear or Unknown.
	Answer string `json:"answer"`
	// Target is the event forecast.
	// +optional
	Target string `json:"target,omitempty"`
	// Probability is its whole-disk chance, if a current one was known.
	// +optional
	Probability *float64 `json:"probability,omitempty"`
	// Limit is the all-clear limit.
	// +optional
	Limit float64 `json:"limit,omitempty"`
	// Simulated is true if the forecast is not of the real Sun.
	// +optional
	Simulated bool `json:"simulated,omitempty"`
}

// Delivery is how far one receiver has been told.
type Delivery struct {
	// Name is the receiver's.
	Name ReceiverName `json:"name"`
	// Delivered is the number of the last notice that it accepted, or that was not meant for it.
	// +optional
	Delivered int64 `json:"delivered,omitempty"`
	// Dropped counts the notices that it missed because the outbox was full.
	// +optional
	Dropped int64 `json:"dropped,omitempty"`
	// Error says why the last attempt failed.
	// +optional
	Error string `json:"error,omitempty"`
}

package v1alpha1

import (
	"cmp"
	"reflect"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Object is any of the three kinds.
// +kubebuilder:object:generate=false
type Object interface {
	metav1.Object
	runtime.Object
	// Common gives the part of the status that all kinds share.
	Common() *CommonStatus
}

// Common implements Object.
func (d *FlareDataset) Common() *CommonStatus { return &d.Status.CommonStatus }

// Common implements Object.
func (m *FlareModel) Common() *CommonStatus { return &m.Status.CommonStatus }

// Common implements Object.
func (f *FlareForecast) Common() *CommonStatus { return &f.Status.CommonStatus }

// Condition returns the object's condition of the given type, or an Unknown one if it has none for the
// current generation of its spec.
func Condition(object Object, conditionType string) metav1.Condition {
	found := meta.FindStatusCondition(object.Common().Conditions, conditionType)
	if found == nil || found.ObservedGeneration != object.GetGeneration() {
		return metav1.Condition{Type: conditionType, Status: metav1.ConditionUnknown, Reason: ReasonProgressing,
			Message: "The operator has not handled this spec yet"}
	}
	return *found
}

// Holds reports whether the condition is True for the current generation of the spec.
func Holds(object Object, conditionType string) bool {
	return Condition(object, conditionType).Status == metav1.ConditionTrue
}

// Items returns the objects in a list of any of the three kinds.
func Items(list runtime.Object) []Object {
	var objects []Object
	_ = meta.EachListItem(list, func(item runtime.Object) error { // fails only for what is not a list
		objects = append(objects, item.(Object))
		return nil
	})
	return objects
}

// Request returns the value of the reconcile annotation, and whether it is still to be handled.
// Removing the annotation asks for nothing.
func Request(object Object) (token string, pending bool) {
	handled := object.Common().LastHandledReconcileAt
	token = cmp.Or(object.GetAnnotations()[ReconcileAnnotation], handled)
	return token, token != handled
}

// KindOf names an object's kind, which a typed client leaves out of its TypeMeta.
func KindOf(object Object) string { return reflect.TypeOf(object).Elem().Name() }

// Kinds is the order in which the kinds depend on each other.
var Kinds = []string{KindDataset, KindModel, KindForecast}

// New returns an empty object of a kind, or nil if there is no such kind.
func New(kind string) Object {
	switch kind {
	case KindDataset:
		return &FlareDataset{}
	case KindModel:
		return &FlareModel{}
	case KindForecast:
		return &FlareForecast{}
	}
	return nil
}

// Package v1alpha1 holds the FlareDataset, FlareModel and FlareForecast kinds.
// +kubebuilder:object:generate=true
// +groupName=flare-operator.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion identifies this API.
var GroupVersion = schema.GroupVersion{Group: "flare-operator.io", Version: "v1alpha1"}

// The names of the kinds.
const (
	KindDataset  = "FlareDataset"
	KindModel    = "FlareModel"
	KindForecast = "FlareForecast"
)

// AddToScheme registers the three kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&FlareDataset{}, &FlareDatasetList{}, &FlareModel{}, &FlareModelList{}, &FlareForecast{}, &FlareForecastList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

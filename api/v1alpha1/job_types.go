package v1alpha1

import "k8s.io/apimachinery/pkg/api/resource"

// Job says with what resources, and where, work runs outside the operator. All else about its Pods is the
// administrator's choice.
type Job struct {
	// Resources are those of each Pod, up to the administrator's maximum.
	// +optional
	Resources JobResources `json:"resources,omitzero"`

	// NodeSelector adds to the administrator's.
	// +kubebuilder:validation:MaxProperties=16
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// Tolerations may name only the taints that the administrator allows.
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Tolerations []Toleration `json:"tolerations,omitempty"`
}

// DatasetJob is a Job that can be divided.
type DatasetJob struct {
	Job `json:",inline"`

	// Shards is the number of slices of time whose magnetogram features are computed side by side, each in
	// a Pod. A dataset with no such features is built by one Pod.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=256
	// +optional
	Shards int `json:"shards,omitempty"`
}

// JobResources are a container's requests and limits. The administrator's defaults fill in the rest.
type JobResources struct {
	// Requests are reserved on the node.
	// +optional
	Requests Amounts `json:"requests,omitzero"`
	// Limits cannot be exceeded.
	// +optional
	Limits Amounts `json:"limits,omitzero"`
}

// The patterns below leave out exponents, since a quantity such as 1e999999999 takes minutes to read.

// Amounts are of processor time and memory.
type Amounts struct {
	// CPU is in cores, such as 4 or 500m.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Pattern=`^[0-9]{1,9}([.][0-9]{1,3})?[mk]?$`
	// +optional
	CPU *resource.Quantity `json:"cpu,omitempty"`
	// Memory is in bytes, such as 8Gi.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Pattern=`^[0-9]{1,18}([.][0-9]{1,3})?(m|k|M|G|T|Ki|Mi|Gi|Ti)?$`
	// +optional
	Memory *resource.Quantity `json:"memory,omitempty"`
}

// Toleration lets a Job's Pods run on nodes with a taint.
type Toleration struct {
	// Key is the taint's.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=317
	Key string `json:"key"`
	// Operator is Equal (the default), or Exists for any value.
	// +kubebuilder:validation:Enum=Equal;Exists
	// +optional
	Operator string `json:"operator,omitempty"`
	// Value is the taint's.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Value string `json:"value,omitempty"`
	// Effect is the taint's. The default is any.
	// +kubebuilder:validation:Enum=NoSchedule;PreferNoSchedule;NoExecute
	// +optional
	Effect string `json:"effect,omitempty"`
}

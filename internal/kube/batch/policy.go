package batch

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/flare-operator/flare-operator/api/v1alpha1"
	"github.com/flare-operator/flare-operator/internal/task/invalid"
)

const (
	// stageLabel and operatorLabel are on every Job and Pod. The second tells operators in one namespace apart.
	stageLabel    = "flare-operator.io/stage"
	operatorLabel = "flare-operator.io/job-of"
	// objectAnnotation says whose work a Job does.
	objectAnnotation = "flare-operator.io/object"

	retriesPerShard = 3
	// finishedTTL, in seconds, matters only if the operator is gone, as it deletes finished Jobs itself.
	finishedTTL = 24 * 60 * 60
)

// Policy is the administrator's side of a Job.
type Policy struct {
	// Template gives the namespace of the Jobs, and their Pod. Its first container is the worker.
	Template *corev1.PodTemplate
	// MaxJobs bounds the Jobs at once, and MaxPods the Pods at once in each.
	MaxJobs, MaxPods int
	// Max bounds each Pod's processor time and memory.
	Max corev1.ResourceList
	// Taints are the keys that spec.job may tolerate.
	Taints []string
}

// ParseTemplate reads a PodTemplate manifest.
func ParseTemplate(manifest []byte) (*corev1.PodTemplate, error) {
	template := &corev1.PodTemplate{}
	if err := yaml.UnmarshalStrict(manifest, template); err != nil {
		return nil, fmt.Errorf("it is not a PodTemplate: %w", err)
	}
	if containers := template.Template.Spec.Containers; template.Namespace == "" || len(containers) == 0 || containers[0].Image == "" {
		return nil, errors.New("it needs metadata.namespace, where the Jobs run, and a container with the operator's image")
	}
	return template, nil
}

// pod applies an object's spec.job to the template.
func (p Policy) pod(settings v1alpha1.Job) (*corev1.PodTemplateSpec, error) {
	if p.Template == nil {
		return nil, invalid.Errorf("spec.job is set, but this operator runs no Jobs; remove it, or ask the administrator to set jobs.enabled in the chart (--job-template)")
	}
	pod := p.Template.Template.DeepCopy()
	spec, worker := &pod.Spec, &pod.Spec.Containers[0]
	spec.RestartPolicy, spec.AutomountServiceAccountToken = corev1.RestartPolicyNever, new(false)
	for _, key := range slices.Sorted(maps.Keys(settings.NodeSelector)) {
		if fixed, ok := spec.NodeSelector[key]; ok && fixed != settings.NodeSelector[key] {
			return nil, invalid.Errorf("spec.job.nodeSelector: the administrator has fixed %s at %q; remove it", key, fixed)
		}
	}
	spec.NodeSelector = labels.Merge(spec.NodeSelector, settings.NodeSelector)
	for _, asked := range settings.Tolerations {
		if !slices.Contains(p.Taints, asked.Key) {
			return nil, invalid.Errorf("spec.job.tolerations: the taint %q is not among those allowed, %q; remove it, or ask the administrator to allow it", asked.Key, p.Taints)
		}
		spec.Tolerations = append(spec.Tolerations, corev1.Toleration{
			Key: asked.Key, Operator: corev1.TolerationOperator(asked.Operator), Value: asked.Value, Effect: corev1.TaintEffect(asked.Effect),
		})
	}
	requests, limits := settings.Resources.Requests, settings.Resources.Limits
	if err := cmp.Or(
		p.allot(&worker.Resources, corev1.ResourceCPU, requests.CPU, limits.CPU),
		p.allot(&worker.Resources, corev1.ResourceMemory, requests.Memory, limits.Memory),
	); err != nil {
		return nil, err
	}
	// A tenth is left for what the Go runtime does not count.
	worker.Env = append(worker.Env, corev1.EnvVar{Name: "GOMEMLIMIT", Value: fmt.Sprint(worker.Resources.Limits.Memory().Value() / 10 * 9)})
	return pod, nil
}

// allot sets a request and a limit, either of which may be nil. The template's give way where they conflict.
func (p Policy) allot(to *corev1.ResourceRequirements, name corev1.ResourceName, request, limit *resource.Quantity) error {
	most := p.Max[name]
	for _, asked := range []*resource.Quantity{request, limit} {
		// A limit of zero would mean none.
		if asked != nil && (asked.Sign() <= 0 || asked.Cmp(most) > 0) {
			return invalid.Errorf("spec.job.resources: a %s of %s is not allowed; choose more than 0 and at most %s, or ask the administrator for more", name, asked, &most)
		}
	}
	if request != nil && limit != nil && request.Cmp(*limit) > 0 {
		return invalid.Errorf("spec.job.resources: the %s request of %s is above its limit of %s; raise the limit", name, request, limit)
	}
	usualLimit, ok := to.Limits[name]
	if !ok {
		usualLimit = most
	}
	low, high := *cmp.Or(request, new(to.Requests[name])), *cmp.Or(limit, &usualLimit)
	if low.Cmp(high) > 0 && limit == nil {
		high = low
	} else if low.Cmp(high) > 0 {
		low = high
	}
	if to.Requests == nil {
		to.Requests = corev1.ResourceList{}
	}
	if to.Limits == nil {
		to.Limits = corev1.ResourceList{}
	}
	to.Requests[name], to.Limits[name] = low, high
	return nil
}

// job wraps a Pod so that a failed shard is retried alone, an evicted one at no cost, and bad input not at all.
func (p Policy) job(meta metav1.ObjectMeta, pod corev1.PodTemplateSpec, shards int) *batchv1.Job {
	meta.Namespace, pod.Labels = p.Template.Namespace, labels.Merge(pod.Labels, meta.Labels)
	return &batchv1.Job{ObjectMeta: meta, Spec: batchv1.JobSpec{
		Template:                pod,
		CompletionMode:          new(batchv1.IndexedCompletion),
		Completions:             new(int32(shards)),
		Parallelism:             new(int32(min(shards, p.MaxPods))),
		BackoffLimitPerIndex:    new(int32(retriesPerShard)),
		TTLSecondsAfterFinished: new(int32(finishedTTL)),
		PodFailurePolicy: &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
			Action: batchv1.PodFailurePolicyActionFailJob,
			OnExitCodes: &batchv1.PodFailurePolicyOnExitCodesRequirement{
				ContainerName: &pod.Spec.Containers[0].Name, Operator: batchv1.PodFailurePolicyOnExitCodesOpIn, Values: []int32{ExitInvalid},
			},
		}, {
			Action:          batchv1.PodFailurePolicyActionIgnore,
			OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}},
		}}},
	}}
}

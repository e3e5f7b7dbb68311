{{- define "flare.name" -}}
{{- ternary .Release.Name (printf "%s-flare-operator" .Release.Name) (contains "flare-operator" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "flare.selector" -}}
app.kubernetes.io/name: flare-operator
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "flare.labels" -}}
{{ include "flare.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* The metadata of most objects. It ends in their labels, so that more can follow. */}}
{{- define "flare.metadata" -}}
name: {{ include "flare.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "flare.labels" . | nindent 2 }}
{{- end -}}

{{/* Annotations that stop Helm, Argo CD and Flux from deleting an object. */}}
{{- define "flare.keep" -}}
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Delete=false,Prune=false
kustomize.toolkit.fluxcd.io/prune: disabled
{{- end -}}

{{- define "flare.claim" -}}
{{- .Values.store.volume.existingClaim | default (printf "%s-store" (include "flare.name" .)) -}}
{{- end -}}

{{- define "flare.s3Prefix" -}}
{{- with trimAll "/" .Values.store.s3.prefix }}{{ . }}/{{ end -}}
{{- end -}}

{{/* Where the data is, leaving out how it is reached. */}}
{{- define "flare.storeIdentity" -}}
{{- $store := .Values.store -}}
{{- if eq $store.type "s3" }}s3://{{ $store.s3.bucket }}/{{ include "flare.s3Prefix" . }}
{{- else if eq $store.type "volume" }}pvc/{{ include "flare.claim" . }}
{{- else }}emptyDir
{{- end -}}
{{- end -}}

{{/* The value of --store. A directory lies below its volume's root, which may hold an unreadable lost+found. */}}
{{- define "flare.store" -}}
{{- if eq .Values.store.type "s3" -}}
  {{- $s3 := .Values.store.s3 -}}
  {{- $query := list -}}
  {{- range $key, $value := dict "region" $s3.region "endpoint" $s3.endpoint "use_path_style" $s3.usePathStyle "prefix" (include "flare.s3Prefix" .) -}}
    {{- if $value }}{{ $query = append $query (printf "%s=%s" $key (urlquery $value)) }}{{ end -}}
  {{- end -}}
  s3://{{ $s3.bucket }}{{ with $query }}?{{ join "&" . }}{{ end }}
{{- else -}}
  /var/lib/flare/store
{{- end -}}
{{- end -}}

{{- define "flare.strategy" -}}
{{- .Values.strategy | default (ternary "RollingUpdate" "Recreate" (eq .Values.store.type "s3")) -}}
{{- end -}}

{{/* 90% of a memory quantity, which leaves room for what the Go runtime does not count. */}}
{{- define "flare.goMemoryLimit" -}}
{{- $unit := regexFind "[A-Za-z]+$" . -}}
{{- $bytes := get (dict "M" 1e6 "G" 1e9 "T" 1e12 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776) $unit -}}
{{- divf (mulf (trimSuffix $unit .) $bytes 0.9) 1048576 | int64 }}MiB
{{- end -}}

{{- define "flare.firstForecastNamespace" -}}
{{- coalesce .Values.firstForecast.namespace (first .Values.watchNamespaces) .Release.Namespace -}}
{{- end -}}

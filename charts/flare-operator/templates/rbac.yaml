{{- /* A role and its binding. Takes root, name, rules, subjects, and a namespace unless it is cluster-wide. */ -}}
{{- define "flare.grant" }}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- $metadata := dict "name" .name "labels" (include "flare.labels" .root | fromYaml) }}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ .name }}}
subjects:
  {{- toYaml .subjects | nindent 2 }}
{{- end -}}

{{- /* The rule that lets its holder follow the signed links in a status. */ -}}
{{- define "flare.followLinks" -}}
apiGroups: [""]
resources: [services/proxy]
resourceNames: ["{{ include "flare.name" . }}:artifacts"]
verbs: [get]
{{- end -}}

{{- $name := include "flare.name" . }}
{{- $operator := list (dict "kind" "ServiceAccount" "name" $name "namespace" .Release.Namespace) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "flare.metadata" . | nindent 2 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}

{{- range .Files.Get "generated/role.yaml" | splitList "---\n" | compact }}
{{- $role := fromYaml . }}
{{- $grant := dict "root" $ "rules" $role.rules "subjects" $operator }}
{{- if eq $role.kind "Role" }}
{{- include "flare.grant" (merge (dict "name" (print $name "-leader") "namespace" $.Release.Namespace) $grant) }}
{{- else }}
{{- range $.Values.watchNamespaces | default (list "") }}
{{- include "flare.grant" (merge (dict "name" $name "namespace" .) $grant) }}
{{- end }}
{{- end }}
{{- end }}

{{- with .Values.rbac.artifactGroups }}
{{- $groups := list }}
{{- range . }}{{ $groups = append $groups (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "Group" "name" .) }}{{ end }}
{{- $rule := include "flare.followLinks" $ | fromYaml }}
{{- include "flare.grant" (dict "root" $ "name" (print $name "-artifacts") "namespace" $.Release.Namespace "rules" (list $rule) "subjects" $groups) }}
{{- end }}

{{- if and .Values.metrics.enabled .Values.metrics.secure }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}-auth-delegator
  labels:
    {{- include "flare.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: system:auth-delegator}
subjects:
  {{- toYaml $operator | nindent 2 }}
{{- end }}

{{- if .Values.rbac.userRoles }}
{{- range .Files.Get "generated/users.yaml" | splitList "---\n" }}
{{- $role := fromYaml . }}
{{- $metadata := dict "name" (replace "flare-operator" $name $role.metadata.name) "labels" (include "flare.labels" $ | fromYaml) }}
---
{{ mergeOverwrite $role (dict "metadata" $metadata) | toYaml }}
{{- end }}
{{- end }}

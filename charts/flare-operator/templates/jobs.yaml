{{- /* What spec.job needs: the template of its Pods, the operator's rights over them, and their way to the relay. */ -}}
{{- define "flare.workerSelector" -}}
app.kubernetes.io/name: flare-worker
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "flare.jobsName" -}}
{{ include "flare.name" . | trunc 58 | trimSuffix "-" }}-jobs
{{- end -}}

{{- define "flare.jobsMetadata" -}}
name: {{ include "flare.jobsName" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "flare.labels" . | nindent 2 }}
{{- end -}}

{{- define "flare.jobArgs" -}}
{{- with .Values.jobs -}}
{{- /* The file's name changes with its content, which restarts the operator. */ -}}
- --job-template=/etc/flare/jobs/{{ include "flare.jobTemplateFile" $ }}
- --job-relay-bind-address=:9091
- --job-relay-url=http://{{ include "flare.jobsName" $ }}.{{ $.Release.Namespace }}.svc:9091
- --job-max-running={{ .maxRunning }}
- --job-max-pods={{ .maxPods }}
- --job-max-cpu={{ .maxResources.cpu }}
- --job-max-memory={{ .maxResources.memory }}
{{- range .allowedTaints }}
- {{ print "--job-allow-taint=" . | quote }}
{{- end }}
{{- end -}}
{{- end -}}

{{- define "flare.jobTemplateFile" -}}
pod-{{ include "flare.jobTemplate" . | sha256sum | trunc 12 }}.yaml
{{- end -}}

{{- define "flare.jobTemplate" -}}
{{- $volumes := omit (include "flare.volumes" . | fromYaml) "metrics-cert" "job-template" -}}
apiVersion: v1
kind: PodTemplate
metadata:
  namespace: {{ .Release.Namespace | quote }}
template:
  metadata:
    labels:
      {{- merge (include "flare.workerSelector" . | fromYaml) .Values.podLabels | toYaml | nindent 6 }}
    annotations: {{ toJson .Values.jobs.podAnnotations }}
  spec:
    serviceAccountName: {{ include "flare.jobsName" . }}
    enableServiceLinks: false
    securityContext: {{ toJson .Values.podSecurityContext }}
    {{- with .Values.image.pullSecrets }}
    imagePullSecrets:
      {{- range . }}
      - name: {{ quote . }}
      {{- end }}
    {{- end }}
    {{- pick .Values.jobs "priorityClassName" "nodeSelector" "tolerations" "affinity" | toYaml | nindent 4 }}
    containers:
      - name: worker
        {{- with .Values.image }}
        image: "{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}{{ with .digest }}@{{ . }}{{ end }}"
        imagePullPolicy: {{ .pullPolicy }}
        {{- end }}
        {{- /* The operator sets GOMEMLIMIT from each Pod's own limit. */}}
        env:
          {{- include "flare.env" (dict "Values" (omit .Values "resources")) | trim | nindent 10 }}
        {{- with .Values.store.s3.credentialsSecret }}
        envFrom:
          - secretRef: {name: {{ quote . }}}
        {{- end }}
        resources: {{ toJson .Values.jobs.resources }}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
          {{- range $name, $volume := $volumes }}
          - {name: {{ $name }}, mountPath: {{ $volume.path }}, readOnly: {{ not $volume.writable }}}
          {{- end }}
    volumes:
      {{- range $name, $volume := $volumes }}
      - name: {{ $name }}
        {{- toYaml $volume.source | nindent 8 }}
      {{- end }}
{{- end -}}

{{- if .Values.jobs.enabled }}
{{- $store := .Values.store }}
{{- if not (or (eq $store.type "s3") (and $store.volume.existingClaim .Values.jobs.storeIsReadWriteMany)) }}
  {{- fail "Jobs share the store from other nodes: set store.type=s3, or name a ReadWriteMany claim in store.volume.existingClaim and set jobs.storeIsReadWriteMany=true" }}
{{- end }}
{{- if hasKey .Values.dataVolume "emptyDir" }}
  {{- fail "an emptyDir dataVolume would be empty in Jobs: use a claim that many nodes can mount" }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "flare.jobsMetadata" . | nindent 2 }}
data:
  {{ include "flare.jobTemplateFile" . }}: |
    {{- include "flare.jobTemplate" . | nindent 4 }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "flare.jobsMetadata" . | nindent 2 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
{{- $rules := list
  (dict "apiGroups" (list "batch") "resources" (list "jobs") "verbs" (list "list" "create" "delete"))
  (dict "apiGroups" (list "") "resources" (list "pods") "verbs" (list "list")) }}
{{- $operator := dict "kind" "ServiceAccount" "name" (include "flare.name" .) "namespace" .Release.Namespace }}
{{- include "flare.grant" (dict "root" . "name" (include "flare.jobsName" .) "namespace" .Release.Namespace "rules" $rules "subjects" (list $operator)) }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "flare.jobsMetadata" . | nindent 2 }}
spec:
  selector:
    {{- include "flare.selector" . | nindent 4 }}
  ports:
    - {name: relay, port: 9091, protocol: TCP}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "flare.name" . }}-relay
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "flare.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      {{- include "flare.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 9091, protocol: TCP}]
      from:
        - podSelector:
            matchLabels:
              {{- include "flare.workerSelector" . | nindent 14 }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "flare.jobsMetadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "flare.workerSelector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 9091, protocol: TCP}]
      to:
        - podSelector:
            matchLabels:
              {{- include "flare.selector" . | nindent 14 }}
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
        {{- if eq $store.type "s3" }}
        {{- $ports := list "80" "443" }}
        {{- range list $store.s3.endpoint .Values.proxy.url }}
        {{- $ports = append $ports (regexFind ":[0-9]+$" (urlParse .).host | trimPrefix ":") }}
        {{- end }}
        {{- range compact $ports | uniq }}
        - {port: {{ . }}, protocol: TCP}
        {{- end }}
        {{- end }}
    {{- with .Values.networkPolicy.extraEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
{{- end }}

{{- define "flare.args" -}}
- {{ print "--store=" (include "flare.store" .) | quote }}
- --artifact-retention={{ .Values.store.artifactRetention }}
- --ledger-retention={{ .Values.store.ledgerRetention }}
- --leader-elect
- --leader-election-namespace={{ .Release.Namespace }}
- --health-probe-bind-address=:8081
- --artifacts-bind-address=:9443
- --artifacts-service={{ .Release.Namespace }}/{{ include "flare.name" . }}:artifacts
- --zap-log-level={{ .Values.logLevel }}
{{- if .Values.metrics.enabled }}
- --metrics-bind-address=:8443
- --metrics-secure={{ .Values.metrics.secure }}
{{- end }}
{{- if .Values.metrics.certSecret }}
- --metrics-cert-dir=/etc/flare/metrics
{{- end }}
{{- if .Values.dataVolume }}
- --data-dir=/data
{{- end }}
{{- range .Values.watchNamespaces }}
- --watch-namespace={{ . }}
{{- end }}
{{- with .Values.shard }}
- --shard={{ . }}
{{- end }}
{{- range $service, $url := .Values.sources }}
{{- if $url }}
- {{ printf "--%s-url=%s" (kebabcase $service) $url | quote }}
{{- end }}
{{- end }}
{{- range .Values.allowedHosts }}
- {{ print "--allow-host=" . | quote }}
{{- end }}
{{- if .Values.jobs.enabled }}
{{ include "flare.jobArgs" . }}
{{- end }}
{{- if .Values.notifications.receivers }}
- --receivers=/etc/flare/receivers/{{ include "flare.receiversFile" . }}
{{- end }}
{{- range .Values.extraArgs }}
- {{ quote . }}
{{- end }}
{{- end -}}

{{- define "flare.env" -}}
{{- with dig "limits" "memory" "" (.Values.resources | default dict) }}
- {name: GOMEMLIMIT, value: {{ include "flare.goMemoryLimit" . }}}
{{- end }}
{{- if or .Values.privateCAs.configMap .Values.privateCAs.secret }}
- {name: SSL_CERT_DIR, value: "/etc/flare/ca/configmap:/etc/flare/ca/secret"}
{{- end }}
{{- with .Values.proxy.url }}
- {name: HTTP_PROXY, value: {{ quote . }}}
- {name: HTTPS_PROXY, value: {{ quote . }}}
- {name: NO_PROXY, value: {{ concat (list "$(KUBERNETES_SERVICE_HOST)" ".svc" ".cluster.local") $.Values.proxy.except | join "," | quote }}}
{{- end }}
{{- with .Values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end -}}

{{/* Each volume by name, with where it is mounted. */}}
{{- define "flare.volumes" -}}
tmp: {path: /tmp, writable: true, source: {emptyDir: {}}}
{{- if eq .Values.store.type "volume" }}
store: {path: /var/lib/flare, writable: true, source: {persistentVolumeClaim: {claimName: {{ include "flare.claim" . | quote }}}}}
{{- else if eq .Values.store.type "emptyDir" }}
store: {path: /var/lib/flare, writable: true, source: {emptyDir: {}}}
{{- end }}
{{- with .Values.dataVolume }}
data: {path: /data, source: {{ toJson . }}}
{{- end }}
{{- with .Values.privateCAs.configMap }}
ca-configmap: {path: /etc/flare/ca/configmap, source: {configMap: {name: {{ quote . }}}}}
{{- end }}
{{- with .Values.privateCAs.secret }}
ca-secret: {path: /etc/flare/ca/secret, source: {secret: {secretName: {{ quote . }}}}}
{{- end }}
{{- if .Values.jobs.enabled }}
job-template: {path: /etc/flare/jobs, source: {configMap: {name: {{ include "flare.jobsName" . }}}}}
{{- end }}
{{- if .Values.notifications.receivers }}
receivers: {path: /etc/flare/receivers, source: {{ include "flare.receiversVolume" . }}}
{{- end }}
{{- with .Values.metrics.certSecret }}
metrics-cert: {path: /etc/flare/metrics, source: {secret: {secretName: {{ quote . }}}}}
{{- end }}
{{- end -}}

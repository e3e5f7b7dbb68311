{{- $metrics := .Values.metrics }}
{{- if $metrics.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "flare.metadata" . | nindent 2 }}
    {{- with $metrics.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      {{- include "flare.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ $metrics.serviceMonitor.interval }}
      # The alerts select on this job, whatever the release is called.
      relabelings:
        - {action: replace, targetLabel: job, replacement: flare-operator}
      {{- if $metrics.secure }}
      scheme: https
      bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
      tlsConfig:
        {{- if $metrics.certSecret }}
        serverName: {{ include "flare.name" . }}.{{ .Release.Namespace }}.svc
        ca:
          secret: {name: {{ quote $metrics.certSecret }}, key: ca.crt}
        {{- else }}
        insecureSkipVerify: true
        {{- end }}
      {{- end }}
{{- end }}
{{- if $metrics.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "flare.metadata" . | nindent 2 }}
    {{- with $metrics.alerts.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if $metrics.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "flare.name" . }}-dashboard
  namespace: {{ $metrics.dashboard.namespace | default .Release.Namespace | quote }}
  labels:
    {{- merge (include "flare.labels" . | fromYaml) $metrics.dashboard.labels | toYaml | nindent 4 }}
data:
  flare-operator.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}

apiVersion: v1
kind: Service
metadata:
  {{- include "flare.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "flare.selector" . | nindent 4 }}
  ports:
    - {name: artifacts, port: 9443, targetPort: artifacts, protocol: TCP}
    {{- if .Values.metrics.enabled }}
    - {name: metrics, port: 8443, targetPort: metrics, protocol: TCP}
    {{- end }}
{{- with .Values.networkPolicy }}
{{- if .enabled }}

{{- $hosts := $.Values.allowedHosts }}
{{- range concat (values $.Values.sources) (list $.Values.proxy.url $.Values.store.s3.endpoint) }}
{{- $hosts = append $hosts (urlParse .).host }}
{{- end }}
{{- range $.Values.notifications.receivers }}
{{- $hosts = append $hosts (urlParse (.url | default "")).host }}
{{- end }}
{{- $ports := toStrings .egressPorts }}
{{- range $hosts }}
{{- $ports = append $ports (regexFind ":[0-9]+$" . | trimPrefix ":") }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "flare.metadata" $ | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "flare.selector" $ | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 9443, protocol: TCP}]
      {{- with .artifactsFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- if $.Values.metrics.enabled }}
    - ports: [{port: 8443, protocol: TCP}]
      {{- with .metricsFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
        {{- range compact $ports | uniq | sortAlpha }}
        - {port: {{ . }}, protocol: TCP}
        {{- end }}
    {{- with .extraEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
{{- end }}

{{- /*
Helm refuses a release that holds a kind which the cluster does not know yet. So until it does, these two are
hooks, which are built after the CRDs exist. They carry Helm's marks of ownership, so the next upgrade adopts
them as ordinary objects. They are kept either way, so that an uninstall does the same before and after that.
*/ -}}
{{- define "flare.firstForecastMetadata" -}}
name: {{ .Values.firstForecast.name | quote }}
namespace: {{ include "flare.firstForecastNamespace" . | quote }}
labels:
  {{- include "flare.labels" . | nindent 2 }}
  {{- with .Values.shard }}
  flare-operator.io/shard: {{ quote . }}
  {{- end }}
annotations:
  {{- include "flare.keep" . | nindent 2 }}
  {{- if not (.Capabilities.APIVersions.Has "flare-operator.io/v1alpha1") }}
  helm.sh/hook: post-install,post-upgrade
  meta.helm.sh/release-name: {{ .Release.Name | quote }}
  meta.helm.sh/release-namespace: {{ .Release.Namespace | quote }}
  {{- end }}
{{- end -}}

{{- if .Values.firstForecast.enabled }}
apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  {{- include "flare.firstForecastMetadata" . | nindent 2 }}
spec:
  pretrained:
    name: {{ .Values.firstForecast.model }}
---
apiVersion: flare-operator.io/v1alpha1
kind: FlareForecast
metadata:
  {{- include "flare.firstForecastMetadata" . | nindent 2 }}
spec:
  modelRef:
    name: {{ .Values.firstForecast.name | quote }}
  schedule: {{ .Values.firstForecast.schedule | quote }}
{{- end }}

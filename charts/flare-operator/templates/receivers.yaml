{{- /* The file of receivers. It holds the paths of their secrets, which are mounted beside it. */ -}}
{{- define "flare.receiversName" -}}
{{ include "flare.name" . | trunc 53 | trimSuffix "-" }}-receivers
{{- end -}}

{{- define "flare.receivers" -}}
{{- $receivers := list }}
{{- range $receiver := .Values.notifications.receivers }}
{{- $entry := omit $receiver "urlFrom" "secretFrom" }}
{{- range $field := list "url" "secret" }}
{{- if get $receiver (print $field "From") }}
{{- $_ := set $entry (print $field "File") (printf "/etc/flare/receivers/%s.%s" $receiver.name $field) }}
{{- end }}
{{- end }}
{{- $receivers = append $receivers $entry }}
{{- end }}
{{- dict "pagesURL" .Values.notifications.pagesURL "receivers" $receivers | toYaml }}
{{- end -}}

{{- /* The file's name changes with its content, which restarts the operator. */ -}}
{{- define "flare.receiversFile" -}}
receivers-{{ include "flare.receivers" . | sha256sum | trunc 10 }}.yaml
{{- end -}}

{{- define "flare.receiversVolume" -}}
{{- $sources := list (dict "configMap" (dict "name" (include "flare.receiversName" .))) }}
{{- range $receiver := .Values.notifications.receivers }}
{{- range $field := list "url" "secret" }}
{{- with get $receiver (print $field "From") }}
{{- $item := dict "key" .key "path" (printf "%s.%s" $receiver.name $field) }}
{{- $sources = append $sources (dict "secret" (dict "name" .name "items" (list $item))) }}
{{- end }}
{{- end }}
{{- end }}
{{- dict "projected" (dict "sources" $sources) | toJson }}
{{- end -}}

{{- if .Values.notifications.receivers }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "flare.receiversName" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "flare.labels" . | nindent 4 }}
data:
  {{ include "flare.receiversFile" . }}: |
    {{- include "flare.receivers" . | nindent 4 }}
{{- end }}

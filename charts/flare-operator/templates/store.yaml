{{- if and (eq .Values.store.type "volume") (not .Values.store.volume.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "flare.claim" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "flare.labels" . | nindent 4 }}
  annotations:
    {{- include "flare.keep" . | nindent 4 }}
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.store.volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.store.volume.size }}
{{- end }}

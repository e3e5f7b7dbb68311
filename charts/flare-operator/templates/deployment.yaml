{{- $volumes := include "flare.volumes" . | fromYaml }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "flare.metadata" . | nindent 2 }}
  annotations:
    flare-operator.io/store: {{ include "flare.storeIdentity" . | quote }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    type: {{ include "flare.strategy" . }}
    {{- if eq (include "flare.strategy" .) "RollingUpdate" }}
    {{- /* Spelled out, so that Helm owns the field and removes it on a change to Recreate. */}}
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- end }}
  selector:
    matchLabels:
      {{- include "flare.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "flare.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "flare.name" . }}
      enableServiceLinks: false
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- range $field, $value := pick .Values "priorityClassName" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" }}
      {{- if $value }}
      {{- dict $field $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      containers:
        - name: operator
          {{- with .Values.image }}
          image: "{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}{{ with .digest }}@{{ . }}{{ end }}"
          imagePullPolicy: {{ .pullPolicy }}
          {{- end }}
          args:
            {{- include "flare.args" . | nindent 12 }}
          {{- with include "flare.env" . | trim }}
          env:
            {{- nindent 12 . }}
          {{- end }}
          {{- with .Values.store.s3.credentialsSecret }}
          envFrom:
            - secretRef: {name: {{ quote . }}}
          {{- end }}
          ports:
            - {name: probes, containerPort: 8081, protocol: TCP}
            - {name: artifacts, containerPort: 9443, protocol: TCP}
            {{- if .Values.metrics.enabled }}
            - {name: metrics, containerPort: 8443, protocol: TCP}
            {{- end }}
          {{- /* Patient, because training may use all of the CPU limit. */}}
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            periodSeconds: 20
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            {{- range $name, $volume := $volumes }}
            - {name: {{ $name }}, mountPath: {{ $volume.path }}{{ if not $volume.writable }}, readOnly: true{{ end }}}
            {{- end }}
      volumes:
        {{- range $name, $volume := $volumes }}
        - name: {{ $name }}
          {{- toYaml $volume.source | nindent 10 }}
        {{- end }}
{{- if gt (int .Values.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "flare.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "flare.selector" . | nindent 6 }}
{{- end }}

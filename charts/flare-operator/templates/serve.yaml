{{- /* `flare serve`. It has no access to the store: history comes from the operator, by the links in each status. */ -}}
{{- define "flare.serveSelector" -}}
app.kubernetes.io/name: flare-serve
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- with .Values.serve }}
{{- if .enabled }}
{{- if eq (empty .tokenSecret) (not .public) }}
  {{- fail "serve needs either serve.tokenSecret, or serve.public=true to let anyone read, and not both" }}
{{- end }}
{{- if eq (empty .namespaces) (not .allNamespaces) }}
  {{- fail "serve needs either serve.namespaces, or serve.allNamespaces=true, and not both" }}
{{- end }}
{{- if and .ingress.enabled (not .ingress.host) }}
  {{- fail "serve.ingress.host is required" }}
{{- end }}
{{- $name := print (include "flare.name" $ | trunc 57 | trimSuffix "-") "-serve" }}
{{- $selector := include "flare.serveSelector" $ | fromYaml }}
{{- $metadata := dict "name" $name "namespace" $.Release.Namespace "labels" (mergeOverwrite (include "flare.labels" $ | fromYaml) $selector) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- toYaml $metadata | nindent 2 }}

{{- $grant := dict "root" $ "subjects" (list (dict "kind" "ServiceAccount" "name" $name "namespace" $.Release.Namespace)) }}
{{- $objects := dict "apiGroups" (list "flare-operator.io") "resources" (list "flaredatasets" "flaremodels" "flareforecasts") "verbs" (list "get" "list" "watch") }}
{{- range .namespaces | uniq | default (list "") }}
{{- include "flare.grant" (merge (dict "name" $name "namespace" . "rules" (list $objects)) $grant) }}
{{- end }}
{{- include "flare.grant" (merge (dict "name" (print $name "-artifacts") "namespace" $.Release.Namespace "rules" (list (include "flare.followLinks" $ | fromYaml))) $grant) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  replicas: {{ .replicas }}
  selector:
    matchLabels: {{ toJson $selector }}
  template:
    metadata:
      labels: {{ merge (dict) $selector $.Values.podLabels | toJson }}
      annotations: {{ toJson .podAnnotations }}
    spec:
      serviceAccountName: {{ $name }}
      enableServiceLinks: false
      securityContext: {{ toJson $.Values.podSecurityContext }}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- pick . "priorityClassName" "nodeSelector" "tolerations" "affinity" | toYaml | nindent 6 }}
      containers:
        - name: serve
          {{- with $.Values.image }}
          image: "{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}{{ with .digest }}@{{ . }}{{ end }}"
          imagePullPolicy: {{ .pullPolicy }}
          {{- end }}
          command: [/ko-app/flare]
          args:
            - serve
            - --listen=:8080
            - {{ ternary "--public" "--token-file=/etc/flare/serve/token" .public }}
            {{- range .namespaces }}
            - --namespace={{ . }}
            {{- else }}
            - --all-namespaces
            {{- end }}
            - --max-rate={{ .maxRate }}
            - --max-page-rate={{ .maxPageRate }}
          {{- with dig "limits" "memory" "" (.resources | default dict) }}
          env:
            - {name: GOMEMLIMIT, value: {{ include "flare.goMemoryLimit" . }}}
          {{- end }}
          ports:
            - {name: http, containerPort: 8080, protocol: TCP}
          {{- /* A Pod that has lost the cluster stays ready, so that it can say UNKNOWN. */}}
          readinessProbe:
            tcpSocket: {port: http}
            periodSeconds: 5
          resources: {{ toJson .resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
      {{- with .tokenSecret }}
          volumeMounts:
            - {name: token, mountPath: /etc/flare/serve, readOnly: true}
      volumes:
        - name: token
          secret:
            secretName: {{ quote . }}
            items: [{key: token, path: token}]
      {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  selector: {{ toJson $selector }}
  ports:
    - {name: http, port: 80, targetPort: http, protocol: TCP}
{{- if $.Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{ toJson $selector }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8080, protocol: TCP}]
      {{- with $.Values.networkPolicy.serveFrom }}
      from: {{ toJson . }}
      {{- end }}
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
        {{- range $.Values.networkPolicy.egressPorts }}
        - {port: {{ . }}, protocol: TCP}
        {{- end }}
    {{- with $.Values.networkPolicy.extraEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
{{- with .ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- toYaml $metadata | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tls }}
  tls:
    - hosts: [{{ quote .host }}]
      {{- with .tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: {{ $name }}, port: {name: http}}}}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

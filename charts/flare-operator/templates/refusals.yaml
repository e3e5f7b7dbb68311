{{- /* Settings that would lose data, or silently do nothing. This file renders no object. */ -}}
{{- $store := .Values.store -}}
{{- if not .Values.image.repository -}}
  {{- fail "image.repository is required, because no image is published: push your own with `make image PUSH=HOST/PATH`" -}}
{{- end -}}

{{- if eq $store.type "s3" -}}
  {{- if not $store.s3.bucket -}}
    {{- fail "store.type is s3, so store.s3.bucket is required" -}}
  {{- end -}}
{{- else -}}
  {{- if $store.s3.bucket -}}
    {{- fail "store.s3.bucket is set, but nothing would be written to it: set store.type=s3" -}}
  {{- end -}}
  {{- if gt (int .Values.replicas) 1 -}}
    {{- fail "several replicas cannot share a local directory, so a failover would lose models and forecasts: set replicas=1 or store.type=s3" -}}
  {{- end -}}
  {{- if eq .Values.strategy "RollingUpdate" -}}
    {{- fail "a rolling update runs two Pods on one local directory: set strategy=Recreate or store.type=s3" -}}
  {{- end -}}
{{- end -}}
{{- if and $store.volume.existingClaim (ne $store.type "volume") -}}
  {{- fail "store.volume.existingClaim is set, but nothing would be written to it: set store.type=volume" -}}
{{- end -}}
{{- if and (eq $store.type "emptyDir") (not $store.acceptDataLoss) -}}
  {{- fail "an emptyDir store loses every promoted model and issued forecast when the Pod goes: set store.type=volume, or store.acceptDataLoss=true for a trial" -}}
{{- end -}}
{{- if eq (dig "persistentVolumeClaim" "claimName" "" .Values.dataVolume) (include "flare.claim" .) -}}
  {{- fail "dataVolume is the store's own claim, so each namespace could read the others' artifacts: use another claim" -}}
{{- end -}}

{{- $running := lookup "apps/v1" "Deployment" .Release.Namespace (include "flare.name" .) -}}
{{- with dig "metadata" "annotations" "flare-operator.io/store" "" $running -}}
  {{- if not (has . (list (include "flare.storeIdentity" $) $store.movedFrom "emptyDir")) -}}
    {{- fail (printf "the store would change from %s to %s, leaving models and forecasts behind: copy them over, then set store.movedFrom=%s" . (include "flare.storeIdentity" $) .) -}}
  {{- end -}}
{{- end -}}

{{- $valueOf := dict "store" "store" "leader-elect" "replicas" "leader-election-namespace" "the release's namespace" "data-dir" "dataVolume"
  "watch-namespace" "watchNamespaces" "shard" "shard" "artifact-retention" "store.artifactRetention" "ledger-retention" "store.ledgerRetention" -}}
{{- range $argument := .Values.extraArgs -}}
  {{- with get $valueOf (splitList "=" $argument | first | trimPrefix "--") -}}
    {{- fail (printf "extraArgs has %s, which would get around the chart's checks: use %s" $argument .) -}}
  {{- end -}}
{{- end -}}

{{- if and .Values.firstForecast.enabled .Values.watchNamespaces (not (has (include "flare.firstForecastNamespace" .) .Values.watchNamespaces)) -}}
  {{- fail "firstForecast.namespace is not in watchNamespaces, so no forecast would be issued" -}}
{{- end -}}
{{- with .Values.metrics -}}
  {{- if and (not .enabled) (or .serviceMonitor.enabled .alerts.enabled .dashboard.enabled) -}}
    {{- fail "the ServiceMonitor, the alerts and the dashboard need metrics.enabled=true" -}}
  {{- end -}}
  {{- if and .certSecret (not (and .enabled .secure)) -}}
    {{- fail "metrics.certSecret needs metrics.enabled=true and metrics.secure=true" -}}
  {{- end -}}
{{- end -}}

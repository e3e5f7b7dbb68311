# What people may do. Whoever has Kubernetes' own view, edit or admin role gets these too.
# Neither may write a status: pipelines trust it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: flare-operator-viewer
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [flare-operator.io]
    resources: [flaredatasets, flaremodels, flareforecasts]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: flare-operator-editor
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [flare-operator.io]
    resources: [flaredatasets, flaremodels, flareforecasts]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
---
# Bind this to a Prometheus that may not read /metrics already.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: flare-operator-metrics-reader
rules:
  - nonResourceURLs: [/metrics]
    verbs: [get]

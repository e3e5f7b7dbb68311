---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: flare-operator
rules:
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - flare-operator.io
  resources:
  - flaredatasets
  - flareforecasts
  - flaremodels
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - flare-operator.io
  resources:
  - flaredatasets/status
  - flareforecasts/status
  - flaremodels/status
  verbs:
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: flare-operator
  namespace: flare-system
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
  - get
  - update

apiVersion: v1
kind: ServiceAccount
metadata:
  name: flare-operator
  namespace: flare-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: flare-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: flare-operator}
subjects:
  - {kind: ServiceAccount, name: flare-operator, namespace: flare-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: flare-operator
  namespace: flare-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: flare-operator}
subjects:
  - {kind: ServiceAccount, name: flare-operator, namespace: flare-system}

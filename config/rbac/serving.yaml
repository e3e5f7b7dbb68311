# Anyone may follow the signed links in a status, through this one port. A link stands only in its
# object, so this gives nobody more than they can read already.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: flare-operator-artifacts
  namespace: flare-system
rules:
  - apiGroups: [""]
    resources: [services/proxy]
    resourceNames: ["flare-operator:artifacts"]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: flare-operator-artifacts
  namespace: flare-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: flare-operator-artifacts}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
---
# The operator asks the API server whether a caller may read /metrics.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: flare-operator-auth-delegator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:auth-delegator"}
subjects:
  - {kind: ServiceAccount, name: flare-operator, namespace: flare-system}

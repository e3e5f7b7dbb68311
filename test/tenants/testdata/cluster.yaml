# Two namespaces with one user each, and the operator's Service, which has no Pod behind it.
{apiVersion: v1, kind: Namespace, metadata: {name: owner}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: other}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: owner}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: flare-operator-viewer}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: reader}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: stranger, namespace: other}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: flare-operator-editor}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: stranger}]
---
apiVersion: v1
kind: Service
metadata: {name: flare-operator, namespace: flare-system}
spec:
  ports: [{name: artifacts, port: 9443}]
---
apiVersion: v1
kind: Endpoints
metadata: {name: flare-operator, namespace: flare-system}

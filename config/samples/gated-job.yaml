# Work that starts only when live.yaml's forecast is all clear for the next six hours. Replace both images.
apiVersion: batch/v1
kind: Job
metadata:
  name: gated-work
spec:
  backoffLimit: 0 # the Job fails after two days with no all-clear
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: flare-gate
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        - name: gate
          image: registry.invalid/flare-operator:0.2.0
          command: [flare, gate, m-class, --for, 6h, --wait, 2d]
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      containers:
        - name: work
          image: registry.invalid/your-work:1
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: flare-gate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: flare-gate
rules:
  - apiGroups: [flare-operator.io]
    resources: [flareforecasts]
    resourceNames: [m-class]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: flare-gate
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: flare-gate}
subjects:
  - {kind: ServiceAccount, name: flare-gate}

# A test keeps this the same as the chart's default.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: flare-operator
  namespace: flare-system
spec:
  # The store is a local directory, which two Pods must never share.
  replicas: 1
  strategy:
    type: Recreate
  template:
    spec:
      serviceAccountName: flare-operator
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: registry.invalid/flare-operator:0.2.0
          imagePullPolicy: IfNotPresent
          args:
            - --store=/var/lib/flare/store
            - --artifact-retention=90d
            - --ledger-retention=0
            - --leader-elect
            - --leader-election-namespace=flare-system
            - --health-probe-bind-address=:8081
            - --artifacts-bind-address=:9443
            - --artifacts-service=flare-system/flare-operator:artifacts
            - --zap-log-level=info
            - --metrics-bind-address=:8443
            - --metrics-secure=true
          env:
            - {name: GOMEMLIMIT, value: 1843MiB} # keep it at 90% of the memory limit
          ports:
            - {name: probes, containerPort: 8081, protocol: TCP}
            - {name: artifacts, containerPort: 9443, protocol: TCP}
            - {name: metrics, containerPort: 8443, protocol: TCP}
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
            requests: {cpu: 100m, memory: 512Mi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: store, mountPath: /var/lib/flare}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: store
          persistentVolumeClaim: {claimName: flare-operator-store}
        - name: tmp
          emptyDir: {}

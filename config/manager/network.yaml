apiVersion: v1
kind: Service
metadata:
  name: flare-operator
  namespace: flare-system
spec:
  ports:
    - {name: artifacts, port: 9443, targetPort: artifacts, protocol: TCP}
    - {name: metrics, port: 8443, targetPort: metrics, protocol: TCP}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: flare-operator
  namespace: flare-system
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: flare-operator
  policyTypes: [Ingress, Egress]
  # No selector can name the API server, which relays links to artifacts. Both ports check their callers.
  ingress:
    - ports: [{port: 9443, protocol: TCP}]
    - ports: [{port: 8443, protocol: TCP}]
  # DNS, the API server and the public services.
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
        - {port: 443, protocol: TCP}
        - {port: 6443, protocol: TCP}
        - {port: 80, protocol: TCP}
        - {port: 8443, protocol: TCP}

apiVersion: v1
kind: Namespace
metadata:
  name: flare-system
  labels:
    pod-security.kubernetes.io/enforce: restricted

# Your mirror of flare-operator, and your image of it.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: flare-operator
  namespace: flux-system
spec:
  url: https://git.example.com/flare-operator.git
  ref:
    branch: main
  interval: 1h
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: flare-operator
  namespace: flux-system
spec:
  sourceRef: {kind: GitRepository, name: flare-operator}
  path: ./config/default
  images:
    - name: registry.invalid/flare-operator
      newName: registry.example.com/flare-operator
  interval: 1h
  prune: true
  wait: true
  timeout: 5m

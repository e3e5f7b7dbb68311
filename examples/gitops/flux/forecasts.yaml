# The repository that holds these files.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: platform
  namespace: flux-system
spec:
  url: https://git.example.com/platform.git
  ref:
    branch: main
  interval: 1m
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: forecasts
  namespace: flux-system
spec:
  dependsOn:
    - name: flare-operator
  sourceRef: {kind: GitRepository, name: platform}
  path: ./forecasts
  interval: 10m
  prune: true
  wait: true
  timeout: 5m # allow hours if a dataset has years to download

apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  name: m-class-24h
spec:
  pretrained:
    name: M-24h
  # A commit that the model cannot meet turns the rollout unhealthy.
  thresholds:
    minTSS: 0.5

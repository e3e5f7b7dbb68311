apiVersion: flare-operator.io/v1alpha1
kind: FlareForecast
metadata:
  name: hourly
spec:
  modelRef:
    name: m-class-24h
  schedule: "0 * * * *"
  allClearBelow: 0.05

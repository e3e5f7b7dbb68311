# The chance of an M-class flare within 24 hours, every hour, from a built-in model and the public feeds.
apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  name: m-class
spec:
  pretrained:
    name: M-24h
---
apiVersion: flare-operator.io/v1alpha1
kind: FlareForecast
metadata:
  name: m-class
spec:
  modelRef:
    name: m-class
  schedule: "0 * * * *"

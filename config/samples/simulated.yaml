# What `flare demo` runs. The three files hold a SIMULATED Sun; `flare demo --keep DIR` writes them out.
apiVersion: flare-operator.io/v1alpha1
kind: FlareDataset
metadata:
  name: simulated
spec:
  sharp:
    files: [sharp.csv]
  flares:
    files: [flares.csv]
  regions:
    files: [regions.csv]
  target:
    class: M1.0
    horizon: 24h
---
apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  name: simulated
spec:
  datasetRef:
    name: simulated
  thresholds:
    minTSS: 0.5
---
apiVersion: flare-operator.io/v1alpha1
kind: FlareForecast
metadata:
  name: simulated
spec:
  modelRef:
    name: simulated
  schedule: "0 * * * *"
  sharp:
    files: [sharp.csv]
  flares:
    files: [flares.csv]
  regions:
    files: [regions.csv]

# Calibrates, gates and schedules the column MY_SCORE, which score.py adds. See docs/how-to/own-score.md.
apiVersion: flare-operator.io/v1alpha1
kind: FlareDataset
metadata:
  name: own-score
spec:
  sharp:
    files: [scored.csv]
  flares:
    files: [flares.csv]
  features: [MY_SCORE]
  end: "2025-03-01"
---
apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  name: own-score
spec:
  datasetRef:
    name: own-score
  thresholds:
    minTSS: 0.5
---
apiVersion: flare-operator.io/v1alpha1
kind: FlareForecast
metadata:
  name: own-score
spec:
  modelRef:
    name: own-score
  schedule: "0 * * * *"
  sharp:
    files: [scored.csv]
  flares:
    files: [flares.csv]

# A model of one's own, on solar cycle 25 from JSOC and the HEK. The dataset grows every Monday, and
# a retrained model replaces the serving one only if it passes the gate and is no worse.
apiVersion: flare-operator.io/v1alpha1
kind: FlareDataset
metadata:
  name: cycle-25
spec:
  start: "2022-01-01"
  refresh: "0 3 * * 1"
---
apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  name: cycle-25
spec:
  datasetRef:
    name: cycle-25
---
apiVersion: flare-operator.io/v1alpha1
kind: FlareForecast
metadata:
  name: cycle-25
spec:
  modelRef:
    name: cycle-25

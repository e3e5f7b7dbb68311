# The study of Sinha et al. (2022) on the authors' own table, which must be in the data directory.
# `flare report model/sinha2022` draws it. Scores under the paper's protocol do not hold in operation.
apiVersion: flare-operator.io/v1alpha1
kind: FlareDataset
metadata:
  name: sinha2022
spec:
  table:
    files: [sinha2022/sinha_dataset.csv]
    labelColumn: AR_class
---
apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  name: sinha2022
spec:
  datasetRef:
    name: sinha2022
  algorithm: LogisticRegression # Best compares the paper's four classifiers
  study: true
  thresholds:
    minTSS: 0.9

apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  creationTimestamp: "2027-01-02T11:34:54Z"
  generation: 1
  name: randomforest
  namespace: test-1
  resourceVersion: "25"
  uid: 3dc28c20-b0c0-4ec3-82ea-48062894c152
spec:
  algorithm: RandomForest
  datasetRef:
    name: rows
  thresholds:
    minTSS: 0.5
  tuning:
    trees:
    - 10
status:
  alarmAbove: 0.0296
  algorithm: RandomForest
  artifact:
    digest: sha256:086aadc006dc6b8697a124fae12564f9be80ced80595afde29b67631e8bcf912
    size: 21532
  candidates:
  - algorithm: RandomForest
    parameters:
      trees: 10
    skill:
      auc: 0.798
      bias: -0.542
      bss: 0.167
      confusion:
        fn: 28
        fp: 168
        tn: 1953
        tp: 52
      csw: 0.842
      flaringRegions: 27
      high:
        auc: 0.857
        bias: -0.314
        bss: 0.248
        csw: 0.877
        mac: 0.836
        precision: 0.314
        ssw: 0.511
        tss: 0.672
      low:
        auc: 0.726
        bias: -0.812
        bss: 0.07
        csw: 0.8
        mac: 0.725
        precision: 0.145
        ssw: 0.045
        tss: 0.451
      mac: 0.785
      precision: 0.236
      protocol: Operational
      spread:
        auc: 0.034
        bias: 0.127
        bss: 0.046
        csw: 0.02
        mac: 0.029
        precision: 0.044
        ssw: 0.12
        tss: 0.058
      ssw: 0.3
      tested:
        end: "2025-03-01T23:59:23Z"
        start: "2024-01-01T00:00:00Z"
      tss: 0.571
  conditions:
  - lastTransitionTime: "2027-01-02T11:34:57Z"
    message: 'SIMULATED: Revision 086aadc006dc is serving'
    observedGeneration: 1
    reason: Promoted
    status: "True"
    type: Serving
  - lastTransitionTime: "2027-01-02T11:34:57Z"
    message: 'SIMULATED: Revision 086aadc006dc passed the gate under the operational
      protocol: TSS 0.571, SSW 0.300, CSW 0.842, BSS 0.167'
    observedGeneration: 1
    reason: GatePassed
    status: "True"
    type: Ready
  datasetDigest: sha256:a07753d9b4368e1d76238501d6555d520fa262d00289d5303db939bb34fcf5d6
  features:
  - TOTUSJH
  - USFLUX
  - R_VALUE
  history:
  - algorithm: RandomForest
    digest: sha256:086aadc006dc6b8697a124fae12564f9be80ced80595afde29b67631e8bcf912
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 21532
    skill:
      auc: 0.798
      bias: -0.542
      bss: 0.167
      csw: 0.842
      mac: 0.785
      precision: 0.236
      ssw: 0.3
      tss: 0.571
    target: M1.0+/24h
  inputs: f15cc3e6fcbceb841c8be87b
  notes:
  - The target is rare, so each of 2 years from 2024 was tested on a model of the
    years before it, and the results were pooled.
  - The served model is a refit on all 3412 rows. The scores are those of the 2 splits.
  observedGeneration: 1
  parameters:
    trees: 10
  refit: true
  report:
    digest: sha256:1c84dab6d72bcda533bdb085a2c302c4e945ef1c945bd4fa0a12571dfd5356dc
    size: 8695
  scale: Current
  serving:
    algorithm: RandomForest
    digest: sha256:086aadc006dc6b8697a124fae12564f9be80ced80595afde29b67631e8bcf912
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 21532
    skill:
      auc: 0.798
      bias: -0.542
      bss: 0.167
      csw: 0.842
      mac: 0.785
      precision: 0.236
      ssw: 0.3
      tss: 0.571
    target: M1.0+/24h
  simulated: true
  skill:
    auc: 0.798
    bias: -0.542
    bss: 0.167
    confusion:
      fn: 28
      fp: 168
      tn: 1953
      tp: 52
    csw: 0.842
    flaringRegions: 27
    high:
      auc: 0.857
      bias: -0.314
      bss: 0.248
      csw: 0.877
      mac: 0.836
      precision: 0.314
      ssw: 0.511
      tss: 0.672
    low:
      auc: 0.726
      bias: -0.812
      bss: 0.07
      csw: 0.8
      mac: 0.725
      precision: 0.145
      ssw: 0.045
      tss: 0.451
    mac: 0.785
    precision: 0.236
    protocol: Operational
    spread:
      auc: 0.034
      bias: 0.127
      bss: 0.046
      csw: 0.02
      mac: 0.029
      precision: 0.044
      ssw: 0.12
      tss: 0.058
    ssw: 0.3
    tested:
      end: "2025-03-01T23:59:23Z"
      start: "2024-01-01T00:00:00Z"
    tss: 0.571
  target: M1.0+/24h
  verdict:
    message: 'passed the gate under the operational protocol: TSS 0.571, SSW 0.300,
      CSW 0.842, BSS 0.167'
    passed: true
  wholeDisk:
    allClear:
    - below: 0.01
      given: 0
      wrong: 0
    - below: 0.02
      given: 5
      wrong: 0
    - below: 0.05
      given: 87
      wrong: 3
    - below: 0.1
      given: 211
      wrong: 16
    auc:
      high: 0.834
      low: 0.728
      value: 0.789
    bss:
      high: 0.235
      low: 0.085
      value: 0.167
    flaring: 99
    forecasts: 425

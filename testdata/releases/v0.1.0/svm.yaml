apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  creationTimestamp: "2027-01-02T11:34:54Z"
  generation: 1
  name: svm
  namespace: test-1
  resourceVersion: "23"
  uid: d4a82927-116e-45aa-a5f7-e0506a844cfe
spec:
  algorithm: SVM
  datasetRef:
    name: rows
  thresholds:
    minTSS: 0.5
  tuning:
    trees:
    - 10
status:
  alarmAbove: 0.0296
  algorithm: SVM
  artifact:
    digest: sha256:cc80d6b0909702276f351dbfc3f317e968e0a530ef775c7e6aec719f7f3b1587
    size: 56183
  candidates:
  - algorithm: SVM
    parameters:
      c: 10
      gamma: 0.001
    skill:
      auc: 0.941
      bias: 0.088
      bss: 0.263
      confusion:
        fn: 8
        fp: 305
        tn: 1816
        tp: 72
      csw: 0.712
      flaringRegions: 27
      high:
        auc: 0.965
        bias: 0.27
        bss: 0.349
        csw: 0.78
        mac: 0.916
        precision: 0.263
        ssw: 0.939
        tss: 0.831
      low:
        auc: 0.908
        bias: -0.175
        bss: 0.154
        csw: 0.638
        mac: 0.825
        precision: 0.116
        ssw: 0.571
        tss: 0.65
      mac: 0.878
      precision: 0.191
      protocol: Operational
      spread:
        auc: 0.014
        bias: 0.109
        bss: 0.049
        csw: 0.037
        mac: 0.023
        precision: 0.037
        ssw: 0.093
        tss: 0.045
      ssw: 0.8
      tested:
        end: "2025-03-01T23:59:23Z"
        start: "2024-01-01T00:00:00Z"
      tss: 0.756
  conditions:
  - lastTransitionTime: "2027-01-02T11:34:57Z"
    message: 'SIMULATED: Revision cc80d6b09097 is serving'
    observedGeneration: 1
    reason: Promoted
    status: "True"
    type: Serving
  - lastTransitionTime: "2027-01-02T11:34:57Z"
    message: 'SIMULATED: Revision cc80d6b09097 passed the gate under the operational
      protocol: TSS 0.756, SSW 0.800, CSW 0.712, BSS 0.263'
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
  - algorithm: SVM
    digest: sha256:cc80d6b0909702276f351dbfc3f317e968e0a530ef775c7e6aec719f7f3b1587
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 56183
    skill:
      auc: 0.941
      bias: 0.088
      bss: 0.263
      csw: 0.712
      mac: 0.878
      precision: 0.191
      ssw: 0.8
      tss: 0.756
    target: M1.0+/24h
  inputs: 36dd525a48870f0e1fd9a2a7
  notes:
  - The target is rare, so each of 2 years from 2024 was tested on a model of the
    years before it, and the results were pooled.
  - The served model is a refit on all 3412 rows. The scores are those of the 2 splits.
  observedGeneration: 1
  parameters:
    c: 10
    gamma: 0.001
  refit: true
  report:
    digest: sha256:cc8a080093dd5aeff10579becbd06d51812b9a966c9966b1717b749a270dccc1
    size: 8765
  scale: Current
  serving:
    algorithm: SVM
    digest: sha256:cc80d6b0909702276f351dbfc3f317e968e0a530ef775c7e6aec719f7f3b1587
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 56183
    skill:
      auc: 0.941
      bias: 0.088
      bss: 0.263
      csw: 0.712
      mac: 0.878
      precision: 0.191
      ssw: 0.8
      tss: 0.756
    target: M1.0+/24h
  simulated: true
  skill:
    auc: 0.941
    bias: 0.088
    bss: 0.263
    confusion:
      fn: 8
      fp: 305
      tn: 1816
      tp: 72
    csw: 0.712
    flaringRegions: 27
    high:
      auc: 0.965
      bias: 0.27
      bss: 0.349
      csw: 0.78
      mac: 0.916
      precision: 0.263
      ssw: 0.939
      tss: 0.831
    low:
      auc: 0.908
      bias: -0.175
      bss: 0.154
      csw: 0.638
      mac: 0.825
      precision: 0.116
      ssw: 0.571
      tss: 0.65
    mac: 0.878
    precision: 0.191
    protocol: Operational
    spread:
      auc: 0.014
      bias: 0.109
      bss: 0.049
      csw: 0.037
      mac: 0.023
      precision: 0.037
      ssw: 0.093
      tss: 0.045
    ssw: 0.8
    tested:
      end: "2025-03-01T23:59:23Z"
      start: "2024-01-01T00:00:00Z"
    tss: 0.756
  target: M1.0+/24h
  verdict:
    message: 'passed the gate under the operational protocol: TSS 0.756, SSW 0.800,
      CSW 0.712, BSS 0.263'
    passed: true
  wholeDisk:
    allClear:
    - below: 0.01
      given: 0
      wrong: 0
    - below: 0.02
      given: 13
      wrong: 0
    - below: 0.05
      given: 124
      wrong: 6
    - below: 0.1
      given: 214
      wrong: 14
    auc:
      high: 0.845
      low: 0.752
      value: 0.806
    bss:
      high: 0.276
      low: 0.131
      value: 0.21
    flaring: 99
    forecasts: 425

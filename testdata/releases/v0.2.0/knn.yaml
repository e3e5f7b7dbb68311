apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  creationTimestamp: "2027-01-04T16:04:35Z"
  generation: 1
  name: knn
  namespace: test-1
  resourceVersion: "41"
  uid: b76ffa80-ba2f-424b-9395-ecb0e92bffae
spec:
  algorithm: KNN
  datasetRef:
    name: rows
  thresholds:
    minTSS: 0.5
status:
  alarmAbove: 0.0296
  algorithm: KNN
  artifact:
    digest: sha256:7361e1797373570c860effcb87af01671f06eda61b431ecaea42f6efe616a1d4
    size: 177994
  candidates:
  - algorithm: KNN
    parameters:
      neighbors: 15
    skill:
      auc: 0.819
      bias: -0.387
      bss: 0.19
      confusion:
        fn: 23
        fp: 199
        tn: 1922
        tp: 57
      csw: 0.812
      flaringRegions: 27
      high:
        auc: 0.889
        bias: -0.113
        bss: 0.29
        csw: 0.858
        mac: 0.871
        precision: 0.306
        ssw: 0.689
        tss: 0.743
      low:
        auc: 0.732
        bias: -0.715
        bss: 0.082
        csw: 0.759
        mac: 0.735
        precision: 0.124
        ssw: 0.115
        tss: 0.47
      mac: 0.809
      precision: 0.223
      protocol: Operational
      spread:
        auc: 0.04
        bias: 0.157
        bss: 0.054
        csw: 0.025
        mac: 0.035
        precision: 0.044
        ssw: 0.147
        tss: 0.071
      ssw: 0.425
      tested:
        end: "2025-03-01T23:59:23Z"
        start: "2024-01-01T00:00:00Z"
      tss: 0.619
  conditions:
  - lastTransitionTime: "2027-01-04T16:04:39Z"
    message: 'SIMULATED: Revision 7361e1797373 is serving'
    observedGeneration: 1
    reason: Promoted
    status: "True"
    type: Serving
  - lastTransitionTime: "2027-01-04T16:04:39Z"
    message: 'SIMULATED: Revision 7361e1797373 passed the gate under the operational
      protocol: TSS 0.619, SSW 0.425, CSW 0.812, BSS 0.190'
    observedGeneration: 1
    reason: GatePassed
    status: "True"
    type: Ready
  datasetDigest: sha256:82566072ee47d746a11326d5df36587764d84fdaf8706214c6ffa64a2d165dd7
  features:
  - TOTUSJH
  - USFLUX
  - R_VALUE
  history:
  - algorithm: KNN
    digest: sha256:7361e1797373570c860effcb87af01671f06eda61b431ecaea42f6efe616a1d4
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 177994
    skill:
      auc: 0.819
      bias: -0.387
      bss: 0.19
      csw: 0.812
      mac: 0.809
      precision: 0.223
      ssw: 0.425
      tss: 0.619
    target: M1.0+/24h
  inputs: 16c81ed158bef551b89a0238
  madeFrom:
    dataset: bb7a34a2
    spec.algorithm: 1628275c
    spec.datasetRef: 402f3287
    spec.thresholds: ec99210c
  notes:
  - The target is rare, so each of 2 years from 2024 was tested on a model of the
    years before it, and the results were pooled.
  - The served model is a refit on all 3412 rows. The scores are those of the same
    recipe on unseen rows.
  - KNN learnt from a subsample of 1500 of the 3412 training rows, and was calibrated
    for them all.
  observedGeneration: 1
  parameters:
    neighbors: 15
  refit: true
  report:
    digest: sha256:b89250bc8483a41a4ed64460476b376aa6305eb87bee34cb422f3c4da5ff824b
    size: 118678
  scale: Current
  serving:
    algorithm: KNN
    digest: sha256:7361e1797373570c860effcb87af01671f06eda61b431ecaea42f6efe616a1d4
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 177994
    skill:
      auc: 0.819
      bias: -0.387
      bss: 0.19
      csw: 0.812
      mac: 0.809
      precision: 0.223
      ssw: 0.425
      tss: 0.619
    target: M1.0+/24h
  simulated: true
  skill:
    auc: 0.819
    bias: -0.387
    bss: 0.19
    confusion:
      fn: 23
      fp: 199
      tn: 1922
      tp: 57
    csw: 0.812
    flaringRegions: 27
    high:
      auc: 0.889
      bias: -0.113
      bss: 0.29
      csw: 0.858
      mac: 0.871
      precision: 0.306
      ssw: 0.689
      tss: 0.743
    low:
      auc: 0.732
      bias: -0.715
      bss: 0.082
      csw: 0.759
      mac: 0.735
      precision: 0.124
      ssw: 0.115
      tss: 0.47
    mac: 0.809
    precision: 0.223
    protocol: Operational
    spread:
      auc: 0.04
      bias: 0.157
      bss: 0.054
      csw: 0.025
      mac: 0.035
      precision: 0.044
      ssw: 0.147
      tss: 0.071
    ssw: 0.425
    tested:
      end: "2025-03-01T23:59:23Z"
      start: "2024-01-01T00:00:00Z"
    tss: 0.619
  target: M1.0+/24h
  verdict:
    message: 'passed the gate under the operational protocol: TSS 0.619, SSW 0.425,
      CSW 0.812, BSS 0.190'
    passed: true
  wholeDisk:
    allClear:
    - below: 0.01
      given: 0
      wrong: 0
    - below: 0.02
      given: 22
      wrong: 3
    - below: 0.05
      given: 99
      wrong: 8
    - below: 0.1
      given: 178
      wrong: 13
    auc:
      high: 0.825
      low: 0.72
      value: 0.782
    bss:
      high: 0.299
      low: 0.074
      value: 0.193
    flaring: 99
    forecasts: 425

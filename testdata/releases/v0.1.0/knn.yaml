apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  creationTimestamp: "2027-01-02T11:34:54Z"
  generation: 1
  name: knn
  namespace: test-1
  resourceVersion: "24"
  uid: 7c55c0c9-07a5-4bd8-8b64-ad99f65c85a5
spec:
  algorithm: KNN
  datasetRef:
    name: rows
  thresholds:
    minTSS: 0.5
  tuning:
    trees:
    - 10
status:
  alarmAbove: 0.0296
  algorithm: KNN
  artifact:
    digest: sha256:751a2e720acad02373348e8e4bf2033cf13d3cbc5b3f8e80578c3ce62dfa45fe
    size: 58284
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
  - lastTransitionTime: "2027-01-02T11:34:57Z"
    message: 'SIMULATED: Revision 751a2e720aca is serving'
    observedGeneration: 1
    reason: Promoted
    status: "True"
    type: Serving
  - lastTransitionTime: "2027-01-02T11:34:57Z"
    message: 'SIMULATED: Revision 751a2e720aca passed the gate under the operational
      protocol: TSS 0.619, SSW 0.425, CSW 0.812, BSS 0.190'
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
  - algorithm: KNN
    digest: sha256:751a2e720acad02373348e8e4bf2033cf13d3cbc5b3f8e80578c3ce62dfa45fe
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 58284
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
  inputs: 67f28a989a252066918e375d
  notes:
  - The target is rare, so each of 2 years from 2024 was tested on a model of the
    years before it, and the results were pooled.
  - The served model is a refit on all 3412 rows. The scores are those of the 2 splits.
  - KNN learnt from a subsample of 1500 of the 3412 training rows, and was calibrated
    for them all.
  observedGeneration: 1
  parameters:
    neighbors: 15
  refit: true
  report:
    digest: sha256:181a8a022516e0ede6481b08d7c66b994ec61c64029f6608168889cdf5a09aec
    size: 8502
  scale: Current
  serving:
    algorithm: KNN
    digest: sha256:751a2e720acad02373348e8e4bf2033cf13d3cbc5b3f8e80578c3ce62dfa45fe
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 58284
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
      given: 5
      wrong: 0
    - below: 0.05
      given: 119
      wrong: 7
    - below: 0.1
      given: 210
      wrong: 17
    auc:
      high: 0.834
      low: 0.737
      value: 0.796
    bss:
      high: 0.259
      low: 0.074
      value: 0.174
    flaring: 99
    forecasts: 425

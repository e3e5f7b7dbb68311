apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  creationTimestamp: "2027-01-04T16:04:35Z"
  generation: 1
  name: model
  namespace: test-1
  resourceVersion: "32"
  uid: 814524ff-b091-43c7-85ef-d43218052dfd
spec:
  algorithm: Best
  datasetRef:
    name: rows
  study: true
  thresholds:
    minTSS: 0.5
  tuning:
    trees:
    - 10
status:
  alarmAbove: 0.0296
  algorithm: SVM
  artifact:
    digest: sha256:16d148aa64f0bfebb0341bb00caf87c38778450098307673a15c1429ce5f8dee
    size: 180201
  candidates:
  - algorithm: LogisticRegression
    parameters:
      c: 0.1
    skill:
      auc: 0.942
      bias: 0.082
      bss: 0.264
      confusion:
        fn: 9
        fp: 326
        tn: 1795
        tp: 71
      csw: 0.693
      flaringRegions: 27
      high:
        auc: 0.966
        bias: 0.271
        bss: 0.346
        csw: 0.762
        mac: 0.907
        precision: 0.249
        ssw: 0.925
        tss: 0.814
      low:
        auc: 0.907
        bias: -0.19
        bss: 0.159
        csw: 0.613
        mac: 0.81
        precision: 0.106
        ssw: 0.538
        tss: 0.62
      mac: 0.867
      precision: 0.179
      protocol: Operational
      spread:
        auc: 0.015
        bias: 0.114
        bss: 0.048
        csw: 0.038
        mac: 0.024
        precision: 0.036
        ssw: 0.098
        tss: 0.048
      ssw: 0.775
      tested:
        end: "2025-03-01T23:59:23Z"
        start: "2024-01-01T00:00:00Z"
      tss: 0.734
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
        auc: 0.906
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
        auc: 0.015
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
  - lastTransitionTime: "2027-01-04T16:04:37Z"
    message: 'SIMULATED: Revision 16d148aa64f0 is serving'
    observedGeneration: 1
    reason: Promoted
    status: "True"
    type: Serving
  - lastTransitionTime: "2027-01-04T16:04:37Z"
    message: 'SIMULATED: Revision 16d148aa64f0 passed the gate under the operational
      protocol: TSS 0.743, SSW 0.775, CSW 0.711, BSS 0.264'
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
  - algorithm: SVM
    digest: sha256:16d148aa64f0bfebb0341bb00caf87c38778450098307673a15c1429ce5f8dee
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 180201
    skill:
      auc: 0.941
      bias: 0.064
      bss: 0.264
      csw: 0.711
      mac: 0.871
      precision: 0.188
      ssw: 0.775
      tss: 0.743
    target: M1.0+/24h
  inputs: a193d5e36078b0ba1882034f
  madeFrom:
    dataset: bb7a34a2
    spec.algorithm: 64eb8be9
    spec.datasetRef: 402f3287
    spec.study: af8ec9c5
    spec.thresholds: ec99210c
    spec.tuning: 61e21e4a
  notes:
  - The target is rare, so each of 2 years from 2024 was tested on a model of the
    years before it, and the results were pooled.
  - The served model is a refit on all 3412 rows. The scores are those of the same
    recipe on unseen rows.
  - Each year was tested on the algorithm that won on the years before it.
  - KNN learnt from a subsample of 1500 of the 3412 training rows, and was calibrated
    for them all.
  observedGeneration: 1
  parameters:
    c: 10
    gamma: 0.001
  refit: true
  report:
    digest: sha256:b8079268f437ac7c16c13d289816df18c9e673aad1b78c34f27ff25c92c2402c
    size: 183719
  scale: Current
  serving:
    algorithm: SVM
    digest: sha256:16d148aa64f0bfebb0341bb00caf87c38778450098307673a15c1429ce5f8dee
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 180201
    skill:
      auc: 0.941
      bias: 0.064
      bss: 0.264
      csw: 0.711
      mac: 0.871
      precision: 0.188
      ssw: 0.775
      tss: 0.743
    target: M1.0+/24h
  simulated: true
  skill:
    auc: 0.941
    bias: 0.064
    bss: 0.264
    confusion:
      fn: 9
      fp: 307
      tn: 1814
      tp: 71
    csw: 0.711
    flaringRegions: 27
    high:
      auc: 0.965
      bias: 0.252
      bss: 0.35
      csw: 0.778
      mac: 0.911
      precision: 0.261
      ssw: 0.925
      tss: 0.823
    low:
      auc: 0.906
      bias: -0.206
      bss: 0.157
      csw: 0.636
      mac: 0.816
      precision: 0.112
      ssw: 0.538
      tss: 0.631
    mac: 0.871
    precision: 0.188
    protocol: Operational
    spread:
      auc: 0.015
      bias: 0.114
      bss: 0.05
      csw: 0.037
      mac: 0.024
      precision: 0.037
      ssw: 0.098
      tss: 0.047
    ssw: 0.775
    tested:
      end: "2025-03-01T23:59:23Z"
      start: "2024-01-01T00:00:00Z"
    tss: 0.743
  study:
    artifact:
      digest: sha256:d8367f418296390c63ac3dc39983895bda6f8e68e92391a5e9c79e33aae383f7
      size: 60450
    ranking:
    - R_VALUE
    - TOTUSJH
    - USFLUX
    reducedFeatures:
    - R_VALUE
    - TOTUSJH
    reducedSkill:
      bias: 0.013
      csw: 0.749
      mac: 0.878
      ssw: 0.762
      tss: 0.756
  target: M1.0+/24h
  verdict:
    message: 'passed the gate under the operational protocol: TSS 0.743, SSW 0.775,
      CSW 0.711, BSS 0.264'
    passed: true
  wholeDisk:
    allClear:
    - below: 0.01
      given: 0
      wrong: 0
    - below: 0.02
      given: 27
      wrong: 3
    - below: 0.05
      given: 101
      wrong: 9
    - below: 0.1
      given: 176
      wrong: 12
    auc:
      high: 0.826
      low: 0.723
      value: 0.785
    bss:
      high: 0.294
      low: 0.1
      value: 0.208
    flaring: 99
    forecasts: 425

apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  creationTimestamp: "2027-01-04T16:04:35Z"
  generation: 1
  name: svm
  namespace: test-1
  resourceVersion: "39"
  uid: 193f93ae-f01f-4255-81e7-8b7680783b71
spec:
  algorithm: SVM
  datasetRef:
    name: rows
  thresholds:
    minTSS: 0.5
status:
  alarmAbove: 0.0296
  algorithm: SVM
  artifact:
    digest: sha256:32dfc516f4c8eaad0e70f89e7ac6df9bc7cd341b040c1f53aceed500fd2686fd
    size: 171862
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
  conditions:
  - lastTransitionTime: "2027-01-04T16:04:38Z"
    message: 'SIMULATED: Revision 32dfc516f4c8 is serving'
    observedGeneration: 1
    reason: Promoted
    status: "True"
    type: Serving
  - lastTransitionTime: "2027-01-04T16:04:38Z"
    message: 'SIMULATED: Revision 32dfc516f4c8 passed the gate under the operational
      protocol: TSS 0.756, SSW 0.800, CSW 0.712, BSS 0.263'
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
    digest: sha256:32dfc516f4c8eaad0e70f89e7ac6df9bc7cd341b040c1f53aceed500fd2686fd
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 171862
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
  inputs: a800cf02fa10cf9747add477
  madeFrom:
    dataset: bb7a34a2
    spec.algorithm: 3b946385
    spec.datasetRef: 402f3287
    spec.thresholds: ec99210c
  notes:
  - The target is rare, so each of 2 years from 2024 was tested on a model of the
    years before it, and the results were pooled.
  - The served model is a refit on all 3412 rows. The scores are those of the same
    recipe on unseen rows.
  observedGeneration: 1
  parameters:
    c: 10
    gamma: 0.001
  refit: true
  report:
    digest: sha256:df5c467381059f5413c6d983969865e70f3d0bafdbcfb9540cfa783c5fd47a02
    size: 114883
  scale: Current
  serving:
    algorithm: SVM
    digest: sha256:32dfc516f4c8eaad0e70f89e7ac6df9bc7cd341b040c1f53aceed500fd2686fd
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 171862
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
      given: 26
      wrong: 3
    - below: 0.05
      given: 101
      wrong: 9
    - below: 0.1
      given: 176
      wrong: 12
    auc:
      high: 0.826
      low: 0.722
      value: 0.784
    bss:
      high: 0.291
      low: 0.099
      value: 0.205
    flaring: 99
    forecasts: 425

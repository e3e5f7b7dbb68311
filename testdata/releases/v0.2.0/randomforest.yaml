apiVersion: flare-operator.io/v1alpha1
kind: FlareModel
metadata:
  creationTimestamp: "2027-01-04T16:04:35Z"
  generation: 1
  name: randomforest
  namespace: test-1
  resourceVersion: "47"
  uid: 30214b50-2829-4153-8d9c-fba0ab4b9937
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
    digest: sha256:23173ab511b3854f72ea492a5a5fa80699299df8c89cef15777179cdaf53b336
    size: 139541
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
  - lastTransitionTime: "2027-01-04T16:04:39Z"
    message: 'SIMULATED: Revision 23173ab511b3 is serving'
    observedGeneration: 1
    reason: Promoted
    status: "True"
    type: Serving
  - lastTransitionTime: "2027-01-04T16:04:39Z"
    message: 'SIMULATED: Revision 23173ab511b3 passed the gate under the operational
      protocol: TSS 0.571, SSW 0.300, CSW 0.842, BSS 0.167'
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
  - algorithm: RandomForest
    digest: sha256:23173ab511b3854f72ea492a5a5fa80699299df8c89cef15777179cdaf53b336
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 139541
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
  inputs: 6209cfc612f232ccdd9ac4ca
  madeFrom:
    dataset: bb7a34a2
    spec.algorithm: 5165ec7a
    spec.datasetRef: 402f3287
    spec.thresholds: ec99210c
    spec.tuning: 61e21e4a
  notes:
  - The target is rare, so each of 2 years from 2024 was tested on a model of the
    years before it, and the results were pooled.
  - The served model is a refit on all 3412 rows. The scores are those of the same
    recipe on unseen rows.
  observedGeneration: 1
  parameters:
    trees: 10
  refit: true
  report:
    digest: sha256:046ea46f533c9d2b1b74ac83714daa7a799d3e50295109cc2fe327f672471c84
    size: 117212
  scale: Current
  serving:
    algorithm: RandomForest
    digest: sha256:23173ab511b3854f72ea492a5a5fa80699299df8c89cef15777179cdaf53b336
    promotedAt: "2025-06-01T00:00:00Z"
    protocol: Operational
    simulated: true
    size: 139541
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
      given: 1
      wrong: 1
    - below: 0.02
      given: 26
      wrong: 2
    - below: 0.05
      given: 99
      wrong: 8
    - below: 0.1
      given: 174
      wrong: 13
    auc:
      high: 0.818
      low: 0.709
      value: 0.774
    bss:
      high: 0.272
      low: 0.078
      value: 0.181
    flaring: 99
    forecasts: 425

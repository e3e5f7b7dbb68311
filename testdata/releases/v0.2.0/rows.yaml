apiVersion: flare-operator.io/v1alpha1
kind: FlareDataset
metadata:
  creationTimestamp: "2027-01-04T16:04:35Z"
  generation: 1
  name: rows
  namespace: test-1
  resourceVersion: "17"
  uid: 31e0403b-75e3-442d-849d-b8475574a83a
spec:
  cadence: 1d
  end: "2025-03-01"
  features:
  - USFLUX
  - TOTUSJH
  - R_VALUE
  flares:
    files:
    - flares.csv
  maxAngle: 70
  regions:
    files:
    - regions.csv
  sampling: Operational
  sharp:
    files:
    - sharp.csv
  target:
    class: M1.0
    horizon: 24h
status:
  artifact:
    digest: sha256:82566072ee47d746a11326d5df36587764d84fdaf8706214c6ffa64a2d165dd7
    size: 988705
  builtAt: "2025-06-01T00:00:00Z"
  conditions:
  - lastTransitionTime: "2027-01-04T16:04:35Z"
    message: 'SIMULATED: Built 3412 rows, 101 of them positive, as 82566072ee47'
    observedGeneration: 1
    reason: Built
    status: "True"
    type: Ready
  dropped:
  - reason: BadQuality
    rows: 1173
  - reason: BeyondMaxAngle
    rows: 12703
  - reason: NotSampled
    rows: 73348
  - reason: OutsidePeriod
    rows: 41314
  - reason: UncertainLabel
    rows: 2
  features:
  - USFLUX
  - TOTUSJH
  - R_VALUE
  flares:
    byPosition: 8
    target: 199
    unassigned: 8
  flaringRegions: 38
  inputs: 5f763d367abb6b4bbf4b7cb1
  madeFrom:
    files: 5dc60b69
    spec.cadence: 8eb8bd7c
    spec.end: 9097d707
    spec.features: eb5163b6
    spec.flares: cbc386f8
    spec.maxAngle: d9572cf7
    spec.regions: 5ec784f1
    spec.sampling: 643af45e
    spec.sharp: fe3b871f
    spec.target: 1b829724
  notes:
  - '18 regions have no NOAA number: they give negative rows only while every target
    flare is known to be elsewhere.'
  observedGeneration: 1
  period:
    end: "2025-02-28T23:59:23Z"
    start: "2023-06-01T10:59:23Z"
  positives: 101
  regions: 334
  rows: 3412
  sampling: Operational
  scale: Current
  simulated: true
  target: M1.0+/24h

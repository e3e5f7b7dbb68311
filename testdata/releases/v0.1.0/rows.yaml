apiVersion: flare-operator.io/v1alpha1
kind: FlareDataset
metadata:
  creationTimestamp: "2027-01-02T11:34:54Z"
  generation: 1
  name: rows
  namespace: test-1
  resourceVersion: "17"
  uid: d7fa37f8-3a7b-48ba-ba9d-a8b7fcf4675d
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
  sampling: Operational
  sharp:
    files:
    - sharp.csv
  target:
    class: M1.0
    horizon: 24h
status:
  artifact:
    digest: sha256:a07753d9b4368e1d76238501d6555d520fa262d00289d5303db939bb34fcf5d6
    size: 181676
  builtAt: "2025-06-01T00:00:00Z"
  conditions:
  - lastTransitionTime: "2027-01-02T11:34:54Z"
    message: 'SIMULATED: Built 3412 rows, 101 of them positive, as a07753d9b436'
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
  inputs: 4aeec90da342eae5d62e145d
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

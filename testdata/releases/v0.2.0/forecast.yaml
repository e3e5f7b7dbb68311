apiVersion: flare-operator.io/v1alpha1
kind: FlareForecast
metadata:
  creationTimestamp: "2027-01-04T16:04:35Z"
  generation: 1
  name: forecast
  namespace: test-1
  resourceVersion: "54"
  uid: d40f2575-fecf-420b-9088-f3eb6d8b3c74
spec:
  flares:
    files:
    - flares.csv
  maxDataAge: 3h
  modelRef:
    name: model
  regions:
    files:
    - regions.csv
  schedule: '@daily'
  sharp:
    files:
    - sharp.csv
  timeZone: UTC
status:
  alarms: 0
  basis:
  - Flares
  - Sunspots
  - Magnetograms
  conditions:
  - lastTransitionTime: "2027-01-04T16:04:40Z"
    message: 'SIMULATED: Too few flares to tell: it takes 10 flaring regions, and
      the scored forecasts have 0'
    observedGeneration: 1
    reason: TooFewFlares
    status: Unknown
    type: Skillful
  - lastTransitionTime: "2027-01-04T16:04:40Z"
    message: 'SIMULATED: The newest good SHARP record is 1m old'
    observedGeneration: 1
    reason: Simulated
    status: "True"
    type: DataFresh
  - lastTransitionTime: "2027-01-04T16:04:40Z"
    message: 'SIMULATED: The whole-disk probability of 0.0991 is not under the limit
      of 0.05'
    observedGeneration: 1
    reason: OverLimit
    status: "False"
    type: AllClear
  - lastTransitionTime: "2027-01-04T16:04:40Z"
    message: 'SIMULATED: Forecasting with revision 16d148aa64f0 of FlareModel model'
    observedGeneration: 1
    reason: Scheduled
    status: "True"
    type: Ready
  dataAge: 1m
  dataObservedAt: "2025-06-03T23:59:23Z"
  flaresKnownUntil: "2025-06-04T00:00:00Z"
  freshUntil: "2025-06-04T02:59:23Z"
  inputs: 15915bf07652f0427eb0e04e
  issuedAt: "2025-06-04T00:00:00Z"
  limit:
    below: 0.05
  modelDigest: sha256:16d148aa64f0bfebb0341bb00caf87c38778450098307673a15c1429ce5f8dee
  nextRunAt: "2025-06-05T00:00:00Z"
  nextVerificationAt: "2025-06-04T05:25:24Z"
  notifications:
    concerns:
    - message: 'SIMULATED: The whole-disk probability of 0.0991 is not under the limit
        of 0.05'
      topic: AllClear
    - heldUntil: "2025-06-04T00:15:00Z"
      message: The last forecast expired at 2025-06-04T00:00:00Z
      over: true
      subject: Data
      topic: Source
    sequence: 7
  observedFiles: 0e79ceff36393463129e9dd83b0780413e4fad94041bac5301296ed8f7748c02
  observedGeneration: 1
  observedSchedule: '@daily in UTC'
  outlook:
    curve:
      cPerM: 20.58
      clustering: 0.2289
      fast: 0.02729
      mPerX: 6.201
      slow: 0.00741
      steady: 0.09712
    grid:
    - class: C1.0
      day1: 0.829
      day2: 0.813
      day3: 0.81
      next1h: 0.102
      next6h: 0.428
    - class: M1.0
      day1: 0.0991
      day2: 0.0936
      day3: 0.0925
      next1h: 0.0053
      next6h: 0.0284
    - class: M5.0
      day1: 0.029
      day2: 0.0273
      day3: 0.027
      next1h: 0.00148
      next6h: 0.00803
    - class: X1.0
      day1: 0.0169
      day2: 0.0159
      day3: 0.0157
      next1h: 0.000857
      next6h: 0.00465
    reachHours: 96
  predictions:
  - alarm: false
    c: 0.377
    drivers:
    - effect: 2.558
      feature: R_VALUE
      value: 3.98
    - effect: 0.938
      feature: TOTUSJH
      value: 583
    - effect: 0.548
      feature: USFLUX
      value: 7.25e+21
    harp: 397
    location: N16E42
    m: 0.0199
    noaa:
    - 11454
    - 11455
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.0199
    spots: Cao β
    why: modest field; 1 flare in a day
    x: 0.00246
  - alarm: false
    c: 0.258
    drivers:
    - effect: 2.476
      feature: USFLUX
      value: 1.97e+22
    - effect: 1.662
      feature: TOTUSJH
      value: 836
    - effect: -0.137
      feature: R_VALUE
      value: 2.96
    harp: 391
    location: N17W18
    m: 0.0119
    noaa:
    - 11447
    - 11448
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.0119
    spots: Dao β
    why: modest field; 1 flare in a day
    x: 0.00146
  - alarm: false
    c: 0.223
    harp: 393
    location: N17E05
    m: 0.00901
    noaa:
    - 11449
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.00901
    spots: Dao β
    why: modest field
    x: 0.00111
  - alarm: false
    c: 0.142
    harp: 394
    location: N23E11
    m: 0.00398
    noaa:
    - 11450
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.00398
    spots: Dso β
    why: modest field
    x: 0.000487
  - alarm: false
    c: 0.0871
    harp: 395
    location: S23E27
    m: 0.00226
    noaa:
    - 11451
    - 11452
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.00226
    spots: Dao β
    why: weak or simple field
    x: 0.000276
  - alarm: false
    c: 0.0276
    harp: 390
    location: N13W49
    m: 0.00101
    noaa:
    - 11446
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.00101
    spots: Axx α
    why: weak or simple field
    x: 0.000123
  - alarm: false
    c: 0.0383
    harp: 392
    location: S12W08
    m: 0.000948
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.000948
    why: weak or simple field
    x: 0.000116
  - alarm: false
    c: 0.0212
    harp: 398
    location: S22E58
    m: 0.000615
    noaa:
    - 11456
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.000615
    why: weak or simple field
    x: 7.51e-05
  - alarm: false
    c: 0.0133
    harp: 396
    location: N07E35
    m: 0.000438
    noaa:
    - 11453
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.000438
    why: weak or simple field
    x: 5.35e-05
  probability: 0.0991
  reason: OverLimit
  simulated: true
  slot: "2025-06-04T00:00:00Z"
  sunspotsReportedAt: "2025-06-03T00:30:00Z"
  target: M1.0+/24h
  topRegion: "11454"
  trigger: Schedule
  validUntil: "2025-06-05T00:00:00Z"
  verification:
    checkedAt: "2025-06-04T00:00:00Z"
    forecasts: 2
    notes:
    - 'The whole-disk scores have no intervals yet: those take 8 blocks of 14 days,
      3 of them with a flare.'
    - These scores include simulated forecasts, and say nothing of skill on the real
      Sun.
    period:
      end: "2025-06-02T00:00:00Z"
      start: "2025-06-01T00:00:00Z"
    target: M1.0+/24h
    wholeDisk:
      allClear:
      - below: 0.05
        given: 0
        wrong: 0
      flaring: 0
      forecasts: 2

apiVersion: flare-operator.io/v1alpha1
kind: FlareForecast
metadata:
  creationTimestamp: "2027-01-02T16:54:52Z"
  generation: 1
  name: forecast
  namespace: test-1
  resourceVersion: "64"
  uid: 13b22a00-8461-47b5-979f-bb8137f10394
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
  - lastTransitionTime: "2027-01-02T16:56:09Z"
    message: 'SIMULATED: Too few flares to tell: it takes 10 flaring regions, and
      the scored forecasts have 0'
    observedGeneration: 1
    reason: TooFewFlares
    status: Unknown
    type: Skillful
  - lastTransitionTime: "2027-01-02T16:56:19Z"
    message: 'SIMULATED: The newest good SHARP record is 1m old'
    observedGeneration: 1
    reason: Simulated
    status: "True"
    type: DataFresh
  - lastTransitionTime: "2027-01-02T16:56:19Z"
    message: 'SIMULATED: The whole-disk probability of 0.106 is not under the limit
      of 0.05'
    observedGeneration: 1
    reason: OverLimit
    status: "False"
    type: AllClear
  - lastTransitionTime: "2027-01-02T16:56:15Z"
    message: 'SIMULATED: Forecasting with revision 45851274665b of FlareModel model'
    observedGeneration: 1
    reason: Scheduled
    status: "True"
    type: Ready
  dataAge: 1m
  dataObservedAt: "2025-06-03T23:59:23Z"
  flaresKnownUntil: "2025-06-04T00:00:00Z"
  freshUntil: "2025-06-04T02:59:23Z"
  inputs: 1763328322f57d4d3f979065
  issuedAt: "2025-06-04T00:00:00Z"
  limit:
    below: 0.05
  modelDigest: sha256:45851274665b913e4293c97559c165a880e08d961c3a75b51662e9cd6ad23b3d
  nextRunAt: "2025-06-05T00:00:00Z"
  nextVerificationAt: "2025-06-04T05:25:24Z"
  notifications:
    concerns:
    - message: No all-clear has been given yet
      topic: AllClear
    - heldUntil: "2025-06-04T00:15:00Z"
      message: The last forecast expired at 2025-06-02T00:00:00Z
      over: true
      subject: Data
      topic: Source
    sequence: 7
  observedFiles: bffb7bb1e294c4bd1cbe4b71e8449c59fd97197c0e2d748ead4c7799b2d578c0
  observedGeneration: 1
  observedSchedule: '@daily in UTC'
  outlook:
    curve:
      cPerM: 20.95
      clustering: 0.199
      fast: 0.009306
      mPerX: 5.954
      slow: 0.05135
      steady: 0.07726
    grid:
    - class: C1.0
      day1: 0.858
      day2: 0.808
      day3: 0.78
      next1h: 0.11
      next6h: 0.467
    - class: M1.0
      day1: 0.106
      day2: 0.0882
      day3: 0.0803
      next1h: 0.00563
      next6h: 0.0314
    - class: M5.0
      day1: 0.0321
      day2: 0.0263
      day3: 0.0239
      next1h: 0.00162
      next6h: 0.00913
    - class: X1.0
      day1: 0.0189
      day2: 0.0155
      day3: 0.0141
      next1h: 0.000949
      next6h: 0.00535
    reachHours: 96
  predictions:
  - alarm: false
    c: 0.401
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
    m: 0.0236
    noaa:
    - 11454
    - 11455
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.0236
    spots: Cao β
    why: opposite polarities close together; 1 flare in a day
    x: 0.00263
  - alarm: false
    c: 0.276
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
    m: 0.0138
    noaa:
    - 11447
    - 11448
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.0138
    spots: Dao β
    why: large magnetic field; 1 flare in a day
    x: 0.00153
  - alarm: false
    c: 0.235
    harp: 393
    location: N17E05
    m: 0.0106
    noaa:
    - 11449
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.0106
    spots: Dao β
    why: opposite polarities close together
    x: 0.00117
  - alarm: false
    c: 0.151
    harp: 394
    location: N23E11
    m: 0.00476
    noaa:
    - 11450
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.00476
    spots: Dso β
    why: strong twisted field
    x: 0.000524
  - alarm: false
    c: 0.0929
    harp: 395
    location: S23E27
    m: 0.00268
    noaa:
    - 11451
    - 11452
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.00268
    spots: Dao β
    why: weak or simple field
    x: 0.000295
  - alarm: false
    c: 0.0411
    harp: 392
    location: S12W08
    m: 0.0011
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.0011
    why: weak or simple field
    x: 0.000121
  - alarm: false
    c: 0.0289
    harp: 390
    location: N13W49
    m: 0.00106
    noaa:
    - 11446
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.00106
    spots: Axx α
    why: weak or simple field
    x: 0.000116
  - alarm: false
    c: 0.0225
    harp: 398
    location: S22E58
    m: 0.000674
    noaa:
    - 11456
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.000674
    why: weak or simple field
    x: 7.4e-05
  - alarm: false
    c: 0.014
    harp: 396
    location: N07E35
    m: 0.000459
    noaa:
    - 11453
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.000459
    why: weak or simple field
    x: 5.04e-05
  probability: 0.106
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

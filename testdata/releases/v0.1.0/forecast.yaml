apiVersion: flare-operator.io/v1alpha1
kind: FlareForecast
metadata:
  creationTimestamp: "2027-01-02T11:34:54Z"
  generation: 1
  name: forecast
  namespace: test-1
  resourceVersion: "37"
  uid: b0389e3d-baf5-4e52-93c6-67c4b101c9c2
spec:
  allClearBelow: 0.05
  flares:
    files:
    - flares.csv
  maxDataAge: 3h
  modelRef:
    name: model
  schedule: '@daily'
  sharp:
    files:
    - sharp.csv
  timeZone: UTC
status:
  alarms: 0
  conditions:
  - lastTransitionTime: "2027-01-02T11:34:57Z"
    message: 'SIMULATED: The newest good SHARP record is 1m old'
    observedGeneration: 1
    reason: Simulated
    status: "True"
    type: DataFresh
  - lastTransitionTime: "2027-01-02T11:34:57Z"
    message: 'SIMULATED: The whole-disk probability of 0.108 is not under the limit
      of 0.05'
    observedGeneration: 1
    reason: OverLimit
    status: "False"
    type: AllClear
  - lastTransitionTime: "2027-01-02T11:34:57Z"
    message: 'SIMULATED: Too few flares to tell: it takes 10 flaring regions, and
      the scored forecasts have 0'
    observedGeneration: 1
    reason: TooFewFlares
    status: Unknown
    type: Skillful
  - lastTransitionTime: "2027-01-02T11:34:57Z"
    message: 'SIMULATED: Forecasting with revision 0e184f5d1e34 of FlareModel model'
    observedGeneration: 1
    reason: Scheduled
    status: "True"
    type: Ready
  dataAge: 1m
  dataObservedAt: "2025-06-03T23:59:23Z"
  flaresKnownUntil: "2025-06-04T00:00:00Z"
  inputs: 9975c8e8e8a8e5e7c7bb90a2
  issuedAt: "2025-06-04T00:00:00Z"
  modelDigest: sha256:0e184f5d1e3444f9a8512bb8e751f73018cb33a2ac74f79d5ce2fd149da2d0e8
  nextRunAt: "2025-06-05T00:00:00Z"
  nextVerificationAt: "2025-06-04T05:25:24Z"
  observedGeneration: 1
  observedSchedule: '@daily in UTC'
  predictions:
  - alarm: false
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
    noaa:
    - 11454
    - 11455
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.0138
  - alarm: false
    drivers:
    - effect: 1.431
      feature: R_VALUE
      value: 3.59
    - effect: 1.41
      feature: USFLUX
      value: 1.14e+22
    - effect: 1.042
      feature: TOTUSJH
      value: 614
    harp: 393
    location: N17E05
    noaa:
    - 11449
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.00908
  - alarm: false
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
    noaa:
    - 11447
    - 11448
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.00574
  - alarm: false
    drivers:
    - effect: 0.661
      feature: TOTUSJH
      value: 507
    - effect: 0.299
      feature: USFLUX
      value: 6.37e+21
    - effect: -0.009
      feature: R_VALUE
      value: 3.02
    harp: 394
    location: N23E11
    noaa:
    - 11450
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.00274
  - alarm: false
    drivers:
    - effect: -3.433
      feature: R_VALUE
      value: 0
    - effect: 3.111
      feature: USFLUX
      value: 2.72e+22
    - effect: 2.452
      feature: TOTUSJH
      value: 1240
    harp: 395
    location: S23E27
    noaa:
    - 11451
    - 11452
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.00126
  - alarm: false
    drivers:
    - effect: -3.641
      feature: USFLUX
      value: 6.73e+20
    - effect: -3.565
      feature: TOTUSJH
      value: 51
    - effect: -0.494
      feature: R_VALUE
      value: 2.8
    harp: 392
    location: S12W08
    observedAt: "2025-06-03T23:59:23Z"
    probability: 0.000212
  - alarm: false
    drivers:
    - effect: -3.433
      feature: R_VALUE
      value: 0
    - effect: -2.854
      feature: TOTUSJH
      value: 78.4
    - effect: -2.728
      feature: USFLUX
      value: 1.19e+21
    harp: 390
    location: N13W49
    noaa:
    - 11446
    observedAt: "2025-06-03T23:59:23Z"
    probability: 6e-05
  - alarm: false
    drivers:
    - effect: -3.433
      feature: R_VALUE
      value: 0
    - effect: -3.228
      feature: USFLUX
      value: 8.79e+20
    - effect: -3.022
      feature: TOTUSJH
      value: 71.1
    harp: 398
    location: S22E58
    noaa:
    - 11456
    observedAt: "2025-06-03T23:59:23Z"
    probability: 5.1e-05
  - alarm: false
    drivers:
    - effect: -5.277
      feature: TOTUSJH
      value: 14
    - effect: -4.968
      feature: USFLUX
      value: 2.46e+20
    - effect: -3.433
      feature: R_VALUE
      value: 0
    harp: 396
    location: N07E35
    noaa:
    - 11453
    observedAt: "2025-06-03T23:59:23Z"
    probability: 1.66e-05
  probability: 0.108
  simulated: true
  slot: "2025-06-04T00:00:00Z"
  target: M1.0+/24h
  topRegion: "11454"
  trigger: Schedule
  validUntil: "2025-06-05T00:00:00Z"
  verification:
    checkedAt: "2025-06-04T00:00:00Z"
    forecasts: 2
    notes:
    - 'The whole-disk intervals are likely too narrow: they take 8 blocks of 14 days,
      and the scored forecasts touch 1.'
    - These scores include simulated forecasts, and say nothing of skill on the real
      Sun.
    period:
      end: "2025-06-02T00:00:00Z"
      start: "2025-06-01T00:00:00Z"
    regions:
      bias: -0.385
      confusion:
        fn: 0
        fp: 4
        tn: 9
        tp: 0
      csw: 0.385
      high:
        bias: -0.385
        csw: 0.385
        mac: 0.5
        ssw: 0
        tss: 0
      low:
        bias: -0.385
        csw: 0.385
        mac: 0.5
        ssw: 0
        tss: 0
      mac: 0.5
      protocol: Operational
      spread:
        bias: 0
        csw: 0
        mac: 0
        ssw: 0
        tss: 0
      ssw: 0
      tested:
        end: "2025-06-02T00:00:00Z"
        start: "2025-06-01T00:00:00Z"
      tss: 0
    target: M1.0+/24h
    wholeDisk:
      allClear:
      - below: 0.05
        given: 0
        wrong: 0
      flaring: 0
      forecasts: 2

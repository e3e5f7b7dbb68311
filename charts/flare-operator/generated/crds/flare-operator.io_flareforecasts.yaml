---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: flareforecasts.flare-operator.io
spec:
  group: flare-operator.io
  names:
    categories:
    - flare
    kind: FlareForecast
    listKind: FlareForecastList
    plural: flareforecasts
    shortNames:
    - ff
    singular: flareforecast
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.target
      name: Target
      type: string
    - jsonPath: .status.probability
      name: Probability
      type: number
    - jsonPath: .status.topRegion
      name: Top Region
      type: string
    - jsonPath: .status.alarms
      name: Alarms
      type: integer
    - jsonPath: .status.conditions[?(@.type=="AllClear")].status
      name: All Clear
      type: string
    - jsonPath: .status.conditions[?(@.type=="DataFresh")].reason
      name: Data
      type: string
    - jsonPath: .status.issuedAt
      name: Issued
      type: date
    - jsonPath: .status.nextRunAt
      name: Next
      type: string
    - jsonPath: .status.limit.below
      name: Limit
      priority: 1
      type: number
    - jsonPath: .status.missedSlots
      name: Missed
      priority: 1
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: FlareForecast issues a forecast for every active region on a
          schedule, with a FlareModel's serving revision.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec says which model forecasts, when, and from what.
            properties:
              allClearBelow:
                description: |-
                  AllClearBelow is the whole-disk probability under which the condition AllClear can be True. The default
                  is 0.05, or 0.02 for a target from M5.0 up, or 0.01 from X1.0 up. status.limit shows the one in force.
                type: number
                x-kubernetes-validations:
                - message: must be a probability above 0 and at most 0.5; 5% is 0.05
                  rule: self > 0.0 && self <= 0.5
              flares:
                description: Flares is where recent flares come from. The default
                  is NOAA's SWPC.
                properties:
                  columns:
                    additionalProperties:
                      description: ColumnTitle is a name in a file's header, or a
                        number such as column3. Letter case, spaces and punctuation
                        are ignored.
                      maxLength: 128
                      type: string
                    description: |-
                      Columns gives the title of the column for a role, such as {peak: "Time of maximum"} or {USFLUX: flux}. Roles
                      that are left out are found by their usual titles, and an empty title says that no column has the role.
                    maxProperties: 64
                    type: object
                  coverage:
                    description: |-
                      Coverage declares the periods in which the files list every flare. Outside them, nothing is taken
                      to be quiet. The default is from each file's first event to its last, but for plain holes.
                    items:
                      description: Period is a stretch of time in a spec.
                      properties:
                        end:
                          description: End is its last moment. A date means 00:00
                            UTC of that day.
                          maxLength: 40
                          type: string
                          x-kubernetes-validations:
                          - message: must be a date such as 2015-01-01 or a time such
                              as 2015-01-01T12:00:00Z
                            rule: self.matches('^[0-9]{4}-[0-9]{2}-[0-9]{2}([T ].+)?$')
                        start:
                          description: Start is its first moment.
                          maxLength: 40
                          type: string
                          x-kubernetes-validations:
                          - message: must be a date such as 2015-01-01 or a time such
                              as 2015-01-01T12:00:00Z
                            rule: self.matches('^[0-9]{4}-[0-9]{2}-[0-9]{2}([T ].+)?$')
                      required:
                      - end
                      - start
                      type: object
                    maxItems: 64
                    minItems: 1
                    type: array
                  dateOrder:
                    description: DateOrder says how to read dates such as 01/02/11.
                      By default the file's dates must show it.
                    enum:
                    - DayFirst
                    - MonthFirst
                    - YearFirst
                    type: string
                  files:
                    description: Files are tables with a peak time, a GOES class and
                      a NOAA region, or NOAA's own reports.
                    items:
                      description: Path is a file, or a glob such as sharp/*.csv.gz,
                        under the operator's data directory.
                      maxLength: 512
                      minLength: 1
                      type: string
                    maxItems: 256
                    minItems: 1
                    type: array
                  scale:
                    description: |-
                      Scale declares the scale of the files' classes, so that none is converted twice. The default is
                      AsReported, except for NCEI's science reports, which are Current.
                    enum:
                    - Current
                    - AsReported
                    type: string
                  service:
                    description: |-
                      Service is HEK (the default for a dataset), SWPC (the last 30 days; the default for a forecast),
                      NCEI (the science-quality reports) or NCEILegacy (the yearly reports, to 2016).
                    enum:
                    - HEK
                    - SWPC
                    - NCEI
                    - NCEILegacy
                    type: string
                  url:
                    description: URL replaces the operator's address for the service.
                      Its host must be one that the operator allows.
                    maxLength: 512
                    type: string
                type: object
                x-kubernetes-validations:
                - message: service and url cannot be combined with files
                  rule: '!has(self.files) || !(has(self.service) || has(self.url))'
                - message: scale and coverage describe files; a service knows its
                    own
                  rule: has(self.files) || !(has(self.scale) || has(self.coverage))
                - message: columns and dateOrder describe files; a service knows its
                    own
                  rule: has(self.files) || !(has(self.columns) || has(self.dateOrder))
              maxDataAge:
                default: 3h
                description: |-
                  MaxDataAge is the age, from 12m to 2d, past which a record is stale. JSOC's near-real-time records
                  arrive about 80 minutes late.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration with a unit, such as 24h, 1d or 1h30m
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[dhms])+$')
              modelRef:
                description: ModelRef names the FlareModel whose serving revision
                  is used.
                properties:
                  digest:
                    description: |-
                      Digest pins a revision that the model once promoted, such as one from its status.history, in place
                      of the serving one. Changing it back in Git rolls back. The first 12 digits, as messages give them, will do.
                    maxLength: 71
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be 12 to 64 hexadecimal digits, with or without
                        sha256: before them, as in a FlareModel''s status'
                      rule: self.matches('^(sha256:)?[0-9a-f]{12,64}$')
                  name:
                    description: Name of the object. It need not exist yet.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              notify:
                description: |-
                  Notify names the receivers that are told when the all-clear starts or ends, a flare begins, a region enters
                  alarm, or a source or skill is lost. The operator's administrator defines them.
                items:
                  description: ReceiverName names a receiver that the operator's administrator
                    has defined.
                  maxLength: 63
                  minLength: 1
                  type: string
                maxItems: 8
                type: array
                x-kubernetes-list-type: set
              regions:
                description: |-
                  Regions is where the sunspot reports come from. The default is NOAA's SWPC, or none if sharp and flares
                  are both files.
                properties:
                  columns:
                    additionalProperties:
                      description: ColumnTitle is a name in a file's header, or a
                        number such as column3. Letter case, spaces and punctuation
                        are ignored.
                      maxLength: 128
                      type: string
                    description: |-
                      Columns gives the title of the column for a role, such as {peak: "Time of maximum"} or {USFLUX: flux}. Roles
                      that are left out are found by their usual titles, and an empty title says that no column has the role.
                    maxProperties: 64
                    type: object
                  dateOrder:
                    description: DateOrder says how to read dates such as 01/02/11.
                      By default the file's dates must show it.
                    enum:
                    - DayFirst
                    - MonthFirst
                    - YearFirst
                    type: string
                  files:
                    description: Files are tables with a row for each group and day,
                      or the text of NOAA's Solar Region Summaries.
                    items:
                      description: Path is a file, or a glob such as sharp/*.csv.gz,
                        under the operator's data directory.
                      maxLength: 512
                      minLength: 1
                      type: string
                    maxItems: 256
                    minItems: 1
                    type: array
                  service:
                    description: |-
                      Service is NCEI (the archive of Solar Region Summaries; the default for a dataset), SWPC (the live list
                      for the last 27 days, and NCEI before that; the default for a forecast) or None.
                    enum:
                    - SWPC
                    - NCEI
                    - None
                    type: string
                  url:
                    description: URL replaces the operator's address for the service.
                      Its host must be one that the operator allows.
                    maxLength: 512
                    type: string
                type: object
                x-kubernetes-validations:
                - message: service and url cannot be combined with files
                  rule: '!has(self.files) || !(has(self.service) || has(self.url))'
                - message: service None reads nothing; remove url
                  rule: '!(has(self.url) && has(self.service) && self.service == ''None'')'
                - message: columns and dateOrder describe files; a service knows its
                    own
                  rule: has(self.files) || !(has(self.columns) || has(self.dateOrder))
              require:
                description: Require lists the evidence without which nothing is forecast.
                  By default a forecast goes on with what is fresh.
                items:
                  description: 'Evidence is a kind of input: Flares (spec.flares),
                    Sunspots (spec.regions) or Magnetograms (spec.sharp).'
                  enum:
                  - Flares
                  - Sunspots
                  - Magnetograms
                  type: string
                maxItems: 3
                type: array
                x-kubernetes-list-type: set
              schedule:
                default: 0 * * * *
                description: |-
                  Schedule is a five-field cron line, or @hourly, @daily and the like. The first forecast is issued at
                  once. After downtime only the newest slot runs, and a failed run is retried until the next slot.
                maxLength: 128
                minLength: 1
                type: string
              sharp:
                description: Sharp is where the regions' measurements come from. The
                  default is JSOC's near-real-time series.
                properties:
                  columns:
                    additionalProperties:
                      description: ColumnTitle is a name in a file's header, or a
                        number such as column3. Letter case, spaces and punctuation
                        are ignored.
                      maxLength: 128
                      type: string
                    description: |-
                      Columns gives the title of the column for a role, such as {peak: "Time of maximum"} or {USFLUX: flux}. Roles
                      that are left out are found by their usual titles, and an empty title says that no column has the role.
                    maxProperties: 64
                    type: object
                  dateOrder:
                    description: DateOrder says how to read dates such as 01/02/11.
                      By default the file's dates must show it.
                    enum:
                    - DayFirst
                    - MonthFirst
                    - YearFirst
                    type: string
                  files:
                    description: |-
                      Files are CSV (plain or gzipped) or Parquet tables with the columns HARPNUM, T_REC, NOAA_ARS and
                      SHARP keywords. LAT_FWT, LON_FWT and QUALITY are used where present.
                    items:
                      description: Path is a file, or a glob such as sharp/*.csv.gz,
                        under the operator's data directory.
                      maxLength: 512
                      minLength: 1
                      type: string
                    maxItems: 256
                    minItems: 1
                    type: array
                  segments:
                    description: |-
                      Segments are FITS files of magnetograms, named as JSOC exports them. They are read only for features
                      that are not among the keywords. Without this field, such maps come from JSOC if the keywords do.
                    items:
                      description: Path is a file, or a glob such as sharp/*.csv.gz,
                        under the operator's data directory.
                      maxLength: 512
                      minLength: 1
                      type: string
                    maxItems: 256
                    minItems: 1
                    type: array
                  series:
                    description: |-
                      Series is the JSOC series. The default is hmi.sharp_cea_720s for a dataset, and
                      hmi.sharp_cea_720s_nrt for a forecast.
                    maxLength: 64
                    type: string
                  url:
                    description: URL replaces the operator's address for JSOC. Its
                      host must be one that the operator allows.
                    maxLength: 512
                    type: string
                type: object
                x-kubernetes-validations:
                - message: url and series apply to JSOC; remove them or files
                  rule: '!has(self.files) || !(has(self.url) || has(self.series))'
                - message: columns and dateOrder describe files; a service knows its
                    own
                  rule: has(self.files) || !(has(self.columns) || has(self.dateOrder))
              suspend:
                description: |-
                  Suspend stops new forecasts. The last one stays in the status until it expires. On resuming, one is
                  issued at once, and the slots in between do not count as missed.
                type: boolean
              target:
                description: |-
                  Target is the question that status.probability, the condition AllClear and verification answer. The default
                  is the model's.
                properties:
                  class:
                    description: Class is the smallest that counts, from C1.0 to X10.
                      R1, R2 and R3 mean M1.0, M5.0 and X1.0. The default is the model's.
                    maxLength: 8
                    type: string
                    x-kubernetes-validations:
                    - message: must be a GOES class such as C1.0, M or X2.5, or R1
                        to R5
                      rule: self.matches('^([ABCMXabcmx]([0-9]{1,2}([.][0-9])?)?|[Rr][1-5])$')
                  horizon:
                    description: 'Horizon is how far ahead to look: from 1h to 96h,
                      or to the model''s horizon if that is longer. The default is
                      the model''s.'
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration with a unit, such as 24h, 1d or
                        1h30m
                      rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[dhms])+$')
                type: object
              timeZone:
                default: UTC
                description: |-
                  TimeZone is the IANA zone of the schedule, such as Europe/Berlin. A time of day that daylight saving
                  skips runs when the clocks jump, and one that it repeats runs the first time only.
                maxLength: 64
                type: string
            required:
            - modelRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: Status holds the newest forecast and the state of the schedule.
            properties:
              alarms:
                description: Alarms is the number of regions in alarm. It is absent
                  when that is not known.
                type: integer
              allClearUntil:
                description: |-
                  AllClearUntil is present only during an all-clear, and is the earlier of freshUntil and watchedUntil.
                  A condition stays as it was if the operator dies, so pipelines should run `flare gate`, which checks this.
                format: date-time
                type: string
              basis:
                description: Basis is the evidence that the probabilities rest on.
                  Flares alone give no all-clear.
                items:
                  description: 'Evidence is a kind of input: Flares (spec.flares),
                    Sunspots (spec.regions) or Magnetograms (spec.sharp).'
                  enum:
                  - Flares
                  - Sunspots
                  - Magnetograms
                  type: string
                type: array
              conditions:
                description: |-
                  Conditions follow kstatus. Ready says whether the object can be used, Reconciling that work is
                  under way or will be retried, and Stalled that only a change to the spec or its files can help.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              dataAge:
                description: DataAge is how old that record was when the forecast
                  was made.
                type: string
              dataObservedAt:
                description: DataObservedAt is the time of the newest good SHARP record.
                format: date-time
                type: string
              flaresKnownUntil:
                description: FlaresKnownUntil is how far the flare list was known
                  to be complete.
                format: date-time
                type: string
              freshUntil:
                description: FreshUntil is when the data behind an all-clear, for
                  the target or any window of the outlook, grows stale.
                format: date-time
                type: string
              inputs:
                description: Inputs is a hash of all that the result below was made
                  from. When it changes, the work is redone.
                type: string
              issuedAt:
                description: IssuedAt is the start of the horizon. Nothing observed
                  later was used.
                format: date-time
                type: string
              lastHandledReconcileAt:
                description: LastHandledReconcileAt is the last handled value of the
                  annotation flare-operator.io/reconcile-at.
                type: string
              ledgerURL:
                description: LedgerURL is a signed path on the API server from which
                  the forecasts issued so far can be read.
                type: string
              limit:
                description: Limit is the all-clear limit in force.
                properties:
                  below:
                    description: Below is the limit. It is absent until a model serves.
                    type: number
                  inherited:
                    description: |-
                      Inherited is the spec.allClearBelow that version 0.1.0 left, for as long as that field stays the same.
                      Meanwhile a target from M5.0 up is held to its default limit, if that is stricter.
                    type: number
                type: object
              lost:
                description: Lost is the evidence whose source gave nothing fresh.
                items:
                  description: 'Evidence is a kind of input: Flares (spec.flares),
                    Sunspots (spec.regions) or Magnetograms (spec.sharp).'
                  enum:
                  - Flares
                  - Sunspots
                  - Magnetograms
                  type: string
                type: array
              missedSlots:
                description: MissedSlots counts the slots that passed without a forecast.
                type: integer
              modelDigest:
                description: ModelDigest identifies the revision of the model that
                  made the forecast.
                type: string
              nextRunAt:
                description: NextRunAt is the next slot.
                format: date-time
                type: string
              nextVerificationAt:
                description: NextVerificationAt is when that is next brought up to
                  date.
                format: date-time
                type: string
              notes:
                description: Notes state what limits this forecast.
                items:
                  type: string
                type: array
              notifications:
                description: Notifications is what has been told of this forecast,
                  and to whom.
                properties:
                  concerns:
                    description: Concerns are the bad news that still stands, as far
                      as receivers know.
                    items:
                      description: Concern is bad news that has been told, and not
                        yet taken back.
                      properties:
                        heldUntil:
                          description: HeldUntil is the earliest time at which its
                            end is told, so that an answer which flaps does not flood.
                          format: date-time
                          type: string
                        message:
                          description: Message says what happened.
                          type: string
                        over:
                          description: Over says that it has ended, and is only being
                            held.
                          type: boolean
                        subject:
                          description: Subject is the region, the source or the flare's
                            letter, where the topic has one.
                          type: string
                        topic:
                          description: Topic is AllClear, Flare, Alarm, Source, Skill
                            or Test.
                          type: string
                      required:
                      - message
                      - topic
                      type: object
                    type: array
                  lastHandledTest:
                    description: LastHandledTest is the last handled value of the
                      annotation flare-operator.io/test-message.
                    type: string
                  outbox:
                    description: Outbox has the notices that some receiver still lacks,
                      oldest first, and at most 100 of them.
                    items:
                      description: Notice is one message, with the forecast's numbers
                        at the time.
                      properties:
                        answer:
                          description: 'Answer is what `flare gate` would have said:
                            Clear, NotClear or Unknown.'
                          type: string
                        bad:
                          description: Bad is true when a concern begins, and false
                            when it ends.
                          type: boolean
                        limit:
                          description: Limit is the all-clear limit.
                          type: number
                        message:
                          description: Message says what happened.
                          type: string
                        probability:
                          description: Probability is its whole-disk chance, if a
                            current one was known.
                          type: number
                        sequence:
                          description: Sequence counts this object's notices from
                            1.
                          format: int64
                          type: integer
                        simulated:
                          description: Simulated is true if the forecast is not of
                            the real Sun.
                          type: boolean
                        subject:
                          description: Subject is the region, the source or the flare's
                            letter, where the topic has one.
                          type: string
                        target:
                          description: Target is the event forecast.
                          type: string
                        time:
                          description: Time is when the operator saw the change.
                          format: date-time
                          type: string
                        topic:
                          description: Topic is AllClear, Flare, Alarm, Source, Skill
                            or Test.
                          type: string
                      required:
                      - answer
                      - message
                      - sequence
                      - time
                      - topic
                      type: object
                    type: array
                  receivers:
                    description: Receivers says how far each name in spec.notify has
                      been told.
                    items:
                      description: Delivery is how far one receiver has been told.
                      properties:
                        delivered:
                          description: Delivered is the number of the last notice
                            that it accepted, or that was not meant for it.
                          format: int64
                          type: integer
                        dropped:
                          description: Dropped counts the notices that it missed because
                            the outbox was full.
                          format: int64
                          type: integer
                        error:
                          description: Error says why the last attempt failed.
                          type: string
                        name:
                          description: Name is the receiver's.
                          maxLength: 63
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  sequence:
                    description: Sequence is the number of the newest notice.
                    format: int64
                    type: integer
                type: object
              observedFiles:
                description: ObservedFiles is a hash of the source files as they were
                  when the answer was last checked against them.
                type: string
              observedGeneration:
                description: ObservedGeneration is the newest generation of the spec
                  that was handled to the end.
                format: int64
                type: integer
              observedSchedule:
                description: ObservedSchedule is the schedule and time zone that nextRunAt
                  was worked out from.
                type: string
              outlook:
                description: Outlook has the same chance for other classes and windows.
                  A revision stored by version 0.1.0 gives none.
                properties:
                  curve:
                    description: |-
                      Curve gives any other class and window. For the hours a to b after issuedAt, and a class of flux F in W/m², let
                      fade(T) = T/24 × (exp(-a/T) - exp(-b/T)) and d = log10(F/1e-5). The expected number of flares is
                      n = (fast × fade(3) + slow × fade(30) + steady × (b-a)/24) × (cPerM if d < 0, else mPerX)^-d,
                      and the probability is 1 - (1 + clustering × n)^(-1/clustering).
                    properties:
                      cPerM:
                        description: CPerM is how many C1.0+ flares come for each
                          M1.0+.
                        type: number
                      clustering:
                        description: Clustering is the relative variance of the rate,
                          since flares come in runs.
                        type: number
                      fast:
                        description: Fast is the part of the daily rate of M1.0+ flares
                          that fades within hours.
                        type: number
                      mPerX:
                        description: MPerX is how many M1.0+ flares come for each
                          X1.0+.
                        type: number
                      slow:
                        description: Slow is the part that fades within days. It is
                          negative when the risk is expected to rise.
                        type: number
                      steady:
                        description: Steady is the part that stays.
                        type: number
                    required:
                    - cPerM
                    - clustering
                    - fast
                    - mPerX
                    - slow
                    - steady
                    type: object
                  doubt:
                    description: Doubt is a reason of the condition AllClear. While
                      there is one, no window is clear, however low its probability.
                    type: string
                  doubtMessage:
                    description: DoubtMessage explains it.
                    type: string
                  grid:
                    description: Grid has the usual classes and windows.
                    items:
                      description: OutlookRow has the probabilities of a flare of
                        at least one class.
                      properties:
                        class:
                          description: Class is the smallest that counts.
                          type: string
                        day1:
                          description: Day1 is for hours 0 to 24.
                          type: number
                        day2:
                          description: Day2 is for hours 24 to 48.
                          type: number
                        day3:
                          description: Day3 is for hours 48 to 72.
                          type: number
                        next1h:
                          description: Next1h is for the first hour.
                          type: number
                        next6h:
                          description: Next6h is for the first six hours.
                          type: number
                      required:
                      - class
                      - day1
                      - day2
                      - day3
                      - next1h
                      - next6h
                      type: object
                    type: array
                  inProgress:
                    description: |-
                      InProgress is the class of the largest flare under way, or of the X-ray flux, from C1.0 up. No window is
                      clear for that class or a smaller one.
                    type: string
                  reachHours:
                    description: ReachHours is how long after issuedAt a window may
                      end.
                    type: number
                required:
                - curve
                - grid
                - reachHours
                type: object
              pendingSlot:
                description: PendingSlot is a slot that is due and has not been issued
                  yet.
                format: date-time
                type: string
              predictions:
                description: Predictions has the scored regions, most dangerous first,
                  and at most 100 of them.
                items:
                  description: Prediction is the forecast for one region.
                  properties:
                    alarm:
                      description: Alarm is the model's yes-or-no forecast, at the
                        threshold that its skill was measured with.
                      type: boolean
                    c:
                      description: C is the chance of a flare of at least C1.0 from
                        this region within 24 h.
                      type: number
                    drivers:
                      description: |-
                        Drivers are the few features that move this prediction most, strongest first. Only the most dangerous
                        patches have them here; `flare explain` and exports have all.
                      items:
                        description: Driver is one feature's part in a prediction.
                        properties:
                          effect:
                            description: Effect is how far it moves the log odds (or
                              the score) from a typical region's. Above 0 is more
                              dangerous.
                            type: number
                          feature:
                            description: Feature is its name.
                            maxLength: 64
                            minLength: 1
                            type: string
                          value:
                            description: Value is the region's measurement, in the
                              feature's own unit.
                            type: number
                        required:
                        - effect
                        - feature
                        - value
                        type: object
                      type: array
                    estimated:
                      description: Estimated lists the features that the record lacked,
                        and that were estimated from the others.
                      items:
                        description: Feature is the name of a SHARP keyword, a magnetogram
                          feature or a table's column, in any letter case.
                        maxLength: 64
                        minLength: 1
                        type: string
                      type: array
                    harp:
                      description: HARP is the number of the HMI patch. The near-real-time
                        and definitive series number theirs differently.
                      format: int32
                      type: integer
                    implausible:
                      description: Implausible lists the features whose values could
                        not be believed. They are among the estimated ones.
                      items:
                        description: Feature is the name of a SHARP keyword, a magnetogram
                          feature or a table's column, in any letter case.
                        maxLength: 64
                        minLength: 1
                        type: string
                      type: array
                    location:
                      description: Location is where the region was observed, such
                        as S16E22, if the source has positions.
                      type: string
                    m:
                      description: M is the same for M1.0.
                      type: number
                    noaa:
                      description: NOAA lists the five-digit NOAA regions in the patch.
                        A new region has none yet.
                      items:
                        format: int32
                        type: integer
                      type: array
                    observedAt:
                      description: ObservedAt is the time of the record, in UTC.
                      format: date-time
                      type: string
                    probability:
                      description: Probability is the calibrated chance that the region
                        produces a target flare within the horizon.
                      type: number
                    score:
                      description: Score replaces the probability for a model that
                        is not calibrated. Above 0 raises the alarm.
                      type: number
                    spots:
                      description: Spots is the McIntosh and magnetic class of its
                        largest group of sunspots, such as Ekc βγδ.
                      type: string
                    why:
                      description: Why says in plain words what the prediction rests
                        on.
                      type: string
                    x:
                      description: X is the same for X1.0.
                      type: number
                  required:
                  - alarm
                  - observedAt
                  type: object
                type: array
              probability:
                description: |-
                  Probability is the calibrated chance of a target flare anywhere on the Sun within the horizon, regions
                  near the limb and without a number included. It is absent if the flare list was not fresh.
                type: number
              progress:
                description: Progress is present while long work runs.
                properties:
                  done:
                    description: Done is how many of the step's units are finished.
                    type: integer
                  step:
                    description: Step is what is being done.
                    type: string
                  timeLeft:
                    description: TimeLeft estimates how long the step will still take.
                    type: string
                  total:
                    description: Total is how many units the step has, or 0 if that
                      is not known.
                    type: integer
                required:
                - done
                - step
                - total
                type: object
              reason:
                description: |-
                  Reason is the forecast's own reason for its answer. The condition AllClear repeats it until it lapses.
                  It is absent once a flare has overtaken the forecast.
                type: string
              simulated:
                description: Simulated is true if the data or the model does not come
                  from the real Sun.
                type: boolean
              slot:
                description: Slot is the scheduled time that this forecast serves,
                  if the trigger is Schedule.
                format: date-time
                type: string
              sunspotsReportedAt:
                description: SunspotsReportedAt is when NOAA's newest sunspot report
                  came out.
                format: date-time
                type: string
              target:
                description: Target is the event forecast, such as M1.0+/24h.
                type: string
              topRegion:
                description: TopRegion is the NOAA number, or else the HARP, of the
                  most dangerous region.
                type: string
              trigger:
                description: |-
                  Trigger is Schedule, Request (the annotation), Change (a new object, source or model), or Update (a flare
                  between slots, corrected files, or a feed that was lost or came back).
                type: string
              unscored:
                description: Unscored has up to 100 regions that were seen but could
                  not be scored. They may still flare.
                items:
                  description: UnscoredRegion is a region without a prediction.
                  properties:
                    harp:
                      description: HARP is the number of the HMI patch. The near-real-time
                        and definitive series number theirs differently.
                      format: int32
                      type: integer
                    implausible:
                      description: Implausible lists the features whose values could
                        not be believed.
                      items:
                        description: Feature is the name of a SHARP keyword, a magnetogram
                          feature or a table's column, in any letter case.
                        maxLength: 64
                        minLength: 1
                        type: string
                      type: array
                    location:
                      description: Location is where the region was observed, such
                        as S16E22, if the source has positions.
                      type: string
                    noaa:
                      description: NOAA lists the five-digit NOAA regions in the patch.
                        A new region has none yet.
                      items:
                        format: int32
                        type: integer
                      type: array
                    observedAt:
                      description: ObservedAt is the time of the record, in UTC.
                      format: date-time
                      type: string
                    reason:
                      description: |-
                        Reason is BeyondMaxAngle, BadQuality, NoPosition, MissingValue, ImplausibleValue, NoMagnetogram, StaleRecord,
                        or NoRecord (NOAA lists the region, but SHARP does not).
                      type: string
                  required:
                  - observedAt
                  - reason
                  type: object
                type: array
              validUntil:
                description: ValidUntil is the end of the horizon.
                format: date-time
                type: string
              verification:
                description: Verification scores past forecasts against the flares
                  that came.
                properties:
                  baselines:
                    description: Baselines are simpler forecasts, and NOAA's, each
                      beside ours on the same cases.
                    items:
                      description: Baseline compares another forecaster with ours.
                      properties:
                        cases:
                          description: Cases is how many forecasts, or region forecasts,
                            both made.
                          type: integer
                        metric:
                          description: Metric is TSS for a yes-or-no forecaster, and
                            BSS for one with probabilities.
                          type: string
                        name:
                          description: Name is Persistence (what just happened happens
                            again), Climatology (the event rate in training) or SWPC.
                          type: string
                        ours:
                          description: Ours is our score on the same cases.
                          properties:
                            high:
                              description: High is the interval's upper end.
                              type: number
                            low:
                              description: Low is the interval's lower end. It is
                                absent if the cases are too few for an interval.
                              type: number
                            value:
                              description: Value is the score.
                              type: number
                          required:
                          - value
                          type: object
                        scope:
                          description: Scope is Regions or WholeDisk.
                          type: string
                        theirs:
                          description: Theirs is its score.
                          properties:
                            high:
                              description: High is the interval's upper end.
                              type: number
                            low:
                              description: Low is the interval's lower end. It is
                                absent if the cases are too few for an interval.
                              type: number
                            value:
                              description: Value is the score.
                              type: number
                          required:
                          - value
                          type: object
                      required:
                      - cases
                      - metric
                      - name
                      - ours
                      - scope
                      - theirs
                      type: object
                    type: array
                  checkedAt:
                    description: CheckedAt is when forecasts were last scored.
                    format: date-time
                    type: string
                  forecasts:
                    description: Forecasts is how many were scored.
                    type: integer
                  notes:
                    description: Notes state what limits these scores.
                    items:
                      type: string
                    type: array
                  outlook:
                    description: Outlook is the skill for C, M and X flares on each
                      of the next three days, beside NOAA's.
                    items:
                      description: CellSkill is the skill of the outlook for one class
                        on one day ahead.
                      properties:
                        bss:
                          description: BSS is the Brier skill score against their
                            own event rate.
                          properties:
                            high:
                              description: High is the interval's upper end.
                              type: number
                            low:
                              description: Low is the interval's lower end. It is
                                absent if the cases are too few for an interval.
                              type: number
                            value:
                              description: Value is the score.
                              type: number
                          required:
                          - value
                          type: object
                        class:
                          description: Class is the smallest flare that counts.
                          type: string
                        day:
                          description: Day is 1 for the first 24 h after a forecast,
                            2 for the next, and 3.
                          type: integer
                        flaring:
                          description: Flaring is how many of those a flare followed.
                          type: integer
                        forecasts:
                          description: Forecasts is how many were scored.
                          type: integer
                        swpc:
                          description: SWPC sets NOAA's forecasts of UTC days beside
                            ours of the same days, as issued no later than theirs.
                          properties:
                            cases:
                              description: Cases is how many forecasts, or region
                                forecasts, both made.
                              type: integer
                            metric:
                              description: Metric is TSS for a yes-or-no forecaster,
                                and BSS for one with probabilities.
                              type: string
                            name:
                              description: Name is Persistence (what just happened
                                happens again), Climatology (the event rate in training)
                                or SWPC.
                              type: string
                            ours:
                              description: Ours is our score on the same cases.
                              properties:
                                high:
                                  description: High is the interval's upper end.
                                  type: number
                                low:
                                  description: Low is the interval's lower end. It
                                    is absent if the cases are too few for an interval.
                                  type: number
                                value:
                                  description: Value is the score.
                                  type: number
                              required:
                              - value
                              type: object
                            scope:
                              description: Scope is Regions or WholeDisk.
                              type: string
                            theirs:
                              description: Theirs is its score.
                              properties:
                                high:
                                  description: High is the interval's upper end.
                                  type: number
                                low:
                                  description: Low is the interval's lower end. It
                                    is absent if the cases are too few for an interval.
                                  type: number
                                value:
                                  description: Value is the score.
                                  type: number
                              required:
                              - value
                              type: object
                          required:
                          - cases
                          - metric
                          - name
                          - ours
                          - scope
                          - theirs
                          type: object
                      required:
                      - bss
                      - class
                      - day
                      - flaring
                      - forecasts
                      type: object
                    type: array
                  period:
                    description: Period runs from the first scored forecast to the
                      last.
                    properties:
                      end:
                        description: End is its last moment.
                        format: date-time
                        type: string
                      start:
                        description: Start is its first moment.
                        format: date-time
                        type: string
                    required:
                    - end
                    - start
                    type: object
                  regions:
                    description: Regions is the skill per region and forecast. It
                      is absent until some region has flared.
                    properties:
                      auc:
                        description: AUC is the area under the ROC curve.
                        type: number
                      bias:
                        description: Bias is SSW less CSW. Above 0, the model leans
                          towards alarms.
                        type: number
                      bss:
                        description: BSS is the Brier skill score against the tested
                          rows' own event rate.
                        type: number
                      confusion:
                        description: Confusion counts all tested rows or, under the
                          paper's protocol, the split nearest the mean TSS.
                        properties:
                          fn:
                            description: FN is flares that came without an alarm.
                            type: integer
                          fp:
                            description: FP is false alarms.
                            type: integer
                          tn:
                            description: TN is quiet rows without an alarm.
                            type: integer
                          tp:
                            description: TP is alarms that a flare followed.
                            type: integer
                        required:
                        - fn
                        - fp
                        - tn
                        - tp
                        type: object
                      csw:
                        description: CSW is the clear space weather score, (TN-FP)/(TN+FP).
                        type: number
                      flaringRegions:
                        description: FlaringRegions is the number of tested regions
                          that flared.
                        type: integer
                      high:
                        description: High is the upper end of each score's 95% interval.
                        properties:
                          auc:
                            description: AUC is the area under the ROC curve.
                            type: number
                          bias:
                            description: Bias is SSW less CSW. Above 0, the model
                              leans towards alarms.
                            type: number
                          bss:
                            description: BSS is the Brier skill score against the
                              tested rows' own event rate.
                            type: number
                          csw:
                            description: CSW is the clear space weather score, (TN-FP)/(TN+FP).
                            type: number
                          mac:
                            description: 'MAC is the macro accuracy: the mean of the
                              two classes'' accuracies.'
                            type: number
                          precision:
                            description: Precision is the share of alarms that a flare
                              followed. It is given only with probabilities.
                            type: number
                          ssw:
                            description: SSW is the severe space weather score, (TP-FN)/(TP+FN).
                            type: number
                          tss:
                            description: 'TSS is the true skill statistic: the hit
                              rate less the false alarm rate.'
                            type: number
                        required:
                        - bias
                        - csw
                        - mac
                        - ssw
                        - tss
                        type: object
                      low:
                        description: Low is the lower end of each score's 95% interval.
                          It is absent if the cases are too few for one.
                        properties:
                          auc:
                            description: AUC is the area under the ROC curve.
                            type: number
                          bias:
                            description: Bias is SSW less CSW. Above 0, the model
                              leans towards alarms.
                            type: number
                          bss:
                            description: BSS is the Brier skill score against the
                              tested rows' own event rate.
                            type: number
                          csw:
                            description: CSW is the clear space weather score, (TN-FP)/(TN+FP).
                            type: number
                          mac:
                            description: 'MAC is the macro accuracy: the mean of the
                              two classes'' accuracies.'
                            type: number
                          precision:
                            description: Precision is the share of alarms that a flare
                              followed. It is given only with probabilities.
                            type: number
                          ssw:
                            description: SSW is the severe space weather score, (TP-FN)/(TP+FN).
                            type: number
                          tss:
                            description: 'TSS is the true skill statistic: the hit
                              rate less the false alarm rate.'
                            type: number
                        required:
                        - bias
                        - csw
                        - mac
                        - ssw
                        - tss
                        type: object
                      mac:
                        description: 'MAC is the macro accuracy: the mean of the two
                          classes'' accuracies.'
                        type: number
                      precision:
                        description: Precision is the share of alarms that a flare
                          followed. It is given only with probabilities.
                        type: number
                      protocol:
                        description: Protocol is Operational (later, unseen regions)
                          or Paper (random splits, which overstate skill in operation).
                        type: string
                      spread:
                        description: 'Spread is each score''s standard deviation:
                          over resamples of whole regions, or over the paper''s splits.'
                        properties:
                          auc:
                            description: AUC is the area under the ROC curve.
                            type: number
                          bias:
                            description: Bias is SSW less CSW. Above 0, the model
                              leans towards alarms.
                            type: number
                          bss:
                            description: BSS is the Brier skill score against the
                              tested rows' own event rate.
                            type: number
                          csw:
                            description: CSW is the clear space weather score, (TN-FP)/(TN+FP).
                            type: number
                          mac:
                            description: 'MAC is the macro accuracy: the mean of the
                              two classes'' accuracies.'
                            type: number
                          precision:
                            description: Precision is the share of alarms that a flare
                              followed. It is given only with probabilities.
                            type: number
                          ssw:
                            description: SSW is the severe space weather score, (TP-FN)/(TP+FN).
                            type: number
                          tss:
                            description: 'TSS is the true skill statistic: the hit
                              rate less the false alarm rate.'
                            type: number
                        required:
                        - bias
                        - csw
                        - mac
                        - ssw
                        - tss
                        type: object
                      ssw:
                        description: SSW is the severe space weather score, (TP-FN)/(TP+FN).
                        type: number
                      tested:
                        description: Tested is the test period.
                        properties:
                          end:
                            description: End is its last moment.
                            format: date-time
                            type: string
                          start:
                            description: Start is its first moment.
                            format: date-time
                            type: string
                        required:
                        - end
                        - start
                        type: object
                      tss:
                        description: 'TSS is the true skill statistic: the hit rate
                          less the false alarm rate.'
                        type: number
                    required:
                    - bias
                    - confusion
                    - csw
                    - mac
                    - protocol
                    - spread
                    - ssw
                    - tss
                    type: object
                  target:
                    description: Target is the event that the scored forecasts were
                      for. Those for another are left out.
                    type: string
                  unverifiable:
                    description: Unverifiable is how many could not be, because the
                      flare list does not cover their horizon.
                    type: integer
                  wholeDisk:
                    description: WholeDisk is the skill of the whole-disk probability,
                      and the record of the all-clears that were given.
                    properties:
                      allClear:
                        description: AllClear says how often an all-clear was given,
                          and how often it was wrong.
                        items:
                          description: AllClearRecord counts all-clears at one limit.
                          properties:
                            below:
                              description: Below is the limit.
                              type: number
                            given:
                              description: Given is how many forecasts were an all-clear.
                              type: integer
                            wrong:
                              description: Wrong is how many of those a target flare
                                followed.
                              type: integer
                          required:
                          - below
                          - given
                          - wrong
                          type: object
                        type: array
                      auc:
                        description: AUC is the area under the ROC curve.
                        properties:
                          high:
                            description: High is the interval's upper end.
                            type: number
                          low:
                            description: Low is the interval's lower end. It is absent
                              if the cases are too few for an interval.
                            type: number
                          value:
                            description: Value is the score.
                            type: number
                        required:
                        - value
                        type: object
                      bss:
                        description: BSS is the Brier skill score against their own
                          event rate. It is absent if all or none flared.
                        properties:
                          high:
                            description: High is the interval's upper end.
                            type: number
                          low:
                            description: Low is the interval's lower end. It is absent
                              if the cases are too few for an interval.
                            type: number
                          value:
                            description: Value is the score.
                            type: number
                        required:
                        - value
                        type: object
                      flaring:
                        description: Flaring is how many of those a target flare followed.
                        type: integer
                      forecasts:
                        description: Forecasts is how many were scored.
                        type: integer
                    required:
                    - flaring
                    - forecasts
                    type: object
                required:
                - checkedAt
                - forecasts
                - target
                type: object
              watchedUntil:
                description: |-
                  WatchedUntil ends a lease of at most 15 minutes, which the operator renews while the X-ray feed shows
                  nothing that changes the forecast. It is absent if the flares come from files.
                format: date-time
                type: string
              xRayFlux:
                description: |-
                  XRayFlux is the GOES class of the Sun's X-ray flux at the time of issue, or when a flare overtook the forecast.
                  It is absent if the flares come from files.
                type: string
            type: object
            x-kubernetes-map-type: atomic
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: flaredatasets.flare-operator.io
spec:
  group: flare-operator.io
  names:
    categories:
    - flare
    kind: FlareDataset
    listKind: FlareDatasetList
    plural: flaredatasets
    shortNames:
    - fds
    singular: flaredataset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.target
      name: Target
      type: string
    - jsonPath: .status.sampling
      name: Sampling
      type: string
    - jsonPath: .status.rows
      name: Rows
      type: integer
    - jsonPath: .status.positives
      name: Positives
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 1
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          FlareDataset is a table of labelled active regions, built from SDO/HMI SHARP records and a GOES flare
          list, for FlareModels to train on.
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
            default: {}
            description: Spec says which rows to build, and from what.
            properties:
              cadence:
                default: 1h
                description: 'Cadence is the interval between one region''s rows under
                  operational sampling: a multiple of 12m.'
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration with a unit, such as 24h, 1d or 1h30m
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[dhms])+$')
              crossCheck:
                description: CrossCheck matches the flare list against a second one,
                  as Sinha et al. (2022) do, and reports the counts.
                properties:
                  against:
                    description: Against is the second list.
                    properties:
                      columns:
                        additionalProperties:
                          description: ColumnTitle is a name in a file's header, or
                            a number such as column3. Letter case, spaces and punctuation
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
                              - message: must be a date such as 2015-01-01 or a time
                                  such as 2015-01-01T12:00:00Z
                                rule: self.matches('^[0-9]{4}-[0-9]{2}-[0-9]{2}([T
                                  ].+)?$')
                            start:
                              description: Start is its first moment.
                              maxLength: 40
                              type: string
                              x-kubernetes-validations:
                              - message: must be a date such as 2015-01-01 or a time
                                  such as 2015-01-01T12:00:00Z
                                rule: self.matches('^[0-9]{4}-[0-9]{2}-[0-9]{2}([T
                                  ].+)?$')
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
                        description: Files are tables with a peak time, a GOES class
                          and a NOAA region, or NOAA's own reports.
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
                    - message: scale and coverage describe files; a service knows
                        its own
                      rule: has(self.files) || !(has(self.scale) || has(self.coverage))
                    - message: columns and dateOrder describe files; a service knows
                        its own
                      rule: has(self.files) || !(has(self.columns) || has(self.dateOrder))
                  matchedOnly:
                    description: |-
                      MatchedOnly labels rows by the matched flares alone, as the paper does. Rows whose horizon holds an
                      unmatched flare then get no label.
                    type: boolean
                required:
                - against
                type: object
              end:
                description: End is the time before which rows must lie. The default
                  is the source's newest record.
                maxLength: 40
                type: string
                x-kubernetes-validations:
                - message: must be a date such as 2015-01-01 or a time such as 2015-01-01T12:00:00Z
                  rule: self.matches('^[0-9]{4}-[0-9]{2}-[0-9]{2}([T ].+)?$')
              features:
                description: |-
                  Features are the columns to keep. The default is every keyword that the source has. Naming a
                  magnetogram feature (TOTBSQ, TOTFZ, EPSZ, TOTABSTWIST, AVGABSTWIST, AVGTWIST, AVG90PABSTWIST or VTWIST)
                  reads about 2 MB of maps for every row.
                items:
                  description: Feature is the name of a SHARP keyword, a magnetogram
                    feature or a table's column, in any letter case.
                  maxLength: 64
                  minLength: 1
                  type: string
                maxItems: 200
                type: array
              flares:
                description: Flares is where the labels come from. The default is
                  the HEK.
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
              job:
                description: |-
                  Job builds the dataset in Kubernetes Jobs instead of in the operator. The rows are the same, so
                  adding or changing it rebuilds nothing.
                properties:
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: NodeSelector adds to the administrator's.
                    maxProperties: 16
                    type: object
                  resources:
                    description: Resources are those of each Pod, up to the administrator's
                      maximum.
                    properties:
                      limits:
                        description: Limits cannot be exceeded.
                        properties:
                          cpu:
                            allOf:
                            - pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            - pattern: ^[0-9]{1,9}([.][0-9]{1,3})?[mk]?$
                            anyOf:
                            - type: integer
                            - type: string
                            description: CPU is in cores, such as 4 or 500m.
                            x-kubernetes-int-or-string: true
                          memory:
                            allOf:
                            - pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            - pattern: ^[0-9]{1,18}([.][0-9]{1,3})?(m|k|M|G|T|Ki|Mi|Gi|Ti)?$
                            anyOf:
                            - type: integer
                            - type: string
                            description: Memory is in bytes, such as 8Gi.
                            x-kubernetes-int-or-string: true
                        type: object
                      requests:
                        description: Requests are reserved on the node.
                        properties:
                          cpu:
                            allOf:
                            - pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            - pattern: ^[0-9]{1,9}([.][0-9]{1,3})?[mk]?$
                            anyOf:
                            - type: integer
                            - type: string
                            description: CPU is in cores, such as 4 or 500m.
                            x-kubernetes-int-or-string: true
                          memory:
                            allOf:
                            - pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            - pattern: ^[0-9]{1,18}([.][0-9]{1,3})?(m|k|M|G|T|Ki|Mi|Gi|Ti)?$
                            anyOf:
                            - type: integer
                            - type: string
                            description: Memory is in bytes, such as 8Gi.
                            x-kubernetes-int-or-string: true
                        type: object
                    type: object
                  shards:
                    default: 1
                    description: |-
                      Shards is the number of slices of time whose magnetogram features are computed side by side, each in
                      a Pod. A dataset with no such features is built by one Pod.
                    maximum: 256
                    minimum: 1
                    type: integer
                  tolerations:
                    description: Tolerations may name only the taints that the administrator
                      allows.
                    items:
                      description: Toleration lets a Job's Pods run on nodes with
                        a taint.
                      properties:
                        effect:
                          description: Effect is the taint's. The default is any.
                          enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                          type: string
                        key:
                          description: Key is the taint's.
                          maxLength: 317
                          minLength: 1
                          type: string
                        operator:
                          description: Operator is Equal (the default), or Exists
                            for any value.
                          enum:
                          - Equal
                          - Exists
                          type: string
                        value:
                          description: Value is the taint's.
                          maxLength: 63
                          type: string
                      required:
                      - key
                      type: object
                    maxItems: 16
                    type: array
                type: object
              maxAngle:
                default: 70
                description: |-
                  MaxAngle drops records farther than this from the line of sight, in degrees. Files with no position
                  columns count as filtered already.
                maximum: 90
                minimum: 1
                type: number
              refresh:
                description: |-
                  Refresh is a five-field cron schedule, in UTC, on which a dataset with no end grows. Only what may
                  still have changed is fetched again. Changed files are noticed within a minute without it.
                maxLength: 128
                type: string
              regions:
                description: |-
                  Regions is where the sunspot reports come from. The default is NCEI, or none if sharp and flares are
                  both files or the sampling is Sinha2022.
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
              sampling:
                default: Operational
                description: |-
                  Sampling is Operational (each region at each cadence, positive if a target flare peaks in it within
                  the horizon) or Sinha2022 (one row for each target flare, and one for each region that never
                  reached class C). Only the first gives scores that hold in operation. A table ignores it.
                enum:
                - Operational
                - Sinha2022
                type: string
              sharp:
                description: Sharp is where the regions' magnetic measurements come
                  from. The default is JSOC's definitive series.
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
              start:
                description: Start is the earliest time of a row. The default is the
                  source's first record.
                maxLength: 40
                type: string
                x-kubernetes-validations:
                - message: must be a date such as 2015-01-01 or a time such as 2015-01-01T12:00:00Z
                  rule: self.matches('^[0-9]{4}-[0-9]{2}-[0-9]{2}([T ].+)?$')
              suspend:
                description: Suspend stops all work on this dataset. What was built
                  stays in use.
                type: boolean
              table:
                description: Table gives rows that are labelled already, instead of
                  sharp and flares.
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
                    description: Files are CSV (plain or gzipped) or Parquet tables
                      with one column for each feature.
                    items:
                      description: Path is a file, or a glob such as sharp/*.csv.gz,
                        under the operator's data directory.
                      maxLength: 512
                      minLength: 1
                      type: string
                    maxItems: 256
                    minItems: 1
                    type: array
                  labelColumn:
                    description: |-
                      LabelColumn names the column that tells flaring rows from the others: by 1 and 0 or -1, by words such as
                      Positive and Negative, by a count of flares, or by the class of the largest.
                    maxLength: 64
                    minLength: 1
                    type: string
                  labels:
                    description: Labels says what the values of that column mean,
                      if they are none of those.
                    properties:
                      negative:
                        description: Negative are the values that mean none. "" is
                          an empty cell.
                        items:
                          maxLength: 64
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      positive:
                        description: Positive are the values that mean a flare.
                        items:
                          maxLength: 64
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                    required:
                    - negative
                    - positive
                    type: object
                required:
                - files
                - labelColumn
                type: object
                x-kubernetes-validations:
                - message: columns and dateOrder describe files; a service knows its
                    own
                  rule: has(self.files) || !(has(self.columns) || has(self.dateOrder))
              target:
                default: {}
                description: Target is the event to forecast. For a table, it states
                  what the labels mean.
                properties:
                  class:
                    default: M1.0
                    description: Class is the smallest GOES class that counts, such
                      as C1.0, M or X2.5. R1, R2 and R3 mean M1.0, M5.0 and X1.0.
                    maxLength: 8
                    type: string
                    x-kubernetes-validations:
                    - message: must be a GOES class such as C1.0, M or X2.5, or R1
                        to R5
                      rule: self.matches('^([ABCMXabcmx]([0-9]{1,2}([.][0-9])?)?|[Rr][1-5])$')
                  horizon:
                    default: 24h
                    description: Horizon is how far ahead a forecast looks, from 1h
                      to 14d.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration with a unit, such as 24h, 1d or
                        1h30m
                      rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[dhms])+$')
                  scale:
                    description: |-
                      Scale is the scale of the class. Current converts classes from before December 2019, without which
                      a model would under-forecast today; it is the default for operational sampling. AsReported compares
                      with the literature, and is the default for Sinha2022 sampling and tables.
                    enum:
                    - Current
                    - AsReported
                    type: string
                type: object
            type: object
            x-kubernetes-validations:
            - message: a table is labelled already; remove sharp, flares, regions
                and crossCheck, or table
              rule: '!has(self.table) || !(has(self.sharp) || has(self.flares) ||
                has(self.regions) || has(self.crossCheck))'
            - message: a table has no times; remove start, end and refresh
              rule: '!has(self.table) || !(has(self.start) || has(self.end) || has(self.refresh))'
            - message: refresh extends an open-ended dataset; remove end or refresh
              rule: '!(has(self.refresh) && has(self.end))'
          status:
            default:
              observedGeneration: -1
            description: Status describes the rows that were built.
            properties:
              artifact:
                description: Artifact is the Parquet file.
                properties:
                  digest:
                    description: Digest is the SHA-256 of the file, which is also
                      its name in the store.
                    type: string
                  size:
                    description: Size is the file's length in bytes.
                    type: integer
                  url:
                    description: |-
                      URL is a signed path on the API server from which this one file can be read, for example with
                      `kubectl get --raw`. It is absent if the operator serves no artifacts.
                    type: string
                required:
                - digest
                - size
                type: object
              builtAt:
                description: BuiltAt is when the artifact was last built.
                format: date-time
                type: string
              cause:
                description: Cause says why the result replaced an earlier one, such
                  as "spec.features changed".
                type: string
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
              crossCheck:
                description: CrossCheck counts the matches with the second flare list.
                properties:
                  lenient:
                    description: Lenient is the number matched only within the lenient
                      window.
                    type: integer
                  strict:
                    description: Strict is the number matched within the strict window.
                    type: integer
                  unchecked:
                    description: Unchecked is the number outside either list's coverage.
                    type: integer
                  unmatched:
                    description: Unmatched is the number with no match.
                    type: integer
                  unnumbered:
                    description: Unnumbered is the number that would match, but have
                      a region in only one of the lists.
                    type: integer
                required:
                - lenient
                - strict
                - unchecked
                - unmatched
                - unnumbered
                type: object
              dropped:
                description: Dropped accounts for every input row that gave no labelled
                  row.
                items:
                  description: Count is a number of rows with one reason.
                  properties:
                    reason:
                      description: Reason says why the rows were left out.
                      type: string
                    rows:
                      description: Rows is how many there were.
                      type: integer
                  required:
                  - reason
                  - rows
                  type: object
                type: array
              features:
                description: Features are the columns that a model can use.
                items:
                  description: Feature is the name of a SHARP keyword, a magnetogram
                    feature or a table's column, in any letter case.
                  maxLength: 64
                  minLength: 1
                  type: string
                type: array
              flares:
                description: Flares accounts for the flare list.
                properties:
                  byPosition:
                    description: ByPosition is how many of those had no region number
                      and were tied to a region by position.
                    type: integer
                  dropped:
                    description: Dropped counts the list's entries, of any class,
                      that were left out.
                    items:
                      description: Count is a number of rows with one reason.
                      properties:
                        reason:
                          description: Reason says why the rows were left out.
                          type: string
                        rows:
                          description: Rows is how many there were.
                          type: integer
                      required:
                      - reason
                      - rows
                      type: object
                    type: array
                  target:
                    description: Target is the number of flares that reach the target
                      class.
                    type: integer
                  unassigned:
                    description: Unassigned is how many of those could be tied to
                      no region, and so label no row.
                    type: integer
                required:
                - byPosition
                - target
                - unassigned
                type: object
              flaringRegions:
                description: FlaringRegions is the number of HARPs with a positive
                  row.
                type: integer
              gaps:
                description: Gaps are the 20 longest stretches of over a day with
                  no SHARP record or no flare coverage.
                items:
                  description: Span is a stretch of time.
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
                type: array
              inputs:
                description: Inputs is a hash of all that the result below was made
                  from. When it changes, the work is redone.
                type: string
              lastHandledReconcileAt:
                description: LastHandledReconcileAt is the last handled value of the
                  annotation flare-operator.io/reconcile-at.
                type: string
              madeFrom:
                additionalProperties:
                  type: string
                description: MadeFrom has a short hash of each field of the spec and
                  each other input, which tells what has changed since.
                type: object
              notes:
                description: Notes state what was assumed.
                items:
                  type: string
                type: array
              observedGeneration:
                description: ObservedGeneration is the newest generation of the spec
                  that was handled to the end.
                format: int64
                type: integer
              period:
                description: Period runs from the first row to the last.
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
              positives:
                description: Positives is the number of rows followed by a target
                  flare.
                type: integer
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
              regions:
                description: Regions is the number of HARPs with rows.
                type: integer
              rows:
                description: Rows is the number of labelled rows.
                type: integer
              sampling:
                description: Sampling is Operational, Sinha2022 or Table.
                type: string
              scale:
                description: Scale is the scale of the target's class.
                enum:
                - Current
                - AsReported
                type: string
              simulated:
                description: Simulated is true if the rows do not come from the real
                  Sun.
                type: boolean
              target:
                description: Target is the event that the labels stand for, such as
                  M1.0+/24h.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}

---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: flaremodels.flare-operator.io
spec:
  group: flare-operator.io
  names:
    categories:
    - flare
    kind: FlareModel
    listKind: FlareModelList
    plural: flaremodels
    shortNames:
    - fm
    singular: flaremodel
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.target
      name: Target
      type: string
    - jsonPath: .status.serving.algorithm
      name: Algorithm
      type: string
    - jsonPath: .status.serving.protocol
      name: Protocol
      type: string
    - jsonPath: .status.serving.skill.tss
      name: TSS
      type: number
    - jsonPath: .status.serving.skill.ssw
      name: SSW
      type: number
    - jsonPath: .status.serving.skill.csw
      name: CSW
      type: number
    - jsonPath: .status.serving.skill.bss
      name: BSS
      type: number
    - jsonPath: .status.conditions[?(@.type=="Serving")].status
      name: Serving
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 1
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          FlareModel trains a flare classifier on a FlareDataset, validates it on held-out rows, and serves it to
          FlareForecasts if it passes a gate of skill scores.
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
            description: Spec says how to train, validate and gate the classifier.
            properties:
              algorithm:
                default: LogisticRegression
                description: |-
                  Algorithm is LogisticRegression, SVM (RBF kernel), KNN, RandomForest, or Best, which tries all four
                  on the same splits and keeps the winner.
                enum:
                - LogisticRegression
                - SVM
                - KNN
                - RandomForest
                - Best
                type: string
              calibrationRef:
                description: |-
                  CalibrationRef names an operational FlareDataset on which a model that was trained under the paper's
                  protocol is calibrated, given an alarm threshold, and gated. Without it, such a model gives no probabilities.
                properties:
                  name:
                    description: Name of the object. It need not exist yet.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              challenge:
                description: |-
                  Challenge says which revisions must be no worse than the serving one to replace it: NewData (the default),
                  for those that differ from it only in their data, or Always, for those of a changed spec too.
                enum:
                - NewData
                - Always
                type: string
              datasetRef:
                description: |-
                  DatasetRef names the FlareDataset to train on. Whenever its rows change, a new revision is trained.
                  If nothing but the data has changed, that revision must also be no worse than the serving one.
                properties:
                  name:
                    description: Name of the object. It need not exist yet.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              features:
                description: |-
                  Features lists the dataset's columns to use. The default for operational data is the ten SHARP
                  keywords of Sinha et al. (2022); otherwise it is the paper's features, or all of a table's columns.
                items:
                  description: Feature is the name of a SHARP keyword, a magnetogram
                    feature or a table's column, in any letter case.
                  maxLength: 64
                  minLength: 1
                  type: string
                maxItems: 200
                type: array
              job:
                description: |-
                  Job trains, and runs the study, in a Kubernetes Job instead of in the operator. The model is the
                  same, so adding or changing it trains nothing anew.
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
              pretrained:
                description: Pretrained takes a finished model instead of training
                  one. Its recorded scores must pass the gate.
                properties:
                  digest:
                    description: Digest is what the model must hash to. With a name,
                      it keeps an upgrade from changing the model unnoticed.
                    maxLength: 71
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be sha256: and 64 hexadecimal digits, as in a
                        FlareModel''s status'
                      rule: self.matches('^sha256:[0-9a-f]{64}$')
                  file:
                    description: File is an exported model under the data directory.
                    maxLength: 512
                    minLength: 1
                    type: string
                  name:
                    description: Name is a built-in model, by class and horizon. They
                      learnt from data to the end of 2024, on today's class scale.
                    enum:
                    - C-24h
                    - M-24h
                    - X-24h
                    - M-48h
                    - M-72h
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set one of name and file
                  rule: has(self.name) != has(self.file)
                - message: a file needs its digest, which flare export prints
                  rule: '!has(self.file) || has(self.digest)'
              selection:
                description: Selection narrows the features down, looking at training
                  rows only.
                properties:
                  count:
                    description: Count is how many features FScore keeps.
                    minimum: 1
                    type: integer
                  maxCorrelation:
                    description: MaxCorrelation is the correlation above which two
                      features fall into one group. The default is 0.9.
                    exclusiveMinimum: true
                    maximum: 1
                    minimum: 0
                    type: number
                  method:
                    description: Method is FScore (the best few by ANOVA F-score)
                      or Correlation (the best of each correlated group).
                    enum:
                    - FScore
                    - Correlation
                    type: string
                required:
                - method
                type: object
                x-kubernetes-validations:
                - message: count is needed for method FScore, and applies to no other
                  rule: (self.method == 'FScore') == has(self.count)
                - message: maxCorrelation applies only to method Correlation
                  rule: self.method == 'Correlation' || !has(self.maxCorrelation)
              study:
                description: Study also runs the feature analyses of Sinha et al.
                  (2022). `flare report` draws them.
                type: boolean
              suspend:
                description: Suspend stops training. The serving revision keeps serving.
                type: boolean
              thresholds:
                default: {}
                description: |-
                  Thresholds are the gate. A revision that misses one is never served, and the last one that passed
                  keeps serving.
                properties:
                  minBSS:
                    default: 0
                    description: |-
                      MinBSS bounds the Brier skill score, for operational data only. At 0, the probabilities are no better
                      than always giving the test period's event rate.
                    maximum: 1
                    type: number
                  minCSW:
                    default: 0
                    description: MinCSW bounds the clear space weather score, (TN-FP)/(TN+FP).
                      At 0, half of all quiet rows raise an alarm.
                    maximum: 1
                    minimum: -1
                    type: number
                  minSSW:
                    default: 0
                    description: MinSSW bounds the severe space weather score, (TP-FN)/(TP+FN).
                      At 0, half of all flares are caught.
                    maximum: 1
                    minimum: -1
                    type: number
                  minTSS:
                    default: 0.5
                    description: 'MinTSS bounds the true skill statistic: the hit
                      rate less the false alarm rate.'
                    maximum: 1
                    minimum: -1
                    type: number
                type: object
              tuning:
                description: Tuning says what cross-validation searches, and for which
                  score.
                properties:
                  c:
                    description: |-
                      C lists inverse strengths of regularisation. The default is the decades from 1e-5 to 1e4 for logistic
                      regression, and from 1e-4 to 100 for the SVM.
                    items:
                      type: number
                    maxItems: 64
                    type: array
                  folds:
                    description: Folds is the number of cross-validation folds. The
                      default is 5 for operational data, and otherwise 10.
                    maximum: 50
                    minimum: 2
                    type: integer
                  gamma:
                    description: Gamma lists the SVM's kernel coefficients. The default
                      is the decades from 1e-5 to 10.
                    items:
                      type: number
                    maxItems: 64
                    type: array
                  metric:
                    description: |-
                      Metric is the score to maximise: TSS (the default), SSW (catch flares) or CSW (avoid false alarms).
                      For operational data it also sets the alarm threshold, among those that meet the gate.
                    enum:
                    - TSS
                    - SSW
                    - CSW
                    type: string
                  neighbors:
                    description: Neighbors lists KNN's values of k. The default is
                      1 to 16.
                    items:
                      type: integer
                    maxItems: 64
                    type: array
                  trees:
                    description: Trees lists the forest's sizes. The default is 10
                      to 1000 in steps of 110.
                    items:
                      type: integer
                    maxItems: 64
                    type: array
                type: object
              validation:
                description: |-
                  Validation says how rows are held out. Operational data is tested on later, unseen regions. Other
                  data follows the paper: stratified random 4:1 splits.
                properties:
                  seed:
                    description: Seed fixes the splits, folds and forests. Trying
                      seeds until a score passes makes the score meaningless.
                    format: int64
                    minimum: 0
                    type: integer
                  splits:
                    description: Splits is the number of random splits under the paper's
                      protocol. The default is 20.
                    maximum: 200
                    minimum: 1
                    type: integer
                  testFrom:
                    description: |-
                      TestFrom puts the regions first seen from this time on into the test set (operational data only).
                      The default tests the latest fifth of the flaring regions, and at least ten; if they are too few for
                      that, each year is tested on a model of the years before it.
                    maxLength: 40
                    type: string
                    x-kubernetes-validations:
                    - message: must be a date such as 2015-01-01 or a time such as
                        2015-01-01T12:00:00Z
                      rule: self.matches('^[0-9]{4}-[0-9]{2}-[0-9]{2}([T ].+)?$')
                type: object
            type: object
            x-kubernetes-validations:
            - message: set one of datasetRef and pretrained
              rule: has(self.datasetRef) != has(self.pretrained)
            - message: validation.testFrom is for operational data and validation.splits
                for the paper's protocol; set one
              rule: has(self.calibrationRef) || !(has(self.validation) && has(self.validation.testFrom)
                && has(self.validation.splits))
            - message: a pretrained model is finished; only thresholds and suspend
                apply to it
              rule: '!has(self.pretrained) || !(has(self.calibrationRef) || has(self.features)
                || has(self.selection) || has(self.tuning) || has(self.validation)
                || has(self.job) || has(self.challenge) || (has(self.study) && self.study)
                || self.algorithm != ''LogisticRegression'')'
          status:
            default:
              observedGeneration: -1
            description: Status describes the latest revision, and the one that is
              serving.
            properties:
              alarmAbove:
                description: AlarmAbove is the probability above which a calibrated
                  model raises the alarm.
                type: number
              algorithm:
                description: Algorithm is the classifier; for Best, the winner.
                enum:
                - LogisticRegression
                - SVM
                - KNN
                - RandomForest
                - Best
                type: string
              artifact:
                description: Artifact is the stored model.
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
              candidates:
                description: Candidates has every algorithm that was tried.
                items:
                  description: Candidate is one tuned algorithm.
                  properties:
                    algorithm:
                      description: Algorithm is the classifier.
                      enum:
                      - LogisticRegression
                      - SVM
                      - KNN
                      - RandomForest
                      - Best
                      type: string
                    parameters:
                      description: Parameters are the values that tuning chose for
                        it.
                      properties:
                        c:
                          description: C is the inverse strength of regularisation.
                          type: number
                        gamma:
                          description: Gamma is the SVM's kernel coefficient.
                          type: number
                        neighbors:
                          description: Neighbors is KNN's k.
                          type: integer
                        trees:
                          description: Trees is the size of the forest.
                          type: integer
                      type: object
                    skill:
                      description: Skill is measured on the same splits for every
                        candidate.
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
                          description: Confusion counts all tested rows or, under
                            the paper's protocol, the split nearest the mean TSS.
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
                              description: 'MAC is the macro accuracy: the mean of
                                the two classes'' accuracies.'
                              type: number
                            precision:
                              description: Precision is the share of alarms that a
                                flare followed. It is given only with probabilities.
                              type: number
                            ssw:
                              description: SSW is the severe space weather score,
                                (TP-FN)/(TP+FN).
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
                              description: 'MAC is the macro accuracy: the mean of
                                the two classes'' accuracies.'
                              type: number
                            precision:
                              description: Precision is the share of alarms that a
                                flare followed. It is given only with probabilities.
                              type: number
                            ssw:
                              description: SSW is the severe space weather score,
                                (TP-FN)/(TP+FN).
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
                          description: 'MAC is the macro accuracy: the mean of the
                            two classes'' accuracies.'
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
                            over resamples of whole regions, or over the paper''s
                            splits.'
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
                              description: 'MAC is the macro accuracy: the mean of
                                the two classes'' accuracies.'
                              type: number
                            precision:
                              description: Precision is the share of alarms that a
                                flare followed. It is given only with probabilities.
                              type: number
                            ssw:
                              description: SSW is the severe space weather score,
                                (TP-FN)/(TP+FN).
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
                  required:
                  - algorithm
                  - parameters
                  - skill
                  type: object
                type: array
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
              datasetDigest:
                description: DatasetDigest identifies the rows that it was trained
                  on.
                type: string
              features:
                description: Features are the model's inputs, after any selection.
                items:
                  description: Feature is the name of a SHARP keyword, a magnetogram
                    feature or a table's column, in any letter case.
                  maxLength: 64
                  minLength: 1
                  type: string
                type: array
              history:
                description: History has the last five promotions, newest first.
                items:
                  description: Revision is a model that passed the gate and was promoted.
                  properties:
                    algorithm:
                      description: Algorithm is its classifier.
                      enum:
                      - LogisticRegression
                      - SVM
                      - KNN
                      - RandomForest
                      - Best
                      type: string
                    digest:
                      description: Digest is the SHA-256 of the file, which is also
                        its name in the store.
                      type: string
                    promotedAt:
                      description: PromotedAt is when it began to serve.
                      format: date-time
                      type: string
                    protocol:
                      description: Protocol says how its scores were measured.
                      type: string
                    simulated:
                      description: Simulated is true if it did not learn from the
                        real Sun.
                      type: boolean
                    size:
                      description: Size is the file's length in bytes.
                      type: integer
                    skill:
                      description: Skill is what it scored in validation.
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
                          description: 'TSS is the true skill statistic: the hit rate
                            less the false alarm rate.'
                          type: number
                      required:
                      - bias
                      - csw
                      - mac
                      - ssw
                      - tss
                      type: object
                    target:
                      description: Target is the event that it forecasts.
                      type: string
                    url:
                      description: |-
                        URL is a signed path on the API server from which this one file can be read, for example with
                        `kubectl get --raw`. It is absent if the operator serves no artifacts.
                      type: string
                  required:
                  - algorithm
                  - digest
                  - promotedAt
                  - protocol
                  - size
                  - skill
                  - target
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
                description: Notes state what was dropped, subsampled or assumed.
                items:
                  type: string
                type: array
              observedGeneration:
                description: ObservedGeneration is the newest generation of the spec
                  that was handled to the end.
                format: int64
                type: integer
              paperSkill:
                description: PaperSkill is the skill under the paper's protocol, for
                  a model that was then calibrated on operational data.
                properties:
                  auc:
                    description: AUC is the area under the ROC curve.
                    type: number
                  bias:
                    description: Bias is SSW less CSW. Above 0, the model leans towards
                      alarms.
                    type: number
                  bss:
                    description: BSS is the Brier skill score against the tested rows'
                      own event rate.
                    type: number
                  confusion:
                    description: Confusion counts all tested rows or, under the paper's
                      protocol, the split nearest the mean TSS.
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
                    description: FlaringRegions is the number of tested regions that
                      flared.
                    type: integer
                  high:
                    description: High is the upper end of each score's 95% interval.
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
                      csw:
                        description: CSW is the clear space weather score, (TN-FP)/(TN+FP).
                        type: number
                      mac:
                        description: 'MAC is the macro accuracy: the mean of the two
                          classes'' accuracies.'
                        type: number
                      precision:
                        description: Precision is the share of alarms that a flare
                          followed. It is given only with probabilities.
                        type: number
                      ssw:
                        description: SSW is the severe space weather score, (TP-FN)/(TP+FN).
                        type: number
                      tss:
                        description: 'TSS is the true skill statistic: the hit rate
                          less the false alarm rate.'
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
                        description: Bias is SSW less CSW. Above 0, the model leans
                          towards alarms.
                        type: number
                      bss:
                        description: BSS is the Brier skill score against the tested
                          rows' own event rate.
                        type: number
                      csw:
                        description: CSW is the clear space weather score, (TN-FP)/(TN+FP).
                        type: number
                      mac:
                        description: 'MAC is the macro accuracy: the mean of the two
                          classes'' accuracies.'
                        type: number
                      precision:
                        description: Precision is the share of alarms that a flare
                          followed. It is given only with probabilities.
                        type: number
                      ssw:
                        description: SSW is the severe space weather score, (TP-FN)/(TP+FN).
                        type: number
                      tss:
                        description: 'TSS is the true skill statistic: the hit rate
                          less the false alarm rate.'
                        type: number
                    required:
                    - bias
                    - csw
                    - mac
                    - ssw
                    - tss
                    type: object
                  mac:
                    description: 'MAC is the macro accuracy: the mean of the two classes''
                      accuracies.'
                    type: number
                  precision:
                    description: Precision is the share of alarms that a flare followed.
                      It is given only with probabilities.
                    type: number
                  protocol:
                    description: Protocol is Operational (later, unseen regions) or
                      Paper (random splits, which overstate skill in operation).
                    type: string
                  spread:
                    description: 'Spread is each score''s standard deviation: over
                      resamples of whole regions, or over the paper''s splits.'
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
                      csw:
                        description: CSW is the clear space weather score, (TN-FP)/(TN+FP).
                        type: number
                      mac:
                        description: 'MAC is the macro accuracy: the mean of the two
                          classes'' accuracies.'
                        type: number
                      precision:
                        description: Precision is the share of alarms that a flare
                          followed. It is given only with probabilities.
                        type: number
                      ssw:
                        description: SSW is the severe space weather score, (TP-FN)/(TP+FN).
                        type: number
                      tss:
                        description: 'TSS is the true skill statistic: the hit rate
                          less the false alarm rate.'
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
                    description: 'TSS is the true skill statistic: the hit rate less
                      the false alarm rate.'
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
              parameters:
                description: Parameters are the values that tuning chose.
                properties:
                  c:
                    description: C is the inverse strength of regularisation.
                    type: number
                  gamma:
                    description: Gamma is the SVM's kernel coefficient.
                    type: number
                  neighbors:
                    description: Neighbors is KNN's k.
                    type: integer
                  trees:
                    description: Trees is the size of the forest.
                    type: integer
                type: object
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
              refit:
                description: |-
                  Refit is true if the stored model was fitted again on all rows after validation on several splits.
                  Otherwise it is the very model that was validated.
                type: boolean
              report:
                description: Report holds, as JSON, all that `flare report` draws.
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
              scale:
                description: Scale is the scale of the target's class.
                enum:
                - Current
                - AsReported
                type: string
              serving:
                description: 'Serving is the revision that forecasts use: the last
                  that passed the gate, if it has the same target.'
                properties:
                  algorithm:
                    description: Algorithm is its classifier.
                    enum:
                    - LogisticRegression
                    - SVM
                    - KNN
                    - RandomForest
                    - Best
                    type: string
                  digest:
                    description: Digest is the SHA-256 of the file, which is also
                      its name in the store.
                    type: string
                  promotedAt:
                    description: PromotedAt is when it began to serve.
                    format: date-time
                    type: string
                  protocol:
                    description: Protocol says how its scores were measured.
                    type: string
                  simulated:
                    description: Simulated is true if it did not learn from the real
                      Sun.
                    type: boolean
                  size:
                    description: Size is the file's length in bytes.
                    type: integer
                  skill:
                    description: Skill is what it scored in validation.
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
                      csw:
                        description: CSW is the clear space weather score, (TN-FP)/(TN+FP).
                        type: number
                      mac:
                        description: 'MAC is the macro accuracy: the mean of the two
                          classes'' accuracies.'
                        type: number
                      precision:
                        description: Precision is the share of alarms that a flare
                          followed. It is given only with probabilities.
                        type: number
                      ssw:
                        description: SSW is the severe space weather score, (TP-FN)/(TP+FN).
                        type: number
                      tss:
                        description: 'TSS is the true skill statistic: the hit rate
                          less the false alarm rate.'
                        type: number
                    required:
                    - bias
                    - csw
                    - mac
                    - ssw
                    - tss
                    type: object
                  target:
                    description: Target is the event that it forecasts.
                    type: string
                  url:
                    description: |-
                      URL is a signed path on the API server from which this one file can be read, for example with
                      `kubectl get --raw`. It is absent if the operator serves no artifacts.
                    type: string
                required:
                - algorithm
                - digest
                - promotedAt
                - protocol
                - size
                - skill
                - target
                type: object
              simulated:
                description: Simulated is true if the model did not learn from the
                  real Sun.
                type: boolean
              skill:
                description: Skill is measured on rows that the model had not seen.
                properties:
                  auc:
                    description: AUC is the area under the ROC curve.
                    type: number
                  bias:
                    description: Bias is SSW less CSW. Above 0, the model leans towards
                      alarms.
                    type: number
                  bss:
                    description: BSS is the Brier skill score against the tested rows'
                      own event rate.
                    type: number
                  confusion:
                    description: Confusion counts all tested rows or, under the paper's
                      protocol, the split nearest the mean TSS.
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
                    description: FlaringRegions is the number of tested regions that
                      flared.
                    type: integer
                  high:
                    description: High is the upper end of each score's 95% interval.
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
                      csw:
                        description: CSW is the clear space weather score, (TN-FP)/(TN+FP).
                        type: number
                      mac:
                        description: 'MAC is the macro accuracy: the mean of the two
                          classes'' accuracies.'
                        type: number
                      precision:
                        description: Precision is the share of alarms that a flare
                          followed. It is given only with probabilities.
                        type: number
                      ssw:
                        description: SSW is the severe space weather score, (TP-FN)/(TP+FN).
                        type: number
                      tss:
                        description: 'TSS is the true skill statistic: the hit rate
                          less the false alarm rate.'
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
                        description: Bias is SSW less CSW. Above 0, the model leans
                          towards alarms.
                        type: number
                      bss:
                        description: BSS is the Brier skill score against the tested
                          rows' own event rate.
                        type: number
                      csw:
                        description: CSW is the clear space weather score, (TN-FP)/(TN+FP).
                        type: number
                      mac:
                        description: 'MAC is the macro accuracy: the mean of the two
                          classes'' accuracies.'
                        type: number
                      precision:
                        description: Precision is the share of alarms that a flare
                          followed. It is given only with probabilities.
                        type: number
                      ssw:
                        description: SSW is the severe space weather score, (TP-FN)/(TP+FN).
                        type: number
                      tss:
                        description: 'TSS is the true skill statistic: the hit rate
                          less the false alarm rate.'
                        type: number
                    required:
                    - bias
                    - csw
                    - mac
                    - ssw
                    - tss
                    type: object
                  mac:
                    description: 'MAC is the macro accuracy: the mean of the two classes''
                      accuracies.'
                    type: number
                  precision:
                    description: Precision is the share of alarms that a flare followed.
                      It is given only with probabilities.
                    type: number
                  protocol:
                    description: Protocol is Operational (later, unseen regions) or
                      Paper (random splits, which overstate skill in operation).
                    type: string
                  spread:
                    description: 'Spread is each score''s standard deviation: over
                      resamples of whole regions, or over the paper''s splits.'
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
                      csw:
                        description: CSW is the clear space weather score, (TN-FP)/(TN+FP).
                        type: number
                      mac:
                        description: 'MAC is the macro accuracy: the mean of the two
                          classes'' accuracies.'
                        type: number
                      precision:
                        description: Precision is the share of alarms that a flare
                          followed. It is given only with probabilities.
                        type: number
                      ssw:
                        description: SSW is the severe space weather score, (TP-FN)/(TP+FN).
                        type: number
                      tss:
                        description: 'TSS is the true skill statistic: the hit rate
                          less the false alarm rate.'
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
                    description: 'TSS is the true skill statistic: the hit rate less
                      the false alarm rate.'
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
              study:
                description: Study sums up the feature analyses, if the spec asks
                  for them.
                properties:
                  artifact:
                    description: Artifact holds every number of the study, as JSON.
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
                  ranking:
                    description: Ranking lists the features, best first, by points
                      summed over all single-feature rankings.
                    items:
                      description: Feature is the name of a SHARP keyword, a magnetogram
                        feature or a table's column, in any letter case.
                      maxLength: 64
                      minLength: 1
                      type: string
                    type: array
                  reducedFeatures:
                    description: ReducedFeatures has the best feature of each group
                      correlated above 0.9.
                    items:
                      description: Feature is the name of a SHARP keyword, a magnetogram
                        feature or a table's column, in any letter case.
                      maxLength: 64
                      minLength: 1
                      type: string
                    type: array
                  reducedSkill:
                    description: ReducedSkill is the skill with those features alone.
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
                      csw:
                        description: CSW is the clear space weather score, (TN-FP)/(TN+FP).
                        type: number
                      mac:
                        description: 'MAC is the macro accuracy: the mean of the two
                          classes'' accuracies.'
                        type: number
                      precision:
                        description: Precision is the share of alarms that a flare
                          followed. It is given only with probabilities.
                        type: number
                      ssw:
                        description: SSW is the severe space weather score, (TP-FN)/(TP+FN).
                        type: number
                      tss:
                        description: 'TSS is the true skill statistic: the hit rate
                          less the false alarm rate.'
                        type: number
                    required:
                    - bias
                    - csw
                    - mac
                    - ssw
                    - tss
                    type: object
                required:
                - artifact
                type: object
              target:
                description: Target is the event that the model forecasts, such as
                  M1.0+/24h.
                type: string
              verdict:
                description: Verdict is the decision on this revision.
                properties:
                  challenge:
                    description: Challenge compares the revision with the one that
                      was serving, if it had to face that one.
                    properties:
                      message:
                        description: Message gives the two scores.
                        type: string
                      won:
                        description: Won is true if the new revision was no worse,
                          and so was promoted.
                        type: boolean
                    required:
                    - message
                    - won
                    type: object
                  message:
                    description: Message gives the scores, or each shortfall.
                    type: string
                  passed:
                    description: Passed is true if every threshold was met.
                    type: boolean
                required:
                - message
                - passed
                type: object
              wholeDisk:
                description: WholeDisk is the skill of the second stage, which forecasts
                  flares from anywhere on the Sun.
                properties:
                  allClear:
                    description: AllClear says how often an all-clear was given, and
                      how often it was wrong.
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
                          description: Wrong is how many of those a target flare followed.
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
                    description: BSS is the Brier skill score against their own event
                      rate. It is absent if all or none flared.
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
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

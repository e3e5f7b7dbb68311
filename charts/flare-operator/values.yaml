image:
  # Required. No image is published: `make image PUSH=HOST/PATH` pushes your own.
  repository: ""
  # The default is the chart's appVersion.
  tag: ""
  # sha256:..., as `make image` prints it. It wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# A FlareModel and a FlareForecast, from a built-in model and the public feeds. Helm never deletes them.
firstForecast:
  enabled: false
  name: m-class
  # The default is the first of watchNamespaces, or else the release's.
  namespace: ""
  # C-24h, M-24h, X-24h, M-48h or M-72h.
  model: M-24h
  schedule: "0 * * * *"

# Where promoted models and issued forecasts are kept. They cannot be rebuilt.
store:
  # volume, s3 or emptyDir.
  type: volume
  # The claim survives an uninstall, and a new release of the same name takes it over.
  volume:
    size: 10Gi
    # The default is the cluster's.
    storageClass: ""
    # Use this claim, and create none.
    existingClaim: ""
  s3:
    bucket: ""
    region: ""
    # A folder in the bucket. Each installation needs its own.
    prefix: ""
    # For servers other than Amazon's, such as https://s3.example.com. Most of them also need usePathStyle.
    endpoint: ""
    usePathStyle: false
    # A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. Without one, the Pod's identity is
    # used: see serviceAccount.annotations.
    credentialsSecret: ""
  # emptyDir is refused unless you accept that everything goes when the Pod does.
  acceptDataLoss: false
  # An upgrade that points at another store is refused, unless this names the one you are leaving,
  # as the refusal spells it.
  movedFrom: ""
  # How long artifacts that neither serve nor are pinned are kept. 0 keeps all.
  artifactRetention: 90d
  # How long issued forecasts are kept, such as 730d. 0 keeps them for ever.
  ledgerRetention: "0"

# The volume that `files` in manifests are read from, such as {persistentVolumeClaim: {claimName: solar-data}}.
# It is mounted read-only, and every watched namespace can read all of it.
dataVolume: {}

# Watch only these namespaces, with Roles in place of a ClusterRole. They must exist. Empty means all.
watchNamespaces: []
# Handle only objects labelled flare-operator.io/shard=NAME. Empty handles the unlabelled ones.
shard: ""

# One works and the others stand by. More than one needs the s3 store.
replicas: 1
# Recreate or RollingUpdate. The default is RollingUpdate with the s3 store, which alone allows it.
strategy: ""

# Mirrors of the public services. Empty means the service itself.
sources:
  jsoc: ""
  hek: ""
  swpc: ""
  ncei: ""
  nceiLegacy: ""
  # Empty means the host of nceiLegacy.
  nceiRegions: ""
# Further hosts, or host:port pairs, that manifests may name.
allowedHosts: []

notifications:
  # Where people reach `flare serve`. Messages link to it.
  pagesURL: ""
  # What a FlareForecast's spec.notify may name. Secrets must be in the release's namespace.
  receivers: []
  # - name: control-room
  #   type: Slack                # or CloudEvents, or Alertmanager
  #   namespaces: [operations]   # or ["*"]
  #   urlFrom: {name: slack, key: url}   # or url, for an address that is no secret
  #   secretFrom: {name: hook, key: key}   # the key that signs CloudEvents, or Alertmanager's bearer token

proxy:
  # Such as http://proxy.example.com:3128. It is used for HTTP and HTTPS.
  url: ""
  # Hosts to reach directly, besides the API server and the cluster's Services.
  except: []

# PEM certificates to trust besides the public ones: every key of a ConfigMap, a Secret or both.
privateCAs:
  configMap: ""
  secret: ""

# GOMEMLIMIT is set to 90% of the memory limit. The Go runtime reads the CPU limit by itself.
resources:
  requests:
    cpu: 100m
    memory: 512Mi
  limits:
    cpu: "2"
    memory: 2Gi

# Lets a FlareDataset or FlareModel with a spec.job run as Kubernetes Jobs, in the release's namespace.
# Their Pods have the operator's image, store, data volume and certificates, and no API token.
jobs:
  enabled: false
  # Jobs need the s3 store, or your word that store.volume.existingClaim is ReadWriteMany.
  storeIsReadWriteMany: false
  # The most Jobs at once, and the most Pods at once in each.
  maxRunning: 4
  maxPods: 8
  # Each Pod's resources, unless spec.job gives others.
  resources:
    requests:
      cpu: "1"
      memory: 1Gi
    limits:
      cpu: "4"
      memory: 4Gi
  # The most that spec.job may ask for each Pod.
  maxResources:
    cpu: "8"
    memory: 16Gi
  # The keys of the taints that spec.job may tolerate.
  allowedTaints: []
  # These apply to every Job's Pods. spec.job can add to the selector, but not override it.
  podAnnotations: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}

# `flare serve`: the pages, a JSON API and HAPI, for people without a kubeconfig. It can only read.
serve:
  enabled: false
  # What it shows. One of the two is required.
  namespaces: []
  allNamespaces: false
  # Who may read: holders of the key `token` in this Secret, or anyone. One of the two is required.
  tokenSecret: ""
  public: false
  # Requests a second from each address: for one forecast's answer, and for all else. An Ingress is one address.
  maxRate: 20000
  maxPageRate: 50
  replicas: 1
  resources:
    requests:
      cpu: 50m
      memory: 128Mi
    limits:
      memory: 512Mi
  ingress:
    enabled: false
    host: ""
    className: ""
    # Without TLS the token crosses the network in the clear. Without a Secret, the controller's certificate is used.
    tls: true
    tlsSecret: ""
    annotations: {}
  podAnnotations: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}

metrics:
  enabled: true
  # HTTPS, for callers whose token may get /metrics. This binds system:auth-delegator, cluster-wide.
  secure: true
  # A Secret with tls.crt, tls.key and ca.crt for NAME.NAMESPACE.svc, as cert-manager writes one.
  # Without it the certificate is self-signed, and Prometheus does not verify it.
  certSecret: ""
  # The next two need the Prometheus Operator's CRDs. Their labels are what your Prometheus selects on.
  serviceMonitor:
    enabled: false
    interval: 1m
    labels: {}
  alerts:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's sidecar.
  dashboard:
    enabled: false
    # The default is the release's.
    namespace: ""
    labels:
      grafana_dashboard: "1"

networkPolicy:
  enabled: true
  # Peers that may reach the artifacts port. The API server must be among them, and no selector can
  # name it, so the default is anyone. The port answers signed links only.
  artifactsFrom: []
  # Peers that may reach the metrics port. The default is anyone.
  metricsFrom: []
  # Peers that may reach `flare serve`. The default is anyone.
  serveFrom: []
  # TCP ports open to any address, for the API server and the public services. DNS is added, and so is any
  # port named in sources, allowedHosts, a receiver's url, proxy.url or store.s3.endpoint.
  egressPorts: [80, 443, 6443, 8443]
  # Further egress rules.
  extraEgress: []

crds:
  # The CRDs are upgraded with the chart and survive an uninstall. Turn this off for a second release.
  install: true

rbac:
  # The viewer, editor and metrics-reader ClusterRoles.
  userRoles: true
  # Groups that may follow the signed links in a status, as the flare command does. A link stands only
  # in its object, so this gives nobody more than they can read already.
  artifactGroups: [system:authenticated]

serviceAccount:
  # Such as eks.amazonaws.com/role-arn.
  annotations: {}

# On OpenShift, set runAsUser, runAsGroup and fsGroup to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault

# debug, info or error.
logLevel: info
# Flags that no value above sets.
extraArgs: []
extraEnv: []
podLabels: {}
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
topologySpreadConstraints: []

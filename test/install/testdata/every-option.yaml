image:
  tag: "2.0"
  digest: sha256:0000000000000000000000000000000000000000000000000000000000000000
  pullSecrets: [registry]
store:
  type: s3
  s3:
    bucket: flares
    region: eu-west-1
    prefix: /prod
    endpoint: https://s3.example.com:9000
    usePathStyle: true
    credentialsSecret: s3
  ledgerRetention: 730d
dataVolume:
  persistentVolumeClaim: {claimName: solar-data}
watchNamespaces: [default]
shard: east
replicas: 2
sources:
  nceiLegacy: https://mirror.example.com:8444/ncei/
  nceiRegions: https://mirror.example.com:8444/regions/
allowedHosts: ["other.example.com:8445"]
notifications:
  pagesURL: https://flare.example.com
  receivers:
    - {name: hook, type: CloudEvents, namespaces: ["*"], url: "https://hook.example.com/", secretFrom: {name: hook, key: key}}
    - {name: room, type: Slack, namespaces: [default], urlFrom: {name: slack, key: url}}
proxy:
  url: http://proxy.example.com:3128
  except: [s3.example.com]
privateCAs: {configMap: roots, secret: more-roots}
resources:
  limits: {memory: 1.5G}
serve:
  enabled: true
  namespaces: [default]
  tokenSecret: flare-token
  ingress: {enabled: true, host: flares.example.com, className: nginx, tlsSecret: flares-tls}
metrics:
  certSecret: metrics-tls
  serviceMonitor: {enabled: true, labels: {release: prometheus}}
  alerts: {enabled: true, labels: {release: prometheus}}
  dashboard: {enabled: true}
networkPolicy:
  artifactsFrom: [{ipBlock: {cidr: 192.0.2.0/24}}]
  metricsFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
  extraEgress: [{ports: [{port: 5353, protocol: UDP}]}]
serviceAccount:
  annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::111122223333:role/flare"}
podSecurityContext: {runAsUser: null, runAsGroup: null, fsGroup: null}
extraArgs: [--zap-encoder=console]
extraEnv: [{name: TZ, value: UTC}]
podLabels: {team: sun}
podAnnotations: {note: "a: b"}
nodeSelector: {kubernetes.io/arch: arm64}
tolerations: [{key: batch, operator: Exists}]
topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]

# `make image` runs ko through hack/image.sh, which also names the base image.
defaultLdflags:
  - -s -w -X github.com/flare-operator/flare-operator/internal/kube/operator.Version={{.Env.VERSION}}

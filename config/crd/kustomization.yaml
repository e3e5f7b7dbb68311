apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - bases/flare-operator.io_flaredatasets.yaml
  - bases/flare-operator.io_flareforecasts.yaml
  - bases/flare-operator.io_flaremodels.yaml

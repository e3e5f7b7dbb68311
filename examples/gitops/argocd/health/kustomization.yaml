# List this under `components` in the kustomization that installs Argo CD.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: argocd-cm
    behavior: merge
    options:
      disableNameSuffixHash: true
    files:
      - resource.customizations.health.flare-operator.io_FlareDataset=health.lua
      - resource.customizations.health.flare-operator.io_FlareModel=health.lua
      - resource.customizations.health.flare-operator.io_FlareForecast=health.lua

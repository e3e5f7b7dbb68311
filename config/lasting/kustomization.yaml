# What must survive an uninstall. Neither Flux nor Argo CD will prune it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../crd, namespace.yaml, store.yaml]
commonAnnotations:
  argocd.argoproj.io/sync-options: Delete=false,Prune=false
  kustomize.toolkit.fluxcd.io/prune: disabled

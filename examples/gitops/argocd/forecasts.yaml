# The repository that holds these files.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: forecasts
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: main
    path: forecasts
  destination:
    server: https://kubernetes.default.svc
    namespace: space-weather
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    # The first sync may come before the CRDs do.
    retry: {limit: 10}

# Your mirror of flare-operator, and your image of it.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: flare-operator
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/flare-operator.git
    targetRevision: main
    path: charts/flare-operator
    helm:
      valuesObject:
        image:
          repository: registry.example.com/flare-operator
  destination:
    server: https://kubernetes.default.svc
    namespace: flare-system
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]

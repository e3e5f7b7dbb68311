apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../rbac, deployment.yaml, network.yaml]
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: flare-operator
      app.kubernetes.io/instance: flare-operator

# The chart's default installation. An overlay must replace the image registry.invalid/flare-operator.
# To uninstall, delete ../manager alone: deleting this would take the store and every object with it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../lasting, ../manager]

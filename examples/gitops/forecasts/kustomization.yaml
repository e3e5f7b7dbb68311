apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: space-weather
resources: [namespace.yaml, model.yaml, forecast.yaml]

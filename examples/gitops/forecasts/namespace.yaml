apiVersion: v1
kind: Namespace
metadata:
  name: space-weather

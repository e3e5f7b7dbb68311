apiVersion: v2
name: flare-operator
description: Forecasts solar flares from SDO/HMI data, and says when it is all clear.
type: application
version: 0.2.0
appVersion: "0.2.0"
kubeVersion: ">=1.30.0-0"
keywords: [space-weather, solar-flares, forecasting, operator]
annotations:
  artifacthub.io/license: Apache-2.0
  artifacthub.io/operator: "true"

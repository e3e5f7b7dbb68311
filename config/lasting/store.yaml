apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: flare-operator-store
  namespace: flare-system
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi

# Checkpoints, savepoints and high-availability data. An object store does as well.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tidemark-flink
spec:
  # A cluster's default class is usually a disk, which offers no more. To spread the pods over
  # nodes, ask for ReadWriteMany, and add the storageClassName of a class that has it.
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 5Gi

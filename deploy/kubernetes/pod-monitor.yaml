# Has the Prometheus Operator scrape the job's pods. List it in kustomization.yaml.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: tidemark
  # SITE: what your Prometheus's podMonitorSelector asks for.
  labels:
    release: prometheus
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: tidemark
  podMetricsEndpoints:
    - port: metrics
      interval: 15s

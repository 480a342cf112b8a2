# Flink's ports have no login, and whoever reaches them can run code beside the database passwords.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tidemark
spec:
  podSelector: &job
    matchLabels:
      app.kubernetes.io/name: tidemark
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: *job
    # The operator follows the job and takes its savepoints through the REST API.
    - from:
        - namespaceSelector:
            matchLabels:
              # SITE: the operator's namespace.
              kubernetes.io/metadata.name: flink-operator
          podSelector:
            matchLabels:
              app.kubernetes.io/name: flink-kubernetes-operator
      ports:
        - port: 8081
    - from:
        - namespaceSelector:
            matchLabels:
              # SITE: Prometheus's namespace.
              kubernetes.io/metadata.name: monitoring
      ports:
        - port: 9249

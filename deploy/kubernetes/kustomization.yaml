# Write passwords.env beside this file, with SOURCE_PASSWORD=... and WAREHOUSE_PASSWORD=..., then:
#   kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - flink-deployment.yaml
  - network-policy.yaml
  - service-account.yaml
  - storage.yaml
  # With the Prometheus Operator. A cluster without it refuses this kind.
  # - pod-monitor.yaml

# Their names end in a hash of the contents, so a new file or password changes the FlinkDeployment,
# and the operator upgrades the job.
configMapGenerator:
  - name: tidemark-pipeline
    # List each query-file too. They all land in one folder.
    files: [pipeline.yaml]
secretGenerator:
  - name: tidemark-passwords
    envs: [passwords.env]
configurations:
  - name-references.yaml

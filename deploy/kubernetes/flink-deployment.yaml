# For version 1.15 of the Flink Kubernetes Operator. Lines marked SITE need your values.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: tidemark
spec:
  # SITE: built from deploy/docker/Dockerfile, and pushed to where your cluster can pull it.
  image: tidemark:1.2.0
  # v2_3 for an image of Flink 2.3.
  flinkVersion: v1_20
  serviceAccount: tidemark

  job:
    jarURI: local:///opt/flink/usrlib/tidemark.jar
    args: [--pipeline, /etc/tidemark/pipeline.yaml]
    parallelism: 1
    upgradeMode: savepoint

  # The operator replaces the image's conf/. flink-conf/config.yaml gives the reasons for these.
  flinkConfiguration:
    # pipeline.yaml publishes without waiting for a checkpoint.
    execution.checkpointing.interval: 10s
    execution.checkpointing.min-pause: 50ms
    execution.checkpointing.mode: EXACTLY_ONCE
    execution.checkpointing.unaligned.enabled: "false"
    execution.checkpointing.timeout: 1h
    execution.checkpointing.tolerable-failed-checkpoints: "10"
    execution.checkpointing.dir: file:///var/lib/flink/checkpoints
    execution.checkpointing.savepoint-dir: file:///var/lib/flink/savepoints
    execution.checkpointing.num-retained: "2"
    state.backend.type: hashmap
    restart-strategy.type: exponential-delay
    restart-strategy.exponential-delay.initial-backoff: 1s
    restart-strategy.exponential-delay.max-backoff: 30s
    restart-strategy.exponential-delay.reset-backoff-threshold: 10min
    high-availability.type: kubernetes
    high-availability.storageDir: file:///var/lib/flink/ha
    taskmanager.numberOfTaskSlots: "2"
    taskmanager.memory.managed.size: 0m
    metrics.reporter.prometheus.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
    metrics.reporter.prometheus.port: "9249"
    # Without it they would have the JobManager's account, which may create pods.
    kubernetes.taskmanager.service-account: tidemark-taskmanager
    # A job that has ended needs a person, and would only end again.
    kubernetes.operator.job.restart.failed: "false"

  logConfiguration:
    log4j-console.properties: |
      rootLogger.level = INFO
      rootLogger.appenderRef.console.ref = console
      logger.checkpoints.name = org.apache.flink.runtime.checkpoint.CheckpointCoordinator
      logger.checkpoints.level = WARN
      logger.checkpointQueue.name = org.apache.flink.runtime.checkpoint.CheckpointRequestDecider
      logger.checkpointQueue.level = WARN
      logger.metricNames.name = org.apache.flink.metrics.MetricGroup
      logger.metricNames.level = ERROR
      appender.console.type = Console
      appender.console.name = console
      appender.console.layout.type = PatternLayout
      appender.console.layout.pattern = %d{ISO8601_OFFSET_DATE_TIME_HHCMM} %-5level %logger{1} - %notEmpty{[%X{source}] }%message%n

  # The operator lays each of the two templates below over this one.
  podTemplate:
    metadata:
      labels:
        app.kubernetes.io/name: tidemark
      # For a Prometheus that finds pods by annotation. The Prometheus Operator needs pod-monitor.yaml.
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9249"
    spec:
      securityContext:
        runAsUser: 9999
        runAsNonRoot: true
        fsGroup: 9999
      # One node at a time can mount the volume. Remove this if storage.yaml has ReadWriteMany.
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/name: tidemark

  # The JobManager reads the pipeline file, and needs no password.
  jobManager:
    resource:
      cpu: 0.5
      memory: 1024m
    podTemplate:
      spec:
        containers:
          - name: flink-main-container
            ports: &metrics
              - name: metrics
                containerPort: 9249
            # SITE: the JobManager reads the pipeline file, so any ${NAME} in it is set here.
            # env: [{name: SOURCE_HOST, value: oltp.example}]
            volumeMounts:
              - &storage-mount
                name: storage
                mountPath: /var/lib/flink
              - name: pipeline
                mountPath: /etc/tidemark
                readOnly: true
        volumes:
          - &storage
            name: storage
            persistentVolumeClaim:
              claimName: tidemark-flink
          - name: pipeline
            configMap:
              name: tidemark-pipeline

  taskManager:
    resource:
      cpu: 1
      memory: 2048m
    podTemplate:
      spec:
        containers:
          - name: flink-main-container
            ports: *metrics
            envFrom:
              - secretRef:
                  name: tidemark-passwords
            volumeMounts: [*storage-mount]
        volumes: [*storage]

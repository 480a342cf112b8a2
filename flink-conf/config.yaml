# A Flink 1.20 or 2.x session cluster for Tidemark. Copy this folder over Flink's conf/, on every
# machine of the cluster and wherever jobs are submitted: checkpoint and restart settings are taken
# from the submitting side. Lines marked SITE need your values.

# --- Checkpoints ---------------------------------------------------------------------------------

# Facts are published when a checkpoint completes, so this is part of the delay that readers see.
# On an object store, where a checkpoint takes longer, use 1s or more.
execution.checkpointing.interval: 400ms
# Checkpoints that fell due during a long publish would otherwise follow it back to back.
execution.checkpointing.min-pause: 50ms
# Tidemark refuses to start with any other value of these two.
execution.checkpointing.mode: EXACTLY_ONCE
execution.checkpointing.unaligned.enabled: false
# A barrier waits behind a publish, and a load is one publish. Keep this above your longest one.
execution.checkpointing.timeout: 1h
# What a failed checkpoint would have published goes out with the next one.
execution.checkpointing.tolerable-failed-checkpoints: 10

# SITE: storage that every JobManager and TaskManager can reach, and nobody else: checkpoints hold
# rows' values.
execution.checkpointing.dir: file:///var/lib/flink/checkpoints
execution.checkpointing.savepoint-dir: file:///var/lib/flink/savepoints

# The mark that counts is in the warehouse, so nothing is lost with the checkpoints of an ended job.
execution.checkpointing.num-retained: 2
execution.checkpointing.externalized-checkpoint-retention: DELETE_ON_CANCELLATION

# State is the open slice alone, whatever the size of the tables.
state.backend.type: hashmap

# --- Restarts ------------------------------------------------------------------------------------

# Without limit: a fault that needs a person ends the job by itself, whatever is set here.
restart-strategy.type: exponential-delay
restart-strategy.exponential-delay.initial-backoff: 1s
restart-strategy.exponential-delay.max-backoff: 30s
restart-strategy.exponential-delay.reset-backoff-threshold: 10min

# A killed TaskManager is noticed after two missed calls, a silent one after the timeout.
heartbeat.interval: 2s
heartbeat.timeout: 30s

# --- High availability ---------------------------------------------------------------------------

# With NONE, the job must be submitted again after the JobManager is lost. No change is lost.
high-availability.type: zookeeper
# SITE
high-availability.zookeeper.quorum: localhost:2181
high-availability.storageDir: file:///var/lib/flink/ha
high-availability.cluster-id: tidemark
high-availability.zookeeper.client.session-timeout: 30s
high-availability.zookeeper.client.tolerate-suspended-connections: true
# SITE: remove this if ZooKeeper uses Kerberos. Without it, each start logs a failed login.
zookeeper.sasl.disable: true

# --- Network -------------------------------------------------------------------------------------

# SITE: on more than one machine, use addresses that the others can reach. Flink's ports have no
# login, and whoever reaches the REST port can run code beside the database passwords.
jobmanager.rpc.address: localhost
jobmanager.bind-host: localhost
taskmanager.host: localhost
taskmanager.bind-host: localhost
rest.address: localhost
rest.bind-address: localhost
web.submit.enable: false

# --- Size ----------------------------------------------------------------------------------------

parallelism.default: 1
taskmanager.numberOfTaskSlots: 2
jobmanager.memory.process.size: 1g
taskmanager.memory.process.size: 2g
# Only RocksDB and batch jobs use managed memory. This gives it to the heap.
taskmanager.memory.managed.size: 0m

# --- Metrics -------------------------------------------------------------------------------------

# SITE: for Prometheus, uncomment these two lines. The port has no login, and Flink cannot keep it
# to one address: each process takes the first free port of the range, on every interface.
# metrics.reporter.prometheus.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
# metrics.reporter.prometheus.port: 9249-9259
# How stale the REST API's metrics may be. The scripts in deploy/ wait for one of them.
metrics.fetcher.update-interval: 2s

# --- Java 17 -------------------------------------------------------------------------------------

# The parts of the JDK that Flink reflects into.
env.java.opts.all: >-
  --add-opens=java.base/java.io=ALL-UNNAMED
  --add-opens=java.base/java.lang=ALL-UNNAMED
  --add-opens=java.base/java.lang.reflect=ALL-UNNAMED
  --add-opens=java.base/java.net=ALL-UNNAMED
  --add-opens=java.base/java.nio=ALL-UNNAMED
  --add-opens=java.base/java.text=ALL-UNNAMED
  --add-opens=java.base/java.time=ALL-UNNAMED
  --add-opens=java.base/java.util=ALL-UNNAMED
  --add-opens=java.base/java.util.concurrent=ALL-UNNAMED
  --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED
  --add-opens=java.base/java.util.concurrent.locks=ALL-UNNAMED
  --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
  --add-exports=java.base/sun.net.util=ALL-UNNAMED
  --add-exports=java.rmi/sun.rmi.registry=ALL-UNNAMED
  --add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED

# A trial on one machine: SQL Server with a sales table and a warehouse, and Tidemark on Flink.
# In the unpacked distribution, once you accept SQL Server's licence:
#   ACCEPT_EULA=Y SA_PASSWORD=... docker compose -f deploy/docker/compose.yaml up --build
# For the distribution that `mvn -Pflink2 package` builds, also set FLINK_VERSION=2.3.
name: tidemark

x-password: &password "${SA_PASSWORD:?Choose one with 8 or more letters, digits and symbols}"

x-sql-server: &sql-server
  image: mcr.microsoft.com/mssql/server:2022-latest
  platform: linux/amd64

# Flink's ports have no login, and on Linux every user of the host reaches a container's address.
# So Flink's two containers share their network, and listen on its loopback.
x-flink-properties: &flink-properties |
  jobmanager.rpc.address: localhost
  jobmanager.bind-host: localhost
  taskmanager.host: localhost
  taskmanager.bind-host: localhost
  rest.bind-address: localhost

x-tidemark: &tidemark
  build:
    context: ../..
    dockerfile: deploy/docker/Dockerfile
    args:
      FLINK_VERSION: ${FLINK_VERSION:-1.20}
  volumes:
    # Mount each query-file beside it.
    - ./pipeline.yaml:/etc/tidemark/pipeline.yaml:ro
    - flink:/var/lib/flink

services:
  sqlserver:
    <<: *sql-server
    environment:
      ACCEPT_EULA: "${ACCEPT_EULA:?Set it to Y to accept the licence of SQL Server}"
      MSSQL_PID: Developer
      # The Agent runs CDC's capture job.
      MSSQL_AGENT_ENABLED: "true"
      MSSQL_SA_PASSWORD: *password
      SQLCMDPASSWORD: *password
    ports:
      - 127.0.0.1:1433:1433
    volumes:
      - sqlserver:/var/opt/mssql
    healthcheck:
      test:
        - CMD
        - /opt/mssql-tools18/bin/sqlcmd
        - -C
        - -b
        - -U
        - sa
        - -Q
        - >-
          IF NOT EXISTS (SELECT 1 FROM sys.dm_exec_sessions WHERE program_name LIKE 'SQLAgent%')
          OR EXISTS (SELECT 1 FROM sys.databases WHERE state_desc = 'RECOVERING')
          THROW 50000, 'The Agent or a database has not started.', 1
      interval: 5s
      retries: 60

  databases:
    <<: *sql-server
    entrypoint: [/opt/mssql-tools18/bin/sqlcmd, -C, -b, -S, sqlserver, -U, sa, -i, /databases.sql]
    environment:
      SQLCMDPASSWORD: *password
    volumes:
      - ./databases.sql:/databases.sql:ro
    depends_on:
      sqlserver:
        condition: service_healthy

  prepare:
    <<: *tidemark
    working_dir: /etc/tidemark
    entrypoint: [bash, -c, tidemark enable --apply --marker && tidemark init]
    environment:
      SA_PASSWORD: *password
    depends_on:
      databases:
        condition: service_completed_successfully

  # No restart policy: a job that has ended needs a person, and would only end again.
  jobmanager:
    <<: *tidemark
    command:
      - standalone-job
      - --job-classname
      - io.tidemark.flink.TidemarkJob
      - --pipeline
      - /etc/tidemark/pipeline.yaml
    environment:
      FLINK_PROPERTIES: *flink-properties
    ports:
      # Both containers' metrics, where deploy/prometheus/prometheus.yml looks for them.
      - 127.0.0.1:9249:9249
      - 127.0.0.1:9250:9250
    depends_on:
      prepare:
        condition: service_completed_successfully

  taskmanager:
    <<: *tidemark
    command: [taskmanager]
    environment:
      FLINK_PROPERTIES: *flink-properties
      SA_PASSWORD: *password
    network_mode: service:jobmanager
    restart: on-failure
    depends_on:
      jobmanager:
        condition: service_started
        # A JobManager that starts again has a new network.
        restart: true

volumes:
  sqlserver:
  flink:

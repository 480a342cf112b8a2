# Flink with the job, its settings and the tidemark command. Build it in the unpacked distribution:
#   docker build -f deploy/docker/Dockerfile -t tidemark:1.2.0 .
# For the distribution that `mvn -Pflink2 package` builds, add --build-arg FLINK_VERSION=2.3.
ARG FLINK_VERSION=1.20
FROM flink:${FLINK_VERSION}-java17

# The 1.20 image starts as root, and the 2.x image as flink, who may not write to /var/lib.
USER root

COPY --chown=flink:flink flink-conf/ /opt/flink/conf/
# Other containers must reach this one. High availability is for the deployment to turn on.
RUN sed -i -E \
      -e 's/^(.*bind-(host|address)): localhost$/\1: 0.0.0.0/' \
      -e 's/^# (metrics\.reporter\.)/\1/' \
      -e '/^taskmanager\.host:/d' \
      -e '/^high-availability\./d' \
      /opt/flink/conf/config.yaml \
 && install -d -m 700 -o flink -g flink /var/lib/flink

COPY bin/ /opt/tidemark/bin/
COPY lib/ /opt/tidemark/lib/
COPY tidemark.jar /opt/flink/usrlib/
ARG FLINK_VERSION
RUN ls /opt/tidemark/lib/flink-runtime-"${FLINK_VERSION%%.*}".*.jar \
 || { echo "This distribution is not for Flink $FLINK_VERSION. Set FLINK_VERSION." >&2; exit 1; }
ENV PATH=/opt/tidemark/bin:$PATH

# flink, by number, so that Kubernetes can tell that it is not root.
USER 9999:9999

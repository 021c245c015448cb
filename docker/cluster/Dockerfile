# The broker and the front of compose.yaml, from the Debian packages that the tests run.
ARG BASE=debian:12-slim

FROM ${BASE} AS nats
RUN apt-get update && apt-get install -y --no-install-recommends nats-server \
 && rm -rf /var/lib/apt/lists/* \
 && install -d -o 10001 -g 10001 /data
USER 10001:10001
VOLUME /data
ENTRYPOINT ["/usr/sbin/nats-server", "--jetstream", "--store_dir", "/data"]

FROM ${BASE} AS nginx
RUN apt-get update && apt-get install -y --no-install-recommends nginx-light \
 && rm -rf /var/lib/apt/lists/*
COPY nginx.conf /etc/nginx/nginx.conf
COPY nodes-by-name.conf /etc/nginx/nodes.conf
USER 10001:10001
EXPOSE 8080
ENTRYPOINT ["/usr/sbin/nginx", "-p", "/tmp", "-e", "stderr", "-g", "daemon off;"]

# KITH_TOKEN=... docker compose -f docker/cluster/compose.yaml up --build
# Only nginx is published. NATS has no password here, since only the nodes share its network.
name: kith-cluster

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs:
    - /tmp
  cap_drop:
    - ALL
  security_opt:
    - no-new-privileges:true

x-nats: &nats
  <<: *confined
  build:
    context: .
    target: nats
  networks:
    - brokers

x-kith: &kith
  <<: *confined
  build:
    context: ../..
    dockerfile: docker/Dockerfile
  environment:
    KITH_TOKEN: "${KITH_TOKEN:?set KITH_TOKEN to the secret that clients will send}"
    KITH_NATS: nats://nats1:4222,nats://nats2:4222,nats://nats3:4222
  networks:
    brokers:
    nodes:
      # nginx finds whichever nodes are running under this one name.
      aliases:
        - nodes
  depends_on:
    - nats1
    - nats2
    - nats3
  stop_grace_period: 2m

services:
  nats1:
    <<: *nats
    command: >-
      --name nats1 --cluster_name kith --cluster nats://0.0.0.0:6222
      --routes nats://nats2:6222,nats://nats3:6222
    volumes:
      - nats1:/data
  nats2:
    <<: *nats
    command: >-
      --name nats2 --cluster_name kith --cluster nats://0.0.0.0:6222
      --routes nats://nats1:6222,nats://nats3:6222
    volumes:
      - nats2:/data
  nats3:
    <<: *nats
    command: >-
      --name nats3 --cluster_name kith --cluster nats://0.0.0.0:6222
      --routes nats://nats1:6222,nats://nats2:6222
    volumes:
      - nats3:/data
  kith1:
    <<: *kith
    command: serve --advertise http://kith1:8080
    volumes:
      - kith1:/data
  kith2:
    <<: *kith
    command: serve --advertise http://kith2:8080
    volumes:
      - kith2:/data
  nginx:
    <<: *confined
    build:
      context: .
      target: nginx
    ports:
      - "127.0.0.1:8080:8080"
    networks:
      - nodes
    depends_on:
      - kith1
      - kith2
    ulimits:
      nofile: 65536

networks:
  brokers:
    internal: true
  nodes:

volumes:
  nats1:
  nats2:
  nats3:
  kith1:
  kith2:

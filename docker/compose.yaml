# KITH_TOKEN=... docker compose -f docker/compose.yaml up --build
name: kith
services:
  kith:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: kith
    environment:
      KITH_TOKEN: "${KITH_TOKEN:?set KITH_TOKEN to the secret that clients will send}"
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - worlds:/data
    restart: unless-stopped
    # A clean stop takes a snapshot of each world. Being killed loses nothing but that.
    stop_grace_period: 2m
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
volumes:
  worlds:

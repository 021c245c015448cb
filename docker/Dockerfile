# From the project's root: docker build -f docker/Dockerfile -t kith .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
RUN apt-get update && apt-get install -y --no-install-recommends make
WORKDIR /src
COPY Makefile ./
RUN make deps
# With .git, from which the build takes the engines of earlier rules.
COPY . .
RUN make -j"$(nproc)" deb

FROM ${BASE}
COPY --from=build /src/build/kith_*.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/kith_*.deb curl \
 && rm -rf /tmp/kith_*.deb /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin kith \
 && install -d -o kith -g kith /data
USER 10001:10001
WORKDIR /data
VOLUME /data
# Listening beyond loopback needs a token: give KITH_TOKEN or KITH_TOKEN_FILE.
ENV KITH_DATA=/data KITH_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=2m \
    CMD curl -fsS "http://127.0.0.1:${KITH_LISTEN##*:}/healthz" || exit 1
ENTRYPOINT ["kith"]
CMD ["serve"]

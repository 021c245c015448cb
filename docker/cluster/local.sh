#!/usr/bin/env bash
# Usage: local.sh KITH FOLDER PORT
# Runs what compose.yaml does as processes on loopback, until it is interrupted. nginx listens on
# PORT, the nodes on the next two ports, and NATS on the six after those. Their data and logs stay
# in FOLDER. The first line on standard output is nginx's URL, once worlds can be made.
set -euo pipefail
kith=$1 port=$3
mkdir -p "$2/nginx"
folder=$(realpath "$2")

running=()
start() {
    "${@:2}" >>"$folder/$1.log" 2>&1 &
    running=($! "${running[@]}")
}
stop() {
    for process in "${running[@]}"; do
        if kill "$process" 2>/dev/null; then wait "$process" || true; fi
    done
}
fail() {
    echo "$1: see $folder/*.log" >&2
    exit 1
}
trap stop EXIT
trap 'exit 0' INT TERM

at() { echo "127.0.0.1:$((port + $1))"; }

for n in 1 2 3; do
    start "nats$n" nats-server --jetstream --store_dir "$folder/nats$n" --name "nats$n" \
        --addr 127.0.0.1 --port $((port + 2 + n)) \
        --cluster_name kith --cluster "nats://$(at $((5 + n)))" \
        --routes "nats://$(at 6),nats://$(at 7),nats://$(at 8)"
done
for n in 1 2; do
    start "kith$n" "$kith" serve --data "$folder/kith$n" --listen "$(at $n)" \
        --nats "nats://$(at 3),nats://$(at 4),nats://$(at 5)"
done
here=$(dirname "$0")
sed "s/listen 8080/listen $(at 0)/" "$here/nginx.conf" >"$folder/nginx/nginx.conf"
sed "s/127.0.0.1:8081 /$(at 1) /; t; s/127.0.0.1:8082 /$(at 2) /" "$here/nodes-by-address.conf" \
    >"$folder/nginx/nodes.conf"
start nginx nginx -p "$folder/nginx" -e stderr -c nginx.conf \
    -g "daemon off; user $(id -un) $(id -gn);"

has_joined() {
    curl -s --noproxy '*' --max-time 2 -H "Authorization: Bearer ${KITH_TOKEN:-}" \
        "http://$(at "$1")/metrics" | grep -x 'kith_cluster_nodes [2-9]' >/dev/null
}
until has_joined 1 && has_joined 2; do
    for process in "${running[@]}"; do
        kill -0 "$process" 2>/dev/null || fail "A process did not start"
    done
    ((SECONDS < 60)) || fail "The cluster did not form"
    sleep 0.2
done
echo "http://$(at 0)"
echo "The nodes are at http://$(at 1) and http://$(at 2). Ctrl-C stops them all." >&2
wait

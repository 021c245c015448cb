#!/usr/bin/env bash
# Usage: many-worlds.sh BUILD stored [WORLDS] | many-worlds.sh BUILD waking
# Measures a server of its own whose worlds are mostly closed, and removes its data afterwards.
# The status is 1 if a target is missed. See docs/operations/load-testing.md.
set -euo pipefail
build=$1
data=$(mktemp -d "$build/many.XXXXXX")
server=

milliseconds() { date +%s%3N; }

start() {
    exec 3< <(exec "$build/kith" serve --data "$data/worlds" --listen 127.0.0.1:0 "$@" 2>>"$data/log")
    server=$!
    read -r url <&3
}

stop() {
    [ -z "$server" ] || { kill "$server" && wait "$server"; }
    server=
}

trap 'stop || true; rm -rf "$data"' EXIT

count_listed() {
    local after='' page count=0
    while page=$(curl -fsS "$url/v1/worlds?limit=10000${after:+&after=$after}"); do
        count=$((count + $(jq '.worlds | length' <<<"$page")))
        after=$(jq -r '.next // ""' <<<"$page")
        [ -n "$after" ] || break
    done
    echo "$count"
}

# The worlds are copies of one file.
store_worlds() {
    "$build/kith" generate --people 5 >"$data/small.json"
    start "$data/small.json" --speed 0
    stop
    seq -f "$data/worlds/load-many-%.0f.db" 0 $(($1 - 1)) | while mapfile -t -n 500 copies && ((${#copies[@]})); do
        tee "${copies[@]}" <"$data/worlds/small.db" >/dev/null
    done
    "$build/stock" "$data/worlds" small
    rm "$data/worlds/small.db"
}

stored() {
    local count=$1 began listening peak found
    store_worlds "$count"
    began=$(milliseconds)
    start
    listening=$(($(milliseconds) - began))
    "$build/kith-load" "$url" --worlds "$count" --reuse load-many --at-once 200 --followers 0 --rate 0 --seconds 20
    found=$(count_listed)
    peak=$(awk '/VmHWM/ { print int($2 * 1024 / 1e6) }' "/proc/$server/status")
    echo "Listens after $listening ms (at most 1000); $peak MB (under 500); $found of $count worlds listed"
    ((listening <= 1000 && peak < 500 && found == count))
}

# Each town is visited once a second, and closes within a quarter of one.
waking() {
    start --close-after 0
    "$build/kith-load" "$url" --worlds 10 --at-once 2 --followers 0 --world town --advance 43200 --rate 10 \
        --seconds 20 --max-p99 100
}

case $2 in
stored) stored "${3:-100000}" ;;
waking) waking ;;
*) exit 2 ;;
esac

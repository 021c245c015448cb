#!/usr/bin/env bash
# Usage: serve-and-load.sh BUILD [options of kith-load]
# Runs kith-load against a server of its own, whose data is removed afterwards. If MEMORY_CAP is
# set, the server may allocate at most that many bytes.
set -euo pipefail
build=$1
shift
data=$(mktemp -d "$build/load.XXXXXX")
echo '{}' >"$data/empty.json"
exec 3< <(exec prlimit ${MEMORY_CAP:+"--data=$MEMORY_CAP"} "$build/kith" serve "$data/empty.json" --data "$data" --listen 127.0.0.1:0 --speed 0)
server=$!
trap 'kill "$server"; wait "$server" || true; rm -rf "$data"' EXIT
read -r url <&3
"$build/kith-load" "$url" "$@"

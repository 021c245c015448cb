#!/usr/bin/env bash
# The checks that docker/package.mk runs. The first argument names one.
set -euo pipefail

work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT

# Serves from an empty folder, as a new user would, and sets `url`.
start() {
    exec 3< <(cd "$(mktemp -d -p "$work")" && exec "$1" serve --listen 127.0.0.1:0 --log-format text)
    server=$!
    read -r url <&3
}

stop() {
    kill "$server"
    wait "$server"
    server=
}

serves_the_town() {
    start "$1"
    curl -sSf "$url/v1/worlds/town/advance" -d '{"minutes": 60}' | jq -e '.people > 0 and .cursor > 0'
    curl -sSf "$url/" | grep -i '<html' >/dev/null
    stop
}

installed() {
    local root="$work/a root"
    "$MAKE" -s install DESTDIR="$root" PREFIX=/opt/kith
    serves_the_town "$root/opt/kith/bin/kith"
    grep -x 'ExecStart=/opt/kith/bin/kith serve' "$root/opt/kith/lib/systemd/system/kith.service"
    "$MAKE" -s uninstall DESTDIR="$root" PREFIX=/opt/kith
    [ -z "$(find "$root" -type f)" ]
}

packaged() {
    dpkg-deb --field "$1" Depends | grep libsqlite3
    dpkg-deb --extract "$1" "$work/root"
    zgrep -c '^.SS kith serve' "$work/root/usr/share/man/man1/kith.1.gz"
    serves_the_town "$work/root/usr/bin/kith"
}

# The program is moved and its sources removed, since it must need nothing of them.
unpacked() {
    tar --extract --file "$1" --directory "$work"
    env -u MAKEFLAGS make -s -j"$(nproc)" -C "$work"/kith-* OPT=-O0 PREFIX="$work/prefix" install >/dev/null
    rm -r "$work"/kith-*
    serves_the_town "$work/prefix/bin/kith"
}

metrics() {
    start "$2"
    curl -sSf "$url/v1/worlds/town/advance" -d '{"minutes": 60}' >/dev/null
    curl -sS "$url/v1/worlds/absent" >/dev/null
    curl -sSf "$url/metrics" >"$work/metrics"
    grep -F 'kith_refusals_total{status="404"} 1' "$work/metrics"
    "$1" check metrics <"$work/metrics"
    stop
}

"$@"

#!/usr/bin/env bash
# The checks that docker/package.mk runs. The first argument names one.
# KITH is the program that was built in the checkout.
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

# Builds the docs' example outside the checkout, against the library under this root and prefix.
# shellcheck disable=SC2016
links_the_example() {
    local lib="$1$2/lib" flags
    sed -n '/^```c$/,/^```$/{/^```/!p}' docs/guide/library.md >"$work/day.c"
    ln -s "$1" "$work/sysroot"
    read -ra flags < <(PKG_CONFIG_PATH="$lib/pkgconfig" PKG_CONFIG_SYSROOT_DIR="$work/sysroot" pkg-config --cflags --libs kith)
    (cd "$work" && cc -Wall -Werror day.c "${flags[@]}" -o day)
    [ "$(LD_LIBRARY_PATH="$lib" "$work/day" <server/worlds/town.json | tail -n 1 | jq .hash)" = \
        "$("$1$2/bin/kith" run town --days 1 --json | jq .hash)" ]
    [ -z "$(nm -gj --defined-only "$lib/libkith.a" | sed '/^kith_/d; /:$/d; /^$/d')" ]
    [ -z "$(nm -Dj --defined-only "$lib/libkith.so" | sed '/^kith_/d; /^_/d')" ]
    [ -z "$(objdump -p "$lib/libkith.so" | sed '/NEEDED/!d; /libjansson\|libm\.\|libc\.\|ld-linux/d')" ]
}

# A program has the engines of the one that was built here.
has_the_engines() {
    [ "$("$1" --version)" = "$("$KITH" --version)" ]
}

installed() {
    local root="$work/a root"
    "$MAKE" -s install DESTDIR="$root" PREFIX=/opt/kith
    serves_the_town "$root/opt/kith/bin/kith"
    grep -x 'ExecStart=/opt/kith/bin/kith serve' "$root/opt/kith/lib/systemd/system/kith.service"
    links_the_example "$root" /opt/kith
    "$MAKE" -s uninstall DESTDIR="$root" PREFIX=/opt/kith
    [ -z "$(find "$root" ! -type d)" ]
}

packaged() {
    dpkg-deb --field "$1" Depends | grep libsqlite3
    dpkg-deb --extract "$1" "$work/root"
    zgrep -c '^.SS kith serve' "$work/root/usr/share/man/man1/kith.1.gz"
    serves_the_town "$work/root/usr/bin/kith"
    has_the_engines "$work/root/usr/bin/kith"
}

# The program is moved and its sources removed, since it must need nothing of them.
unpacked() {
    tar --extract --file "$1" --directory "$work"
    env -u MAKEFLAGS make -s -j"$(nproc)" -C "$work"/kith-* OPT=-O0 PREFIX="$work/prefix" install >/dev/null
    rm -r "$work"/kith-*
    serves_the_town "$work/prefix/bin/kith"
    has_the_engines "$work/prefix/bin/kith"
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

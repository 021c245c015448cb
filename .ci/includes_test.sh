#!/usr/bin/env bash
# Runs includes.sh on small made-up trees: a sound one, and that one with each kind of bad include.
set -euo pipefail
check=$(realpath "$(dirname "$0")/includes.sh")
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT

add() {
    mkdir -p "$tree/$(dirname "$1")"
    echo "#include $2" >>"$tree/$1"
}

add core/kernel/a.c '"core/base/a.h"'
add core/modules/map/a.c '"core/modules/map/paths/a.h"'
add core/modules/map/paths/a.c '"core/modules/map/a.h"'
add core/modules/map/paths/a.c '"core/modules/mind/a.h"'
add storage/journal/a.c '"core/kith.h"'
add server/runner/a.c '"storage/journal/a.h"'
add server/cli/a.c '"api/api.h"'
add api/api.c '"api/routes/a.h"'
add api/routes/a.c '"api/http/a.h"'
add api/routes/a.c '"core/kernel/module.h"'
add api/http/a.c '"server/runner/a.h"'
add api/http/a.c '<stdio.h>'
"$check" "$tree"

# FOLDER HEADER MESSAGE
refused() {
    add "$1/bad.c" "$2"
    if said=$("$check" "$tree") || [[ $said != *"$3"* ]]; then
        echo "$1 including $2 should fail with \"$3\", but the check said: $said"
        exit 1
    fi
    rm "$tree/$1/bad.c"
}

refused api/http '"api/routes/a.h"' 'in a cycle'
refused server/runner '"server/cli/a.h"' 'in a cycle'
refused core/modules/mind/parts '"core/modules/map/a.h"' 'in a cycle'
refused core/base '"storage/base/a.h"' 'core uses only core'
refused storage/journal '"server/process/a.h"' 'storage uses only core'
refused api/routes '"storage/base/a.h"' 'api does not use storage'
refused api/routes '<storage/base/a.h>' 'api does not use storage'
refused server/cluster '"api/http/a.h"' 'only server/cli and server/load use api'
refused server/cli '"core/kernel/world.h"' 'private to core'
refused api/routes '"core/base/../kernel/world.h"' 'plain path'

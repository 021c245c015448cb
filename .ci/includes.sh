#!/usr/bin/env bash
# Checks that includes follow the layers in docs/internals/architecture.md, and that no folders
# include each other in a cycle. Prints each fault. Usage: includes.sh [ROOT]
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

# A line for each include of the project's own files: "FILE LINE HEADER".
includes=$(grep -rnE --include='*.[ch]' '^\s*#\s*include\s*("|<(core|storage|server|api)/)' \
    core storage server api | sed -E 's/^([^:]*):([0-9]*):[^"<]*["<]([^">]*).*/\1 \2 \3/' | sort)

layer_faults() {
    awk '
        function fault(why) { print $1 ":" $2 ": includes " $3 ", but " why }
        $3 !~ /^(core|storage|server|api)\// || $3 ~ /\.\.?\// {
            fault("a header is named by its plain path from the root, outside tests/"); next
        }
        $1 ~ /^core\// && $3 !~ /^core\// { fault("core uses only core"); next }
        $1 ~ /^storage\// && $3 !~ /^(core|storage)\// { fault("storage uses only core"); next }
        $1 ~ /^api\// && $3 ~ /^storage\// { fault("api does not use storage") }
        $3 ~ /^api\// && $1 !~ /^(api|server\/cli|server\/load)\// {
            fault("only server/cli and server/load use api")
        }
        $1 !~ /^core\// && $3 ~ /^core\// &&
            $3 !~ /^core\/(kith\.h$|base\/|schema\/|history\/|kernel\/(module|world_file)\.h$|modules\.h$|modules\/[a-z]*\/limits\.h$)/ {
            fault("that header is private to core")
        }' <<<"$includes"
}

# A module counts as one folder, with its subfolders.
cycle_faults() {
    awk '
        function folder(path) {
            if (match(path, /^core\/modules\/[^\/]*\//))
                return substr(path, 1, RLENGTH - 1)
            sub(/\/[^\/]*$/, "", path)
            return path
        }
        { print folder($1), folder($3) }' <<<"$includes" |
        LC_ALL=C tsort 2>&1 >/dev/null |
        sed 's/.*input contains a loop:/these folders include each other in a cycle:/; s/^tsort:/   /'
}

faults=$(layer_faults; cycle_faults || true)
[ -z "$faults" ] || { echo "$faults"; exit 1; }

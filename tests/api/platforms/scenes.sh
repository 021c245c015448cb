#!/usr/bin/env bash
# Plays every golden scene through another platform's build, and compares its hash with KITH's.
#
#     scenes.sh KITH PLAYER...
#
# PLAYER is given the world file and the minutes to run, reads lines of "TIME METHOD ARGS" with the
# time in millionths, and prints what kith_hash answers.
set -euo pipefail
kith=$1
shift

passed=0
while read -r name world minutes inputs; do
    wanted=$("$kith" run "$world" --minutes "$minutes" --inputs "$inputs" --json </dev/null | jq -r .hash)
    found=$(jq -r '"\(.t * 1e6 | round) \(.method) \(.args // {} | tojson)"' "$inputs" | "$@" "$world" "$minutes" | jq -r .hash)
    if [ "$found" != "$wanted" ]; then
        echo "$name has the hash $found, not $wanted"
        exit 1
    fi
    passed=$((passed + 1))
done < <(jq -r 'to_entries[] | "\(.key) \(.value | "\(.world) \(.minutes) \(.inputs // "/dev/null")")"' tests/core/golden/scenes.json)
[ "$passed" -gt 0 ]
echo "$passed scenes have their hashes"

#!/usr/bin/env bash
# The past of five worlds, as the `kith` on PATH tells it.
#
#     past.sh record ARCHIVE    Makes the worlds, and packs their files with their answers.
#     past.sh tell URL NAME     Prints a digest of each answer about that world's first days.
#
# A chronicle is worded by the latest world of the rules that its events ran under. So with
# SAME_RULES set, where that world has moved on, it is asked for as it was.
set -Eeuo pipefail
here=$(realpath "$(dirname "$0")")

# Every world ends at this minute, with its rules. `loaded` begins at minute 1500.
END=3000

post() {
    curl -sSf "$@" >/dev/null
}

tell() {
    local world="$1/v1/worlds/$2" a b from=0 token
    read -r a b < <(curl -sSf "$world/people?at=1600" | jq -r '[.people[0, 1].id] | join(" ")')
    if [ "$2" = loaded ]; then from=1501; fi
    token=$(curl -sSf "$world/tokens" -d "{\"role\": \"player\", \"person\": \"$a\", \"rate\": 1000}" | jq -r .token)
    curl -sSf "$world" | jq -r '"uid \(.uid), from minute \(.earliest)"'
    # A page of events ends with the present cursor and time, which are not of the past.
    ask() {
        local path=$1
        if [[ $path == chronicle* && $path != *at=* ]]; then path+=${SAME_RULES:+"&at=$END"}; fi
        echo "$1 $(curl -sSf "${@:2}" "$world/$path" | sed 's/,"next":[0-9]*,"t":[0-9.]*}$//; s/,"landmarks":{.*}}$/}/' | sha256sum)"
    }
    local span="since=$from&until=$END"
    for path in "events?after=0&$span&limit=1000000" "events?after=0&$span&type=bree:*&who=$b" \
        "people?at=1600" "people/$a?at=2500" "exchanges?at=2000" "state?at=2881" "state?at=$END" \
        "looks/hash?at=2999" "save?at=1600" "chronicle?$span" "chronicle?$span&read=threads" \
        "chronicle?$span&who=$a&min=0.7" "chronicle?since=1600&until=2400&read=tell&at=2500"; do
        ask "$path"
    done
    # The first release could not explain a world that began from a saved game.
    if [ "$2" != loaded ]; then ask "explain?a=$a&b=$b&until=$END"; fi
    for path in "events?after=0&$span&limit=1000000" "chronicle?$span" "people?at=2500"; do
        ask "$path" -H "Authorization: Bearer $token"
    done
}

start() {
    exec 3< <(exec kith serve --data "$1" --listen 127.0.0.1:0 --speed 0 "${@:2}" 2>/dev/null)
    server=$!
    read -r url <&3
}

# NAME MINUTE: goes to that minute, with an input on the way.
live() {
    local world="$url/v1/worlds/$1" now
    now=$(curl -sSf "$world" | jq .t)
    post "$world/advance" -d "{\"minutes\": $(($2 - now - 50))}"
    post "$world/inputs/fact" -d "{\"key\": \"reached\", \"value\": $2}"
    post "$world/advance" -d '{"minutes": 50}'
}

record() {
    local work worlds
    work=$(mktemp -d)
    cd "$work"
    trap 'kill "$server"' ERR
    start served town
    worlds="$url/v1/worlds"
    post -X PUT "$worlds/killed" --data-binary "@$here/../../fuzz/world.json"
    live killed 1500
    post -X POST "$worlds/killed/snapshots"
    post "$worlds/killed/forks" -d '{"name": "forked", "at": 1480}'
    curl -sSf "$worlds/killed/save" | post -X PUT "$worlds/loaded" --data-binary @-
    for name in town killed forked loaded; do live $name $END; done
    mkdir data
    kith backup killed data/backup.db --data served >/dev/null
    kill -KILL "$server"
    wait "$server" || true
    cp served/killed.db served/killed.db-wal data/

    cp data/backup.db served/
    start served
    for name in town killed backup forked loaded; do
        tell "$url" $name >$name.answers
        curl -sSf "$url/v1/worlds/$name/log" >$name.jsonl
    done
    kill "$server"
    wait "$server"
    cp served/{town,forked,loaded}.db data/
    tar --create --gzip --file "$1" --sort=name --owner=0 --group=0 data ./*.answers ./*.jsonl
    rm -r "$work"
}

"$@"

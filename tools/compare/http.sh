#!/usr/bin/env bash
# usage: tools/compare/http.sh CAIRN RATING_FILE [SECONDS]
#
# Times `cairn serve` with wrk on loopback, beside the same query in process. Needs wrk and jq.
set -euo pipefail

cairn=${1:?usage: tools/compare/http.sh CAIRN RATING_FILE [SECONDS]}
seconds=${3:-5}
script=$(dirname "${BASH_SOURCE[0]}")/http.lua
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -r "$work"' EXIT

"$cairn" import "$work/store" "$2" >/dev/null 2>&1
"$cairn" export "$work/store" --json | shuf -n 50000 --random-source="$2" >"$work/ratings"
"$cairn" recommend "$work/store" --all -n 1 --json >"$work/users"
start=$(date +%s%N)
"$cairn" recommend "$work/store" --all --json >/dev/null
printf '%-44s %8d a second\n' 'recommendations in process, every core' \
  $(($(wc -l <"$work/users") * 1000000000 / ($(date +%s%N) - start)))

"$cairn" serve "$work/store" --listen 127.0.0.1:0 2>"$work/log" &
until url=$(grep -so 'http://.*' "$work/log"); do sleep 0.1; done

# usage: load LABEL CONNECTIONS METHOD FILE
load() {
  printf '%-44s%s\n' "$1" "$(wrk -t 1 -c "$2" -d "$seconds" -s "$script" "$url" -- "$3" "$4" |
    sed -n 's/^=//p')"
}
# usage: ask LABEL FILE PATH, where jq fills in the path from each line of the file
ask() {
  jq -r "@uri \"$3\"" "$work/$2" | shuf --random-source="$work/ratings" >"$work/paths"
  load "$1, 1 connection" 1 GET "$work/paths"
  load "$1, 16 connections" 16 GET "$work/paths"
}

ask similar ratings '/v1/items/\(.item)/similar'
ask audience ratings '/v1/items/\(.item)/audience'
ask predictions ratings '/v1/users/\(.user)/predictions/\(.item)'
ask neighbors users '/v1/users/\(.user)/neighbors'
ask recommendations users '/v1/users/\(.user)/recommendations'

# Each user takes another's rating, so that most writes are new.
jq -sc '[., reverse] | transpose[] | [.[0] + {user: .[1].user, timestamp: null}]' \
  "$work/ratings" >"$work/writes"
load 'single ratings beside those, 1 connection' 1 POST "$work/writes" &
load 'recommendations beside those, 16 connections' 16 GET "$work/paths"
wait $!
load 'single ratings, 1 connection' 1 POST "$work/writes"
load 'single ratings, 16 connections' 16 POST "$work/writes"

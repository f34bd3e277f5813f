#!/usr/bin/env bash
# usage: tools/bench/compare/http.sh CAIRN RATING_FILE [SECONDS [LOADS]]
#
# Times `cairn serve` with wrk on loopback, on one thread and on all, beside the same query in
# process. Each load runs for SECONDS, and LOADS is a regular expression that picks them by label.
# Needs wrk, jq, and cairn-bench in the folder of CAIRN.
set -euo pipefail

cairn=${1:?usage: tools/bench/compare/http.sh CAIRN RATING_FILE [SECONDS [LOADS]]}
bench=$(dirname "$(command -v "$cairn")")/cairn-bench
seconds=${3:-2}
loads=${4:-.}
script=$(dirname "${BASH_SOURCE[0]}")/http.lua
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -r "$work"' EXIT

"$cairn" import "$work/imported" "$2" >/dev/null 2>&1
"$cairn" export "$work/imported" --json | shuf -n 50000 --random-source="$2" >"$work/ratings"
"$cairn" audience "$work/imported" 'no such item' -n 4000000000 --json >"$work/users" 2>/dev/null
# Each user takes another's rating, so that most writes are new.
jq -sc '[., reverse] | transpose[] | [.[0] + {user: .[1].user, timestamp: null}]' \
  "$work/ratings" >"$work/writes"

# usage: in_process THREADS WORKLOAD RATE, where jq works the rate out from the workload's report
in_process() {
  "$bench" --store "$work/imported" --threads "$1" --benchmark_filter="^$2/cairn" \
    --benchmark_out="$work/report" >/dev/null 2>&1
  printf '%-45s %8d a second\n' "$2 in process" "$(jq ".benchmarks[0] | $3 | round" "$work/report")"
}
# usage: load LABEL CONNECTIONS METHOD FILE
load() {
  [[ $1 =~ $loads ]] || return 0
  printf '%-45s%s\n' "$1" "$(wrk -t 1 -c "$2" -d "$seconds" -s "$script" "$url" -- "$3" "$4" |
    sed -n 's/^=//p')"
}
# usage: ask LABEL FILE PATH, where jq fills in the path from each line of the file
ask() {
  jq -r "@uri \"$3\"" "$work/$2" | shuf --random-source="$work/ratings" >"$work/paths"
  load "$1, 1 connection" 1 GET "$work/paths"
  load "$1, 16 connections" 16 GET "$work/paths"
}

# usage: serve_and_load THREADS
serve_and_load() {
  rm -rf "$work/store" "$work/log"
  cp -r "$work/imported" "$work/store"
  "$cairn" serve "$work/store" --threads "$1" --listen 127.0.0.1:0 2>"$work/log" &
  local server=$!
  until url=$(grep -so 'http://.*' "$work/log"); do
    kill -0 "$server" || { cat "$work/log" >&2 && exit 1; }
    sleep 0.1
  done

  ask similar ratings '/v1/items/\(.item)/similar'
  ask audience ratings '/v1/items/\(.item)/audience'
  ask predictions ratings '/v1/users/\(.user)/predictions/\(.item)'
  ask neighbors users '/v1/users/\(.user)/neighbors'
  ask recommendations users '/v1/users/\(.user)/recommendations'

  load 'writes beside reads, 1 connection' 1 POST "$work/writes" &
  load 'reads beside writes, 16 connections' 16 GET "$work/paths"
  wait $!
  load 'single ratings, 1 connection' 1 POST "$work/writes"
  load 'single ratings, 16 connections' 16 POST "$work/writes"
  kill "$server"
  wait "$server"
}

echo 'On one thread'
in_process 1 recommend '1e6 / .real_time'
serve_and_load 1
echo "On $(nproc) threads"
in_process "$(nproc)" recommend_all .users
serve_and_load "$(nproc)"

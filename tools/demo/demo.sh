#!/usr/bin/env bash
# Imports a sample into a temporary store, recommends, adds a rating and shows the list change.
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "usage: $0 PATH_TO_CAIRN" >&2
  exit 2
fi
binary=$(realpath "$(command -v "$1" || echo "$1")")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$(dirname "$0")/films.csv" "$folder"
cd "$folder"

# step COMMENT ARGUMENT...: shows a command as it would be typed, then runs it.
step() {
  printf '\n# %s\n$ cairn' "$1"
  shift
  for argument in "$@"; do
    if [[ $argument == *' '* ]]; then printf " '%s'" "$argument"; else printf ' %s' "$argument"; fi
  done
  echo
  "$binary" "$@"
}

step "Load a small sample. The films are real; the users and their ratings are made up." \
  import films.cairn films.csv
step "The user newcomer has rated one film so far." \
  export films.cairn --user newcomer
step "That is enough for a personal list." \
  recommend films.cairn newcomer -n 5
step "Add one rating. It is on disk when the command returns, and nothing is retrained." \
  rate films.cairn newcomer "Spirited Away" 5
step "The list has changed." \
  recommend films.cairn newcomer -n 5
step "These are the users behind it." \
  neighbors films.cairn newcomer -n 3

#!/usr/bin/env bash
# usage: check_exports.sh SHARED_LIBRARY STATIC_LIBRARY
#
# Fails unless the shared library exports its API and nothing else.
set -euo pipefail

symbols=$(nm --dynamic --defined-only --demangle --format=just-symbols "$1")
echo "$(wc -l <<<"$symbols") symbols are exported"
grep -q '^cairn::Store::recommend(' <<<"$symbols"
grep -q '^typeinfo for cairn::Error$' <<<"$symbols"

names=$(sed -E 's/^(typeinfo|typeinfo name|vtable) for //' <<<"$symbols")
if grep -v '^cairn::' <<<"$names"; then
  echo "Those symbols are not Cairn's" >&2
  exit 1
fi
if grep -E '^cairn::[a-z_]+::' <<<"$names" | grep -v '^cairn::options::'; then
  echo "Those symbols are internal" >&2
  exit 1
fi

# The static library shows every function that is defined outside the inner namespaces.
if nm --defined-only --demangle "$2" | sed -n 's/^[0-9a-f]* T //p' | grep '^cairn::' |
  grep -vE '^cairn::[a-z_]+::' | grep -vxF "$symbols"; then
  echo "Those functions are missing from cmake/exports.map" >&2
  exit 1
fi

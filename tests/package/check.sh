#!/usr/bin/env bash
# usage: check.sh installed BUILD_FOLDER | check.sh fetched
#
# Builds and runs the README's example outside the checkout, against both installed libraries
# or against the last commit through FetchContent.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(realpath "$here/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp "$here/CMakeLists.txt" "$scratch"
awk '/^```cpp$/ { inside = 1; next } inside && /^```/ { exit } inside' "$root/README.md" \
  >"$scratch/example.cpp"

case $1 in
  installed)
    cmake --install "$2" --prefix "$scratch/prefix"
    cd "$scratch"
    # The package must still work after it is moved.
    mv prefix moved
    moved/bin/cairn init empty.cairn --scale 1:5
    ldd moved/bin/cairn | grep -F "$scratch/moved/"
    "$here/check_exports.sh" "$(find moved -name libcairn.so)" "$(find moved -name libcairn.a)"
    cmake -B static -DCMAKE_PREFIX_PATH="$scratch/moved" -DCAIRN_TARGET=static
    cmake --build static
    (cd static && ./example)
    if ldd static/example | grep libcairn; then exit 1; fi
    cmake -B build -DCMAKE_PREFIX_PATH="$scratch/moved"
    ;;
  fetched)
    cd "$scratch"
    cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
      -DCAIRN_REPOSITORY="file://$root" -DCAIRN_COMMIT="$(git -C "$root" rev-parse HEAD)"
    # Cairn is optimised although this project names no build type.
    grep -q -- '-O3 .*/crn/' build/compile_commands.json
    ;;
esac

cmake --build build --parallel "$(nproc)"
build/example

#!/usr/bin/env bash
# usage: check_pip.sh wheel|folder|git BUILD_FOLDER WERROR
#
# Installs the package with pip: from a wheel, from the checkout, or from its last commit. It needs a
# Python that has scikit-build-core: the one that tools/run puts in the build folder, or python3.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(realpath "$here/../..")
python=$2/pip-tools/bin/python
[[ -x $python ]] || python=python3
if ! "$python" -c 'import pip, scikit_build_core' 2>/dev/null; then
  echo "Skipped: $python lacks pip or scikit-build-core"
  exit 77
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH
export PYTHONDONTWRITEBYTECODE=1
export SKBUILD_BUILD_DIR=$scratch/build CMAKE_ARGS="-DCAIRN_WERROR=$3 ${CMAKE_ARGS:-}"
# CMake's own choice. scikit-build-core would take Python's g++, which ccache holds apart.
export CXX=${CXX:-c++}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

"$python" -m venv --without-pip "$scratch/clean"
clean=$scratch/clean/bin/python
packages=$("$clean" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
offline=(--no-index --no-build-isolation)

cd "$root"
case $1 in
  wheel)
    "$python" -m pip wheel "${offline[@]}" --wheel-dir "$scratch" .
    "$python" -m pip --python "$clean" install --no-index "$scratch"/cairn-*.whl
    ;;
  folder) "$python" -m pip install "${offline[@]}" --target "$packages" . ;;
  git) "$python" -m pip install "${offline[@]}" --target "$packages" "git+file://$root" ;;
esac
rm -rf "$SKBUILD_BUILD_DIR"

# From the checkout, whose folders must not hide the package.
"$clean" "$here/installed.py" "$scratch/films.cairn"
"$clean" -c 'import cairn; cairn.Scale("1:5")'

# That Python's NumPy and pandas are usually later ones than the other tests see.
if "$python" -c 'import pandas, pytest' 2>/dev/null; then
  PYTHONPATH=$packages "$python" -m pytest -q -p no:cacheprovider \
    --ignore "$here/stubs_test.py" "$here"
fi

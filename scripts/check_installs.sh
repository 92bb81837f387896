#!/usr/bin/env bash
# Installs the last commit in each way that users may, into clean environments outside the
# checkout, and runs the main job in each. Arguments are Pythons; the first makes all but the wheel.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
(($#)) || set -- python3

# check LABEL PYTHON SOURCE [the main job's arguments]
check() {
  rm -rf env && "$2" -m venv env
  env/bin/python -m pip install --quiet --disable-pip-version-check "$3"
  printf '%s: ' "$1" && env/bin/python "$root/scripts/main_job.py" "${@:4}"
}

git clone --quiet "$root" clone
"$1" -m venv tools
tools/bin/python -m pip install --quiet --disable-pip-version-check build
tools/bin/python -m build --sdist --outdir sdist clone >/dev/null
sdist=$(echo "$work"/sdist/*.tar.gz)

for python in "$@"; do
  rm -rf wheel env && "$python" -m venv env
  env/bin/python -m pip wheel --quiet --no-deps --no-cache-dir --wheel-dir wheel "$sdist"
  check wheel "$python" "$(echo wheel/*.whl)"
done
check "git URL" "$1" "git+file://$root"
PIP_NO_CACHE_DIR=1 check sdist "$1" "$sdist"
# The reference needs python-mecab-ko, which has wheels only up to Python 3.12.
PIP_NO_CACHE_DIR=1 CC=false CXX=false check "no compiler" "$1" "$sdist" --no-compiler

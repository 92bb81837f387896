#!/usr/bin/env bash
# Installs the last commit in each way that users may, into clean environments outside the
# checkout, and runs the main job in each. Arguments are Pythons, the oldest first. Each gets a
# wheel. The last also gets the newest libraries, and the first gets all other installs.
# EXTRAS=all,probes adds PyTorch to the runs on the lowest and the newest versions.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
(($#)) || set -- python3
extras=${EXTRAS:-all}
export PIP_DISABLE_PIP_VERSION_CHECK=1
unset PYTHONPATH

new_env() { rm -rf env && "$1" -m venv env; }
install() { env/bin/python -m pip install --quiet --no-compile "$@"; }
build_wheel() {
  rm -rf wheel
  env/bin/python -m pip wheel --quiet --no-deps --no-cache-dir --wheel-dir wheel "$@" "$sdist"
  wheel=$(echo wheel/*.whl)
}

# main_job LABEL [the main job's arguments]
main_job() { printf '%s: ' "$1" && env/bin/python "$root/scripts/main_job.py" "${@:2}"; }

# with_extras LABEL [pip's arguments]
with_extras() {
  install "${@:2}" "${wheel}[$extras]"
  env/bin/python -m pip freeze | tr _ - | grep -if <(sed 's/==.*/==/; s/^/^/' lowest.txt) | xargs
  main_job "$1, with extras" --extras
}

git clone --quiet "$root" clone
new_env "$1" && install build
env/bin/python -m build --sdist --outdir sdist clone >/dev/null
sdist=$(echo "$work"/sdist/*.tar.gz)
"$1" clone/scripts/lowest_versions.py >lowest.txt

if "$1" -c 'import sys; sys.exit(sys.version_info >= (3, 12))'; then
  new_env "$1" && install --constraint lowest.txt setuptools pybind11
  build_wheel --no-build-isolation
  new_env "$1" && install --constraint lowest.txt "$wheel"
  main_job "lowest versions"
  with_extras "lowest versions" --constraint lowest.txt
else
  echo "lowest versions: not checked, since they have no wheels past Python 3.11" >&2
fi

for python in "$@"; do
  new_env "$python" && build_wheel && install "$wheel"
  main_job wheel
done
with_extras "newest versions" # in the last Python's environment, where pip chose the newest

new_env "$1" && install "git+file://$root"
main_job "git URL"
new_env "$1" && install --no-cache-dir "$sdist"
main_job sdist
# The reference needs python-mecab-ko, which has wheels only up to Python 3.12.
new_env "$1" && CC=false CXX=false install --no-cache-dir "$sdist"
main_job "no compiler" --no-compiler

#!/usr/bin/env bash
# Builds the native module for other platforms, and runs kotok there. See docs/platforms.md.
#
#     scripts/check_platforms.sh [--all] [windows] [arm] [clang] [-- PYTEST_ARGUMENTS]
#
# With no platform, it checks all three. --all runs more tests. After --, it runs only pytest.
# It needs Debian 12 on x86-64, and installs missing packages with apt. Windows needs micromamba.
# KOTOK_PLATFORMS_DIR keeps downloads and objects between runs (default: build/platforms).
# KOTOK_PYTHON is a Python 3.11 that has this checkout installed (default: that of .venv).
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
cache=$(realpath -m "${KOTOK_PLATFORMS_DIR:-build/platforms}")

platforms=() runs_all=false pytest_arguments=()
while (($#)); do
  case $1 in
    windows | arm | clang) platforms+=("$1") ;;
    --all) runs_all=true ;;
    --) pytest_arguments=("${@:2}") && break ;;
    *) echo "unknown argument $1; give windows, arm, clang or --all" >&2 && exit 2 ;;
  esac
  shift
done
((${#platforms[@]})) || platforms=(windows arm clang)

say() { echo "== $platform: $*" >&2; }

apt_install() {
  local package missing=() sudo
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  sudo=$([[ $EUID == 0 ]] || echo sudo)
  $sudo apt-get update -qq
  $sudo apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

pip_install() {
  "$python" -m pip install --quiet --disable-pip-version-check --no-compile --no-warn-conflicts "$@"
}

# Installs the wheels that kotok and its tests need. The arguments go to pip.
install_libraries() {
  local wanted
  wanted=$(
    sed -n '/^install_requires/,/^$/s/^  *\([^;]*\).*/\1/p' setup.cfg
    cat scripts/platforms/test-requirements.txt
  )
  [[ $wanted != "$(cat "$work/libraries/installed.txt" 2>/dev/null)" ]] || return 0
  say "installing libraries"
  rm -rf "$work/libraries"
  pip_install --target "$work/libraries" --python-version 3.11 --only-binary :all: "$@" \
    --requirement <(echo "$wanted")
  echo "$wanted" >"$work/libraries/installed.txt"
}

# A file keeps its time unless its content changed, so make rebuilds no more than it must.
copy_changes() {
  rsync --recursive --checksum --delete --mkpath --exclude __pycache__ --exclude '*.so' \
    --exclude '*.pyd' "$@"
}

# Installs kotok into $site. The first argument is the module's file name; the rest go to make.
install_kotok() {
  say "building"
  copy_changes --exclude /resources kotok/ "$site/kotok"
  copy_changes resources/ "$site/kotok/resources"
  copy_changes kotok/cpp/ "$work/build/cpp"
  copy_changes tests scripts pyproject.toml "$work/checkout"
  make --silent --keep-going --jobs "${KOTOK_JOBS:-$(nproc)}" --directory "$work/build" \
    --file "$root/scripts/platforms/module.mk" PYBIND11="$pybind11_headers" "${@:2}"
  cp "$work/build/module.bin" "$site/kotok/$1"
}

# Other libraries' plugins would take seconds to load. The tests need xdist only for its mark.
run_pytest() {
  PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 run_python -m pytest -p xdist.plugin -p no:cacheprovider "$@"
}

# The platform's file defines set_up, run_python, and the lists quick_tests and more_tests.
check_platform() {
  work=$cache/$platform
  site="$work/설치 폴더" # like the home folder of many users
  mkdir -p "$work"
  # shellcheck source=/dev/null
  source "scripts/platforms/$platform.sh"
  set_up
  cd "$work/checkout"
  if ((${#pytest_arguments[@]})); then
    run_pytest "${pytest_arguments[@]}"
    return
  fi

  say "the same ids"
  run_python scripts/platforms/same_ids.py check ../../expected_ids.json
  if $runs_all || [[ $platform != arm ]]; then # it is slow under QEMU
    say "the main job"
    run_python scripts/main_job.py
  fi
  say "tests"
  local tests=("${quick_tests[@]}")
  if $runs_all; then tests+=("${more_tests[@]}"); fi
  KOTOK_TEST_EXAMPLES=${KOTOK_TEST_EXAMPLES:-10} run_pytest -q "${tests[@]}"
}

platform=host
apt_install make rsync
python=${KOTOK_PYTHON:-$root/.venv/bin/python}
[[ -n ${KOTOK_PYTHON:-} ]] || scripts/install.sh
if ! "$python" -c 'import sys; sys.exit(sys.version_info[:2] != (3, 11))'; then
  echo "$python is not Python 3.11, as the other platforms' is; set KOTOK_PYTHON" >&2
  exit 1
fi
pybind11_headers=$cache/pybind11/pybind11/include
[[ -d $pybind11_headers ]] || pip_install --target "$cache/pybind11" "pybind11>=2.13"
if ((${#pytest_arguments[@]} == 0)); then
  PYTHONPATH=$root "$python" scripts/platforms/same_ids.py write "$cache/expected_ids.json"
fi

# Each process would compile all that it imports, which is slow under an emulator.
unset PYTHONDONTWRITEBYTECODE
failed=()
for platform in "${platforms[@]}"; do
  # Bash ignores -e inside the left side of ||, so the status is read afterwards.
  set +e
  (set -e && check_platform)
  status=$?
  set -e
  ((status == 0)) || failed+=("$platform")
done
if ((${#failed[@]})); then
  echo "Failed: ${failed[*]}" >&2
  exit 1
fi
echo "Passed: ${platforms[*]}"

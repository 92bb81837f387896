#!/usr/bin/env bash
# Fuzzes what kotok parses under AddressSanitizer and UBSan, then runs its threads under
# ThreadSanitizer. The argument is the seconds for each fuzzer. It needs Linux and GCC.
# Inputs and findings stay in build/fuzz; add each finding to tests/sanitizers/test_fuzzing.py.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-60}
python=${KOTOK_PYTHON:-$PWD/.venv/bin/python}
"$python" -c 'import kotok, pytest' 2>/dev/null || scripts/install.sh test
"$python" -m pip install --quiet --disable-pip-version-check "atheris>=3" "pybind11>=2.13"
python_headers=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
pybind11_headers=$("$python" -c 'import pybind11; print(pybind11.get_include())')

# A copy of the package in build/$1, with a module of its own.
build() {
  local folder=build/$1 flags="-std=c++17 -O1 -g1 -fPIC -pthread -fvisibility=hidden -fsanitize=$2 -fno-sanitize-recover=all"
  echo "Building with -fsanitize=$2" >&2
  rm -rf "$folder" && mkdir -p "$folder" && cp -r kotok resources "$folder"
  rm -f "$folder"/kotok/*.so
  # shellcheck disable=SC2086
  (
    cd "$folder/kotok/cpp"
    # Optimizing the bindings would double the time of the build.
    { echo "-O0 module.cpp" && printf '%s\n' *.cpp | grep -vx module.cpp; } |
      xargs -P "$(nproc)" -L 1 g++ $flags -I"$python_headers" -I"$pybind11_headers" -c
    g++ $flags -shared ./*.o -o ../_native.so
  )
}

# Python is not built with a sanitizer, so the runtime is loaded first, with the C++ library whose
# exceptions it must see.
run() {
  local folder=$1 runtime
  runtime="$(g++ -print-file-name="lib$1.so") $(g++ -print-file-name=libstdc++.so)"
  shift
  PYTHONPATH=build/$folder:tests:tests/support PYTHONMALLOC=malloc \
    setarch -R env LD_PRELOAD="$runtime" "$python" "$@"
}

fuzz() {
  local log=build/fuzz/$1.log
  run asan tests/sanitizers/fuzz.py "$1" "build/fuzz/$1" -max_total_time="$seconds" -timeout=60 \
    -len_control=0 -rss_limit_mb=4096 -artifact_prefix="build/fuzz/$1-" 2>"$log" >&2 ||
    { tail -n 60 "$log" >&2 && return 1; }
  echo "$1: $(grep '^Done' "$log")"
}

build asan address,undefined
export ASAN_OPTIONS=detect_leaks=0:max_allocation_size_mb=1024 python seconds
export -f run fuzz
mkdir -p build/fuzz
printf '%s\n' text analysis tokenizer_file tokenizer_fields dictionary user_words strategy |
  xargs -P "$(nproc)" -n 1 bash -c 'fuzz "$0"'

build tsan thread
TSAN_OPTIONS=halt_on_error=1:suppressions=tests/sanitizers/thread_sanitizer.supp \
  run tsan tests/sanitizers/threaded_paths.py
echo "threads: no race"

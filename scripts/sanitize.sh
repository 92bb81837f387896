#!/usr/bin/env bash
# Fuzzes what kotok parses under AddressSanitizer and UBSan, then runs its threads under
# ThreadSanitizer. The argument is the seconds for each fuzzer. It needs Linux and GCC.
# Inputs and findings stay in build/fuzz; add each finding to tests/test_fuzzing.py.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-60}
python=${KOTOK_PYTHON:-$PWD/.venv/bin/python}
"$python" -c 'import atheris, pybind11' 2>/dev/null || scripts/install.sh test,fuzz

# A copy of the package in build/$1, with a module of its own.
build() {
  local folder=build/$1 flags="-std=c++17 -O1 -g1 -fPIC -pthread -fvisibility=hidden -fsanitize=$2 -fno-sanitize-recover=all"
  echo "Building with -fsanitize=$2" >&2
  rm -rf "$folder" && mkdir -p "$folder" && cp -r kotok resources "$folder"
  rm -f "$folder"/kotok/*.so
  # shellcheck disable=SC2046,SC2086
  (
    cd "$folder/kotok/cpp"
    printf '%s\n' ./*.cpp | xargs -P "$(nproc)" -n 1 g++ $flags $("$python" -m pybind11 --includes) -c
    g++ $flags -shared ./*.o -o ../_native.so
  )
}

# Python is not built with a sanitizer, so the runtime is loaded first, with the C++ library whose
# exceptions it must see.
run() {
  local folder=$1 runtime
  runtime="$(g++ -print-file-name="lib$1.so") $(g++ -print-file-name=libstdc++.so)"
  shift
  PYTHONPATH=build/$folder PYTHONMALLOC=malloc setarch -R env LD_PRELOAD="$runtime" "$python" "$@"
}

build asan address,undefined
export ASAN_OPTIONS=detect_leaks=0:max_allocation_size_mb=1024
mkdir -p build/fuzz
for target in text tokenizer_file tokenizer_fields dictionary user_words strategy; do
  log=build/fuzz/$target.log
  run asan tests/fuzz.py "$target" "build/fuzz/$target" -max_total_time="$seconds" -timeout=60 \
    -len_control=0 -rss_limit_mb=4096 -artifact_prefix="build/fuzz/$target-" 2>"$log" >&2 ||
    { tail -n 60 "$log" >&2 && exit 1; }
  echo "$target: $(grep '^Done' "$log")"
done

build tsan thread
TSAN_OPTIONS=halt_on_error=1 run tsan tests/threaded_paths.py
echo "threads: no race"

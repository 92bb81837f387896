# Part of check_platforms.sh: a MinGW build, in conda-forge's Python for Windows, under Wine.

quick_tests=(
  tests/util/test_{atomic_write,folder_lock}.py
  tests/cli/test_windows_console.py
  tests/packing/test_packing.py
)
more_tests=(
  tests/util/test_{child_process,progress}.py
  tests/cli/test_{faults,overwriting}.py
  tests/core/test_files.py
  tests/corpus/test_corpus.py
  tests/packing/test_{manifest,windows}.py
  tests/tokenizer/test_processes.py
  # This one needs transformers, which is not installed here.
  --deselect "tests/cli/test_overwriting.py::test_each_command_refuses_its_input[export -t tok.json"
)

set_up() {
  apt_install wine wine64 g++-mingw-w64-x86-64-posix locales
  if [[ ! -f $work/python/python.exe ]]; then
    say "installing Python"
    micromamba create --quiet --yes --root-prefix "$work/mamba" --prefix "$work/python" \
      --platform win-64 --override-channels --channel conda-forge python=3.11
  fi
  install_libraries --platform win_amd64

  # MinGW's GCC may put an AVX2 value on the stack without aligning it (GCC bug 54412).
  install_kotok _native.pyd CXX=x86_64-w64-mingw32-g++-posix \
    COMPILE="-isystem $work/python/include -DMS_WIN64 -Wa,-mbig-obj,-muse-unaligned-vector-move" \
    LINK="-s -static $work/python/python311.dll"

  x86_64-w64-mingw32-gcc-posix -shared -o "$work/python/bcryptprimitives.dll" \
    scripts/platforms/process_prng.c

  # Wine takes its code pages from the locale. A Korean locale gives CP949, as Korean Windows has.
  if [[ ! -d $work/locales/ko_KR.UTF-8 ]]; then
    mkdir -p "$work/locales"
    localedef --inputfile ko_KR --charmap UTF-8 "$work/locales/ko_KR.UTF-8"
  fi
  printf '%s\n' "$(windows_path "$site")" "$(windows_path "$work/libraries")" |
    iconv --to-code CP949 >"$work/python/Lib/site-packages/kotok.pth"

  # Wine's server and services would otherwise start and stop again for each command.
  mkdir -p "$work/wine"
  in_wine wineserver --persistent
  trap 'in_wine wineserver --kill' EXIT
  in_wine wine wineboot >"$work/wine.log" 2>&1
  # Wine 8 calls itself Windows 7, but its pipes work as in Windows 10. multiprocessing would hang.
  in_wine wine reg add 'HKCU\Software\Wine' /v Version /d win10 /f >>"$work/wine.log" 2>&1
  run_python -c 'import locale; assert locale.getencoding() == "cp949", locale.getencoding()'
}

windows_path() { echo "Z:${1//\//\\}"; }

# Wine must not offer to download Mono or Gecko. Its own C runtime lacks functions that NumPy needs,
# so it loads Microsoft's, which comes with Python.
# Without its drivers (winedevice), looking at a file takes a fraction of the time.
in_wine() {
  env -u PYTHONPATH -u PYTHONUTF8 -u PYTHONIOENCODING -u PYTHONUNBUFFERED -u DISPLAY \
    LOCPATH="$work/locales" LC_ALL=ko_KR.UTF-8 WINEPREFIX="$work/wine" WINEDEBUG=-all \
    WINEDLLOVERRIDES="mscoree,mshtml,winedevice.exe=;ucrtbase=n,b" "$@"
}

# Python cannot use every kind of file as a standard stream under Wine, but pipes work.
run_python() {
  : | in_wine wine "$work/python/python.exe" -u "$@" 2>&1 | "$python" -u -c \
    'for line in open(0, encoding="cp949", errors="replace"): print(line, end="")'
}

# Part of check_platforms.sh: a build with Clang and libc++, which is what macOS uses.

quick_tests=(tests/core/test_native.py)
more_tests=(tests/analyzers/test_lattice.py)

set_up() {
  apt_install clang libc++-dev libc++abi-dev
  install_libraries
  local python_headers
  python_headers=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
  # MSVC lacks GCC's extensions, which -Wpedantic finds. A thread on macOS has only a 512 KB stack.
  install_kotok _native.so CXX="clang++ -stdlib=libc++" \
    COMPILE="-fPIC -isystem $python_headers -Wpedantic -Wframe-larger-than=65536"

  # This Python has no packages, so the only kotok that it can import is the one in $site.
  [[ -x $work/python/bin/python ]] || "$python" -m venv --without-pip "$work/python"
}

run_python() { PYTHONPATH=$site:$work/libraries "$work/python/bin/python" "$@"; }

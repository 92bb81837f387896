# Part of check_platforms.sh: a cross build for aarch64, in Debian's arm64 Python, under QEMU.

quick_tests=(tests/analyzers/test_lattice.py::test_sentences)
more_tests=(tests/analyzers/test_lattice.py tests/core/test_native.py)

set_up() {
  apt_install g++-aarch64-linux-gnu qemu-user
  [[ -x $work/system/usr/bin/python3.11 ]] || unpack_python
  install_libraries --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64
  install_kotok _native.so CXX=aarch64-linux-gnu-g++ \
    COMPILE="-fPIC -isystem $work/system/usr/include/python3.11 -idirafter $work/system/usr/include"

  # With -0, this script becomes sys.executable. So child processes run under QEMU too.
  cat >"$work/python" <<END
#!/bin/sh
export PYTHONHOME="$work/system/usr"
exec $(command -v qemu-aarch64) -cpu neoverse-n1 -L "$work/system" -0 "$work/python" \\
  "$work/system/usr/bin/python3.11" "\$@"
END
  chmod +x "$work/python"
  run_python -c 'import platform; assert platform.machine() == "aarch64"'
}

# apt gets a state of its own here, so that this machine's packages stay as they are.
unpack_python() {
  say "installing Python"
  local state=$work/apt package
  mkdir -p "$state/lists/partial" "$state/archives/partial"
  touch "$state/status"
  local apt=(
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$state"
    -o Dir::State::status="$state/status" -o Dir::Cache="$state"
  )
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends python3.11 libpython3.11-dev libstdc++6
  for package in "$state"/archives/*.deb; do
    dpkg-deb --extract "$package" "$work/unpacked"
  done
  mv "$work/unpacked" "$work/system"
}

run_python() { PYTHONPATH=$site:$work/libraries "$work/python" "$@"; }

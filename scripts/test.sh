#!/usr/bin/env bash
# Installs kotok and its test tools into .venv, and runs the everyday tests. With --all, it also
# installs PyTorch, Ray, a JDK and a browser, and runs every test. Other arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

# KoNLPy's taggers need Java, and the report's tests need a browser and a font with Hangul.
install_system_packages() {
  local packages=() sudo
  [[ -n ${JAVA_HOME:-} ]] || command -v java >/dev/null || packages+=(default-jdk-headless)
  command -v chromium chromium-browser google-chrome >/dev/null || packages+=(chromium)
  [[ -n $(fc-list :lang=ko 2>/dev/null) ]] || packages+=(fontconfig fonts-nanum)
  ((${#packages[@]})) || return 0

  # This never asks for a password: without the packages, their tests skip.
  sudo=$([[ $EUID == 0 ]] || echo "sudo -n")
  echo "Installing ${packages[*]}" >&2
  { $sudo apt-get update -qq && $sudo apt-get install -qq -y "${packages[@]}"; } >/dev/null ||
    echo "Could not install ${packages[*]}, so some tests will skip" >&2
}

export KOTOK_STRICT_BUILD=1
if [[ " $* " == *" --all "* ]]; then
  scripts/install.sh test-all,lint
  install_system_packages
else
  scripts/install.sh test
fi

# The tests start many processes, and each would compile all that it imports.
unset PYTHONDONTWRITEBYTECODE
.venv/bin/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadgroup "$@"

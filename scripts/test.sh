#!/usr/bin/env bash
# Installs kotok and its test tools into .venv, and runs the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
KOTOK_STRICT_BUILD=1 scripts/install.sh test,lint

# KoNLPy's taggers need Java, and the report's tests a browser and a font with Hangul.
packages=()
[[ -n ${JAVA_HOME:-} ]] || command -v java >/dev/null || packages+=(default-jdk-headless)
command -v chromium chromium-browser google-chrome >/dev/null || packages+=(chromium)
[[ -n $(fc-list :lang=ko 2>/dev/null) ]] || packages+=(fontconfig fonts-nanum)

# This never asks for a password: without the packages, their tests skip.
if ((${#packages[@]})); then
  sudo=$([[ $EUID == 0 ]] || echo "sudo -n")
  echo "Installing ${packages[*]}" >&2
  { $sudo apt-get update -qq && $sudo apt-get install -qq -y "${packages[@]}"; } >/dev/null ||
    echo "Could not install ${packages[*]}, so some tests will skip" >&2
fi

# The tests start hundreds of processes, and each would compile all that it imports.
unset PYTHONDONTWRITEBYTECODE
.venv/bin/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal "$@"

#!/usr/bin/env bash
# Installs this checkout into .venv with the given extras, such as test,lint.
# PYTHON picks the interpreter for a new .venv.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
  python=${PYTHON:-python3}
  if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
    echo "kotok needs Python 3.10 or newer; name one, as in PYTHON=python3.12" >&2
    exit 1
  fi
  "$python" -m venv .venv
fi

# pip would build the native module again each time. So the stamp file has a line for each set of
# extras that was installed from these very sources.
stamp=.venv/kotok.stamp
sources=$(echo "${KOTOK_STRICT_BUILD:-}" | cat - setup.* pyproject.toml kotok/cpp/* | cksum)
installed=$(grep -sF "$sources:" "$stamp" || true)
if grep -qxF "$sources:${1:-}" <<<"$installed" &&
  .venv/bin/python -c 'import kotok._native' 2>/dev/null; then
  exit 0
fi

echo "Installing kotok into .venv (the native module takes a minute to build)" >&2
# Python compiles the few modules that are used; doing them all now takes minutes.
.venv/bin/python -m pip install --quiet --disable-pip-version-check --no-compile \
  --editable ".${1:+[$1]}"
printf '%s\n' "$installed" "$sources:${1:-}" >"$stamp"

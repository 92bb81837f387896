#!/usr/bin/env bash
# Installs kotok and its test tools into .venv, and runs the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
KOTOK_STRICT_BUILD=1 scripts/install.sh test,lint
.venv/bin/python -m pytest "$@"

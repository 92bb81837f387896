#!/usr/bin/env bash
# Saves what users can store with a release, and its public names and flags, as test fixtures.
# The argument is the release's commit. Commit the new folder in tests/data/releases.
set -euo pipefail
cd "$(dirname "$0")/.."
commit=$(git rev-parse --short=7 "${1:?give the commit of the release}^{commit}")
fixtures=$PWD/tests/data/releases/$commit
if [[ -e $fixtures ]]; then
  echo "$commit is frozen already, and its fixtures must never be written again" >&2
  exit 1
fi

python=${KOTOK_PYTHON:-$PWD/.venv/bin/python}
# The fixtures hold every analyzer, so this needs spaCy and a JDK too.
"$python" -c 'import spacy' 2>/dev/null || scripts/install.sh test-all,lint
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The fixtures must come from the release's own code, not from this checkout's.
mkdir "$work/source" "$work/fixtures"
git archive "$commit" | tar -x -C "$work/source"
"$python" -m pip install --quiet --disable-pip-version-check --no-deps \
  --target "$work/release" "$work/source"
tests=$PWD/tests
export PYTHONPATH=$work/release:$tests/support
(cd "$work/fixtures" && "$python" "$tests/compatibility/freezing.py" "$work/release")

mkdir -p "$(dirname "$fixtures")"
mv "$work/fixtures" "$fixtures"
echo "Froze $commit in $fixtures"

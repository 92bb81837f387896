"""Runs one target under libFuzzer: `fuzz.py TARGET FOLDER [libFuzzer's options]`."""

import sys
import warnings
from pathlib import Path

import atheris

name, folder, *options = sys.argv[1:]

# Coverage of the Python code guides the search. The native module is watched by the sanitizers.
with atheris.instrument_imports(include=["kotok"]):
    from fuzz_targets import TARGETS, seeds

    inputs = seeds(TARGETS[name])

warnings.simplefilter("ignore")
Path(folder).mkdir(parents=True, exist_ok=True)
for number, data in enumerate(inputs):
    Path(folder, f"seed-{number}").write_bytes(data)
atheris.Setup([sys.argv[0], folder, *options], TARGETS[name])
atheris.Fuzz()

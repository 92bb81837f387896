"""Checks an install of kotok: it loads, encodes, trains, saves, packs, and runs the command.

With --no-compiler, it expects the Python reference in place of the native module.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import kotok
from kotok._util import native_module

TEXT = "학교에서도 만났다"
IDS = [5437, 4250, 307, 9245, 287]

assert Path(__file__).resolve().parents[1] not in Path(kotok.__file__).parents, "not an install"
assert native_module.is_built() == ("--no-compiler" not in sys.argv)

tok = kotok.load("mecab+bpe-32k")
assert tok.encode(TEXT) == tok.standalone().encode(TEXT) == tok.align(TEXT).ids == IDS
assert tok.encode_batch([TEXT] * 2000, 2) == [IDS] * 2000

sample = Path(__file__).resolve().parents[1] / "tests" / "data" / "sample.txt"
with tempfile.TemporaryDirectory() as folder:
    saved = Path(folder, "내 tokenizer.json")
    command = [sys.executable, "-m", "kotok", "train", str(sample), "-q", "-o", str(saved)]
    subprocess.run([*command, "-s", "mecab-nouns+bpe-700"], check=True, cwd=folder)
    mine = kotok.load(saved)
    assert mine.decode(mine.encode(f"{TEXT} 🍜\n")) == f"{TEXT} 🍜\n"
    assert mine.decode(kotok.pack([TEXT], mine, Path(folder, "shards"))[0]) == TEXT

print(f"kotok {kotok.__version__} works on Python {sys.version.split()[0]}")

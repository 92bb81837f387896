"""Checks an install of kotok, with a job that uses each library that kotok depends on.

With --no-compiler, it expects the Python reference in place of the native module. With --extras, it
also runs the exports and all else that the extra `all` brings.
"""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import openpyxl

import kotok
from kotok._util import native_module

ROOT = Path(__file__).resolve().parents[1]
SAMPLE = ROOT / "tests" / "data" / "sample.txt"
TEXT = "학교에서도 만났다"
IDS = [5437, 4250, 307, 9245, 287]
REVIEWS = ["배송이 빨라요, 또 살게요", "맛이 너무 없어요", "다시는 안 살 것 같아요"]


def run_command(*arguments: object) -> str:
    """Run it with no other program on PATH, as on a slim image. It must print no message."""
    command = [sys.executable, "-m", "kotok", *map(str, arguments)]
    env = {**os.environ, "PATH": os.path.dirname(sys.executable)}
    result = subprocess.run(command, capture_output=True, encoding="utf-8", env=env)
    messages = result.stderr.splitlines()
    if not native_module.is_built():
        messages = [line for line in messages if "native module did not load" not in line]
    assert (result.returncode, messages) == (0, []), result.stderr
    return result.stdout


def check_encoding() -> None:
    tok = kotok.load("mecab+bpe-32k")
    assert tok.encode(TEXT) == tok.standalone().encode(TEXT) == tok.align(TEXT).ids == IDS
    assert tok.encode_batch([TEXT] * 2000, 2) == [IDS] * 2000
    assert tok.model_input([TEXT]).input_ids.tolist() == [IDS]
    assert "학교" in run_command("explain", TEXT, "-t", "mecab+bpe-32k")


def check_training() -> None:
    run_command("train", SAMPLE, "-s", "mecab-nouns+bpe-700", "-q", "-o", "내 tokenizer.json")
    mine = kotok.load("내 tokenizer.json")
    assert mine.decode(mine.encode(f"{TEXT} 🍜\n")) == f"{TEXT} 🍜\n"
    assert mine.decode(kotok.pack([TEXT], mine, "shards")[0]) == TEXT

    # This corpus is long enough for worker processes.
    Path("long.txt").write_bytes(SAMPLE.read_bytes() * 500)
    in_python = ("-s", "regex+bpe-900", "--pattern", r"\w+")
    run_command("train", "long.txt", *in_python, "--threads", 2, "-q", "-o", "t.json")
    assert kotok.load("t.json").vocab_size == 900


def check_reading() -> None:
    rows = [["번호", "후기"], *([str(number), text] for number, text in enumerate(REVIEWS))]
    csv_lines = [f'{number},"{text}"\r\n' for number, text in rows]
    Path("reviews.csv").write_bytes("".join(csv_lines).encode("cp949"))

    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.worksheets[0].append(row)
    workbook.save("reviews.xlsx")

    records = json.dumps([{"후기": text} for text in REVIEWS], indent=2).encode()
    Path("reviews.json").write_bytes(records)
    zstd_module = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    Path("reviews.json.zst").write_bytes(importlib.import_module(zstd_module).compress(records))

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", kotok.KotokWarning)  # kotok says which encoding it chose
        for name in ("reviews.csv", "reviews.xlsx", "reviews.json", "reviews.json.zst"):
            assert list(kotok.Corpus(name, column="후기")) == REVIEWS, name


def main() -> None:
    assert ROOT not in Path(kotok.__file__).parents, "not an install"
    assert native_module.is_built() == ("--no-compiler" not in sys.argv)
    checks = [check_encoding, check_training, check_reading]
    if "--extras" in sys.argv:
        import extras_job

        checks += extras_job.CHECKS
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            for check in checks:
                check()
        finally:
            os.chdir(ROOT)  # Windows cannot delete the current folder
    print(f"kotok {kotok.__version__} works on Python {sys.version.split()[0]}")


if __name__ == "__main__":
    main()

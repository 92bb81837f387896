"""Kiwi's own trainer, whose byte-level BPE keeps to morphemes but encodes with no analyzer."""

import subprocess
import sys
from collections.abc import Iterable

from kotok._util.atomic_write import temporary_folder
from kotok.errors import KotokError

KIWI_PEER = "kiwi-bpe-trainer"


def train_kiwi_peer(lines: Iterable[str], size: int, threads: int) -> bytes:
    """Return its tokenizer.json. It runs as a command, so that a crash fails only this cell."""
    with temporary_folder() as folder:
        corpus, output = folder / "corpus.txt", folder / "tokenizer.json"
        with corpus.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
        options = f"--vocab-size {size} --pretokenize j e vcp xsv --num-workers {threads}"
        result = subprocess.run(
            [sys.executable, "-m", "kiwipiepy.bpe_trainer", corpus, output, *options.split()],
            capture_output=True,
            cwd=folder,
        )
        if result.returncode or not output.exists():
            last_line = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise KotokError(
                f"Kiwi's trainer ended with status {result.returncode} ({last_line[-200:]}); "
                "try more text or another size"
            )
        return output.read_bytes()

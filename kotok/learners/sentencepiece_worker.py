"""Runs sentencepiece's trainer. As a program, it reads settings and rows, and writes the model."""

import io
import json
import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any


def train(rows: Iterable[str], settings: Mapping[str, Any]) -> bytes:
    """Return the model file. Each row is `text<TAB>count`, and rows may be in any order."""
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=_sort_rows(rows), model_writer=model, **settings
    )
    return model.getvalue()


def _sort_rows(rows: Iterable[str]) -> Iterator[str]:
    # No text has a NUL. So with a NUL in place of the tab, rows sort as their texts do.
    waiting = sorted((row.replace("\t", "\0") for row in rows), reverse=True)
    while waiting:  # each row is freed as sentencepiece takes it
        yield waiting.pop().replace("\0", "\t").replace(" ", "▁")


def _exit_with_parent(parent_id: int) -> None:
    while os.getppid() == parent_id:
        time.sleep(1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, args=(os.getppid(),), daemon=True).start()
    lines = (line[:-1].decode() for line in sys.stdin.buffer)
    parent_settings = json.loads(next(lines))
    sys.stdout.buffer.write(train(lines, parent_settings))

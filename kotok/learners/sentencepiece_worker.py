"""Runs sentencepiece's trainer. As a program, it reads settings and rows, and writes the model."""

import io
import json
import sys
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


if __name__ == "__main__":
    lines = (line[:-1].decode() for line in sys.stdin.buffer)
    parent_settings = json.loads(next(lines))
    sys.stdout.buffer.write(train(lines, parent_settings))

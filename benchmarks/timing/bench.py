"""The texts and the tokenizers that all sections use."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from peers import train_sentencepiece
from sentencepiece import SentencePieceProcessor

import kotok

MAIN = "mecab+bpe-32k"
NOUNS = "mecab-nouns+bpe-32k"
STANDALONE = "standalone form"
PLAIN = "eojeol+bpe-32k"
VOCAB_SIZE = 32_000
CHILD = Path(__file__).with_name("child.py")

_PEER_TRAINING_LINES = 100_000

Rows = list[list[str]]
Report = Iterable[tuple[str, Rows]]
"""The title and the rows of each table."""


@dataclass
class Bench:
    """What every section gets: the texts, the tokenizers, and a folder for temporary files."""

    texts: dict[str, list[str]]
    """Distinct lines, by the name of their file."""
    training_text: Iterable[str]
    megabytes: float
    folder: Path

    @functools.cached_property
    def sources(self) -> dict[str, str]:
        """What to give `kotok.load` for each tokenizer."""
        path = self.folder / "standalone.json"
        kotok.load(MAIN).standalone().save(path)
        return {MAIN: MAIN, NOUNS: NOUNS, STANDALONE: str(path), PLAIN: PLAIN}

    @functools.cached_property
    def tokenizers(self) -> dict[str, kotok.Tokenizer]:
        return {name: kotok.load(source) for name, source in self.sources.items()}

    @functools.cached_property
    def training_lines(self) -> list[str]:
        """Evenly spaced lines of the training text."""
        lines: list[str] = []
        step = 1
        for number, line in enumerate(self.training_text):
            if number % step == 0:
                lines.append(line)
            if len(lines) == 2 * _PEER_TRAINING_LINES:
                lines, step = lines[::2], 2 * step
        return lines

    @functools.cached_property
    def plain_sentencepiece(self) -> SentencePieceProcessor:
        return train_sentencepiece(self.training_lines, VOCAB_SIZE)

    def mixed_lines(self, megabytes: float) -> list[str]:
        """Return about this much text, in equal parts from all texts. A short text is repeated."""
        mixed: list[str] = []
        for lines in self.texts.values():
            share = megabytes / len(self.texts) / megabytes_of(lines)
            mixed += lines * int(share) + lines[: int(share % 1 * len(lines)) + 1]
        return mixed

    def write_text_file(self, lines: list[str]) -> Path:
        path = self.folder / "text.txt"
        path.write_bytes("\n".join([*lines, ""]).encode())
        return path


def megabytes_of(texts: Iterable[str]) -> float:
    """Return the size of the texts in UTF-8."""
    return sum(len(text.encode()) for text in texts) / 1e6


def as_documents(lines: list[str], count: int) -> list[str]:
    step = math.ceil(len(lines) / count)
    return ["\n".join(lines[start : start + step]) for start in range(0, len(lines), step)]

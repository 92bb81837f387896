"""The texts and the tokenizers that all sections use."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from peers import MorphemePeers, train_sentencepiece
from sentencepiece import SentencePieceProcessor

import kotok
from timing.child import build_lattice_tables
from timing.race import megabytes_of

MAIN = "mecab+bpe-32k"
NOUNS = "mecab-nouns+bpe-32k"
STANDALONE = "standalone form"
PLAIN = "eojeol+bpe-32k"
LLM = "gpt+morphbpe-128k"
VOCAB_SIZE = 32_000

_PEER_TRAINING_LINES = 50_000
# The mixed text changes from one test text to the next after about this much.
_BLOCK_MEGABYTES = 0.004

Rows = list[list[str]]
Report = Iterable[tuple[str, Rows]]
"""The title and the rows of each table."""


@dataclass
class Bench:
    """What every section gets: the texts, the tokenizers, and a folder for temporary files."""

    texts: dict[str, list[str]]
    """Distinct Korean lines, by the name of their file."""
    other_texts: dict[str, list[str]]
    """English and code, if they were given."""
    training_text: Iterable[str]
    megabytes: float
    o200k: Path | None
    older: Path | None
    """The folder that an older kotok is installed in."""
    folder: Path

    @functools.cached_property
    def sources(self) -> dict[str, str]:
        """What to give `kotok.load` for each of the main tokenizers. None of them has a cache."""
        path = self.folder / "standalone.json"
        kotok.load(MAIN).standalone().save(path)
        return {MAIN: MAIN, NOUNS: NOUNS, STANDALONE: str(path), PLAIN: PLAIN}

    @functools.cached_property
    def tokenizers(self) -> dict[str, kotok.Tokenizer]:
        tokenizers = {name: kotok.load(source) for name, source in self.sources.items()}
        build_lattice_tables(tokenizers[MAIN])
        return tokenizers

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

    @functools.cached_property
    def morpheme_peers(self) -> MorphemePeers:
        return MorphemePeers(self.training_lines, VOCAB_SIZE)

    @functools.cached_property
    def mixed(self) -> list[str]:
        """All Korean texts in short turns, so that any stretch has the same mix."""
        count = math.ceil(max(map(megabytes_of, self.texts.values())) / _BLOCK_MEGABYTES)
        return [
            line
            for block in range(count)
            for lines in self.texts.values()
            for line in lines[len(lines) * block // count : len(lines) * (block + 1) // count]
        ]

    def mixed_lines(self, megabytes: float) -> list[str]:
        """Return about this much of the mixed text. If that is too short, it is repeated."""
        share = megabytes / megabytes_of(self.mixed)
        return self.mixed * int(share) + self.mixed[: int(share % 1 * len(self.mixed)) + 1]

    def write_text_file(self, lines: list[str]) -> Path:
        path = self.folder / "text.txt"
        path.write_bytes("\n".join([*lines, ""]).encode())
        return path


def as_documents(lines: list[str], count: int, separator: str = "\n") -> list[str]:
    step = math.ceil(len(lines) / count)
    return [separator.join(lines[start : start + step]) for start in range(0, len(lines), step)]


def figure(number: float) -> str:
    """Show a speed or a ratio with about three digits."""
    return f"{number:.{0 if number >= 100 else 1 if number >= 10 else 2}f}"

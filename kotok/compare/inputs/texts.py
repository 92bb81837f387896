"""The training text and the test domains of a comparison."""

import hashlib
import heapq
import os
import random
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kotok.compare.inputs import sample_text
from kotok.compare.options import CompareOptions
from kotok.compare.scores import ALL
from kotok.corpus import Corpus, Reader
from kotok.corpus.paths import corpus_files
from kotok.errors import KotokError

_MAX_DOMAINS = 30
_HELD_OUT_ONE_IN = 10
_MAX_SHARED_LINES = 0.05
_READING_OPTIONS = ("column", "format", "encoding", "skip_bad")
_SUFFIXES = {
    *(".gz", ".bz2", ".xz", ".zst", ".zip"),
    *(".txt", ".tsv", ".csv", ".json", ".jsonl", ".parquet", ".xlsx", ".conllu"),
}


class TextRecord(NamedTuple):
    """The record of one text that a comparison read."""

    role: str
    name: str
    lines: int
    bytes: int
    sha256: str
    """Of its lines in UTF-8, each ended by LF, so that a file's encoding does not change it."""

    @classmethod
    def of(cls, role: str, name: str, lines: Iterable[str]) -> "TextRecord":
        digest, count, size = hashlib.sha256(), 0, 0
        for line in lines:
            data = line.encode()
            digest.update(data + b"\n")
            count += 1
            size += len(data)
        return cls(role, name, count, size, digest.hexdigest())


class Domain(NamedTuple):
    """Lines that are not blank, and the size of each."""

    name: str
    lines: Sequence[str]
    eojeols: NDArray[np.int64]
    characters: NDArray[np.int64]
    bytes: NDArray[np.int64]

    @classmethod
    def of(cls, name: str, lines: Sequence[str]) -> "Domain":
        sizes = [(len(line.split()), len(line), len(line.encode())) for line in lines]
        return cls(name, lines, *np.transpose(sizes))


class Texts(NamedTuple):
    train_lines: Callable[[], Iterator[str]]
    """Reads the training text anew."""
    train: TextRecord | None
    domains: list[Domain]
    notes: list[str]


def read_texts(settings: CompareOptions, tell: Callable[[str], object] = str) -> Texts:
    if not (settings.train or settings.test):
        train, test = sample_text.sample_train_and_test()
        source = TextRecord.of("train", "konlpy", train)
        return Texts(lambda: iter(train), source, [Domain.of("konlpy", test)], [sample_text.NOTE])

    train_files = corpus_files(settings.train)
    for file in train_files:
        if not os.path.isfile(file):
            raise KotokError(f"{file} is a pipe, and --train is read many times; save it to a file")

    notes = []
    told: set[tuple[Path, ...]] = set()

    def lines_of(files: list[Path]) -> Iterator[str]:
        options = {name: getattr(settings, name) for name in _READING_OPTIONS}
        reader = Reader(Corpus(files, **options))
        for batch in reader.batches(None if settings.quiet else "Reading"):
            yield from batch.texts
        if tuple(files) not in told:
            told.add(tuple(files))
            tell(f"{files[0]}{' and others' * (len(files) > 1)}: {reader.tally}")

    domains = []
    for name, files in _by_domain(corpus_files(settings.test) or train_files).items():
        if settings.test:
            lines, total = sample_lines(lines_of(files), settings.test_lines)
            if not lines:
                raise KotokError(f"there is no text in {files[0]}; leave it out of --test")
            if total > len(lines):
                notes.append(f"{name} is measured on {len(lines):,} of its {total:,} lines.")
        else:
            lines = _held_out(lines_of(files), settings.test_lines)
        if lines:
            domains.append(Domain.of(name, lines))
    if not domains:
        raise KotokError("--train has too few lines to hold some out; add text, or give --test")
    if not train_files:
        return Texts(lambda: iter(()), None, domains, notes)

    tested = {line for domain in domains for line in domain.lines}
    held_out = set() if settings.test else tested
    if held_out:
        notes.append(
            f"{len(held_out):,} lines were held out of the training text to measure on. Their "
            "neighbours were trained on, so other documents (--test) will give longer sequences."
        )

    def train_lines() -> Iterator[str]:
        return (line for line in lines_of(train_files) if line not in held_out)

    unseen = set(tested)

    def noting_test_lines() -> Iterator[str]:
        for line in train_lines():
            unseen.discard(line)
            yield line

    source = TextRecord.of("train", ", ".join(_by_domain(train_files)), noting_test_lines())
    if not source.lines:
        raise KotokError("there is no text to train on in --train; give other files")
    if (shared := 1 - len(unseen) / len(tested)) > _MAX_SHARED_LINES:
        notes.append(
            f"{shared:.0%} of the test lines are in the training text, which flatters what was "
            "trained on it."
        )
    return Texts(train_lines, source, domains, notes)


def sample_lines(lines: Iterable[str], limit: int) -> tuple[list[str], int]:
    """Return up to `limit` lines, drawn evenly and in their order, and how many there were."""
    chance = random.Random(0)
    kept: list[tuple[int, str]] = []
    total = 0
    for total, line in enumerate(lines, 1):
        if total <= limit:
            kept.append((total, line))
        elif (slot := chance.randrange(total)) < limit:
            kept[slot] = (total, line)
    return [line for _, line in sorted(kept)], total


def named(paths: Sequence[Path]) -> dict[str, Path]:
    """Give each path a short name of its own."""
    unique = list(dict.fromkeys(paths))
    names = [_stem(path) for path in unique]
    return {
        name if names.count(name) == 1 and name != ALL else _printable(_with_folder(path)): path
        for name, path in zip(names, unique, strict=True)
    }


def _with_folder(path: Path) -> str:
    return str(path) if len(path.parts) > 1 else f"./{path}"


def _stem(path: Path) -> str:
    path = Path(os.path.abspath(path))
    while path.suffix.lower() in _SUFFIXES:
        path = path.with_suffix("")
    return _printable(path.name or str(path))


def _printable(name: str) -> str:
    # macOS stores Hangul names as jamo, and an archive from Windows may leave them in CP949.
    return unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "replace"))


def _by_domain(files: list[Path]) -> dict[str, list[Path]]:
    """A domain is a file; if that makes too many, a folder; or else everything."""
    for owners in (files, [file.parent for file in files]):
        groups: dict[Path, list[Path]] = {}
        for owner, file in zip(owners, files, strict=True):
            groups.setdefault(owner, []).append(file)
        if len(groups) <= _MAX_DOMAINS and len(names := named(list(groups))) == len(groups):
            return {name: groups[path] for name, path in names.items()}
    return {f"{len(files):,} files": files}


def _held_out(lines: Iterable[str], limit: int) -> list[str]:
    """Choose by a line's hash, so that its copies are held out with it."""
    hashed = ((zlib.crc32(line.encode()), number, line) for number, line in enumerate(lines))
    chosen = heapq.nsmallest(limit, (item for item in hashed if item[0] % _HELD_OUT_ONE_IN == 0))
    return [line for _, _, line in sorted(chosen, key=lambda item: item[1])]

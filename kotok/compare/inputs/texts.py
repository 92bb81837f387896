"""Reads the training text and the test domains of a comparison."""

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
from kotok.corpus.paths import STANDARD_INPUT, corpus_files
from kotok.corpus.reader import READING_OPTIONS
from kotok.errors import KotokError

_MAX_DOMAINS = 30
_HELD_OUT_ONE_IN = 10
_MAX_SHARED_LINES = 0.05
_COMPRESSION_SUFFIXES = {".gz", ".bz2", ".xz", ".zst", ".zip"}
_FORMAT_SUFFIXES = {".txt", ".tsv", ".csv", ".json", ".jsonl", ".parquet", ".xlsx", ".conllu"}


class TextRecord(NamedTuple):
    """Identifies one input of a comparison, in results.json and in the keys of the store."""

    role: str
    """The option that gave the text: train, test, gold, entities, parallel or tasks."""
    name: str
    lines: int
    bytes: int
    sha256: str
    """The hash of the lines in UTF-8, each ended by LF. A file's encoding does not change it."""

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
    """One kind of test text: its lines, none of them blank, and the size of each line."""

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
    """The plain texts of a comparison, and the notes about them that the report shows."""

    train_lines: Callable[[], Iterator[str]]
    """Reads the training text again on each call."""
    train: TextRecord | None
    domains: list[Domain]
    notes: list[str]


def read_texts(options: CompareOptions, log: Callable[[str], None]) -> Texts:
    """Read the test domains. Without --test, they are held out of the training text."""
    if not (options.train or options.test):
        train, test = sample_text.sample_train_and_test()
        record = TextRecord.of("train", "konlpy", train)
        return Texts(lambda: iter(train), record, [Domain.of("konlpy", test)], [sample_text.NOTE])

    train_files = corpus_files(options.train)
    for file in train_files:
        # The reader reports a link to a missing file.
        if file == STANDARD_INPUT or (os.path.exists(file) and not os.path.isfile(file)):
            raise KotokError(f"{file} is a pipe, and --train is read many times; save it to a file")

    notes = []
    logged: set[tuple[Path, ...]] = set()

    def read(files: list[Path]) -> Iterator[str]:
        reading = {name: getattr(options, name) for name in READING_OPTIONS}
        reader = Reader(Corpus(files, **reading))
        for batch in reader.batches(None if options.quiet else "Reading"):
            yield from batch.texts
        if tuple(files) not in logged:
            logged.add(tuple(files))
            others = " and others" if len(files) > 1 else ""
            log(f"{files[0]}{others}: {reader.tally}")

    domains = []
    for name, files in _group_by_domain(corpus_files(options.test) or train_files).items():
        if options.test:
            lines, total = sample_lines(read(files), options.test_lines)
            is_skipped = not any(file == STANDARD_INPUT or file.exists() for file in files)
            if not (lines or is_skipped):
                raise KotokError(f"there is no text in {files[0]}; leave it out of --test")
            if total > len(lines):
                notes.append(f"{name} is measured on {len(lines):,} of its {total:,} lines.")
        else:
            lines = _choose_held_out(read(files), options.test_lines)
        if lines:
            domains.append(Domain.of(name, lines))
    if not domains:
        raise KotokError("--train has too few lines to hold some out; add text, or give --test")
    if not train_files:
        return Texts(lambda: iter(()), None, domains, notes)

    tested = set(all_lines(domains))
    held_out = set() if options.test else tested
    if held_out:
        notes.append(
            f"{len(held_out):,} lines were held out of the training text to measure on. The lines "
            "around them were trained on, so other documents (--test) will take more tokens."
        )

    def train_lines() -> Iterator[str]:
        return (line for line in read(train_files) if line not in held_out)

    unseen = set(tested)  # the test lines that the training text does not have

    def train_lines_tracking_overlap() -> Iterator[str]:
        for line in train_lines():
            unseen.discard(line)
            yield line

    train_name = ", ".join(_group_by_domain(train_files))
    record = TextRecord.of("train", train_name, train_lines_tracking_overlap())
    if not record.lines:
        raise KotokError("there is no text to train on in --train; give other files")
    if (shared := 1 - len(unseen) / len(tested)) > _MAX_SHARED_LINES:
        notes.append(
            f"{shared:.0%} of the test lines are in the training text, so the tokenizers trained "
            "on it look better than they are."
        )
    return Texts(train_lines, record, domains, notes)


def all_lines(domains: Iterable[Domain]) -> list[str]:
    return [line for domain in domains for line in domain.lines]


def sample_lines(lines: Iterable[str], limit: int) -> tuple[list[str], int]:
    """Return up to `limit` random lines in their order, and the number of all lines."""
    generator = random.Random(0)
    kept: list[tuple[int, str]] = []
    total = 0
    for total, line in enumerate(lines, 1):
        if total <= limit:
            kept.append((total, line))
        elif (slot := generator.randrange(total)) < limit:
            kept[slot] = (total, line)
    return [line for _, line in sorted(kept)], total


def name_paths(paths: Sequence[Path]) -> dict[str, Path]:
    """Give each path a short name, or its whole path if the short name is taken."""
    unique = list(dict.fromkeys(paths))
    stems = [_stem(path) for path in unique]
    named = {}
    for name, path in zip(stems, unique, strict=True):
        if stems.count(name) > 1 or name == ALL:
            name = _printable(str(path) if len(path.parts) > 1 else f"./{path}")
        named[name] = path
    return named


def _stem(path: Path) -> str:
    path = Path(os.path.abspath(path))
    while path.suffix.lower() in _COMPRESSION_SUFFIXES | _FORMAT_SUFFIXES:
        path = path.with_suffix("")
    return _printable(path.name or str(path))


def _printable(name: str) -> str:
    # macOS stores Hangul names as jamo, and an archive from Windows may leave them in CP949.
    return unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "replace"))


def _group_by_domain(files: list[Path]) -> dict[str, list[Path]]:
    """Make each file a domain. If that gives too many, use folders, or else one domain for all."""
    for owners in (files, [file.parent for file in files]):
        groups: dict[Path, list[Path]] = {}
        for owner, file in zip(owners, files, strict=True):
            groups.setdefault(owner, []).append(file)
        if len(groups) <= _MAX_DOMAINS and len(names := name_paths(list(groups))) == len(groups):
            return {name: groups[path] for name, path in names.items()}
    return {f"{len(files):,} files": files}


def _choose_held_out(lines: Iterable[str], limit: int) -> list[str]:
    """Choose each line by its hash, so that all copies of a line are held out together."""
    hashed = ((zlib.crc32(line.encode()), number, line) for number, line in enumerate(lines))
    chosen = heapq.nsmallest(limit, (item for item in hashed if item[0] % _HELD_OUT_ONE_IN == 0))
    return [line for _, _, line in sorted(chosen, key=lambda item: item[1])]

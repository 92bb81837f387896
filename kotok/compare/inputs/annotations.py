"""Reads the annotated texts of a comparison: gold morphemes, entities, translations and labels."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kotok.compare.inputs.entities import TaggedSentence, read_entities
from kotok.compare.inputs.gold import GoldSentence, analyze_with_mecab, read_gold
from kotok.compare.inputs.texts import Domain, TextRecord, all_lines, name_paths, sample_lines
from kotok.compare.options import CompareOptions
from kotok.corpus.documents import open_documents
from kotok.corpus.formats import document_tables
from kotok.corpus.lines import read_lines
from kotok.corpus.reading import Reading
from kotok.corpus.tables import Table
from kotok.errors import KotokError

BY_MECAB = "MeCab-ko"
"""The name of MeCab-ko's analysis, which is used when no gold morphemes are given."""

_MECAB_LINES = 1000
_MECAB_LINE_CHARS = 200
_HANGUL = re.compile("[가-힣\u1100-\u11ff]")
_TRAIN_IN_NAME = re.compile(r"(.*?)[-_. ]?train(?!.*train)(.*)")

_TwoColumns = tuple[Sequence[str], Sequence[str]]
"""For each of two columns, the names that its heading may have."""
Example = tuple[str, str]
"""A text and its label."""


class Task(NamedTuple):
    """A classification task for the linear probe."""

    name: str
    train: Sequence[Example]
    test: Sequence[Example]


class Annotations(NamedTuple):
    """The annotated texts, by their names. Each field is named like the role of its records."""

    gold: dict[str, list[GoldSentence]]
    entities: dict[str, list[TaggedSentence]]
    parallel: dict[str, list[tuple[str, str]]]
    tasks: dict[str, Task]

    def records(self) -> Iterator[TextRecord]:
        tasks = {name: [*task.train, *task.test] for name, task in self.tasks.items()}
        for role, texts in (self._asdict() | {"tasks": tasks}).items():
            for name, items in texts.items():
                record = TextRecord.of(role, name, map(json.dumps, items))
                # The size counts only the text, which is the first field of every item.
                yield record._replace(bytes=sum(len(item[0].encode()) for item in items))


def read_annotations(options: CompareOptions, domains: Sequence[Domain]) -> Annotations:
    encoding = options.encoding
    reading = Reading(encoding, delimiter=options.delimiter, quoting=options.quoting)
    gold = {name: read_gold(path, encoding) for name, path in name_paths(options.gold).items()}
    if not gold:
        lines, _ = sample_lines(all_lines(domains), _MECAB_LINES)
        gold = {BY_MECAB: analyze_with_mecab(line[:_MECAB_LINE_CHARS] for line in lines)}
    entity_files = name_paths(options.entities)
    entities = {name: read_entities(path, encoding) for name, path in entity_files.items()}
    parallel = _read_parallel(options.parallel, reading)
    return Annotations(gold, entities, parallel, _read_tasks(options.tasks, reading))


def _read_parallel(paths: Sequence[Path], reading: Reading) -> dict[str, list[tuple[str, str]]]:
    if not paths:
        return {}
    if len(paths) > 2:
        raise KotokError("--parallel has too many files; give one table, or one for each language")
    if len(paths) == 1:
        names = ("ko", "kor", "korean", "한국어"), ("en", "eng", "english", "영어")
        pairs = list(_read_pairs(paths[0], reading, names))
    else:
        sides = [_read_nonblank_lines(path, reading) for path in paths]
        if len(sides[0]) != len(sides[1]):
            raise KotokError(
                f"{paths[0]} has {len(sides[0]):,} lines and {paths[1]} has {len(sides[1]):,}; "
                "give files that translate each other line by line"
            )
        sides.sort(key=lambda lines: -len(_HANGUL.findall("".join(lines))))  # Korean first
        pairs = [(ko.strip(), en.strip()) for ko, en in zip(*sides, strict=True)]
    if not pairs:
        raise KotokError(f"{paths[0]} has no pair of sentences; give a file with translations")
    return {next(iter(name_paths(paths))): pairs}


def _read_nonblank_lines(path: Path, reading: Reading) -> list[str]:
    return [line for lines in read_lines(path, reading.encoding) for line in lines if line.strip()]


def _read_tasks(paths: Sequence[Path], reading: Reading) -> dict[str, Task]:
    train_files = []
    for path in paths:
        files = sorted(path.glob("[!.]*")) if path.is_dir() else [path]
        matches = [file for file in files if "train" in file.name]
        if not matches:
            raise KotokError(
                f"{path} is not a task; give a file such as NAME-train.tsv with NAME-test.tsv "
                "beside it, or a folder of such pairs"
            )
        train_files += matches
    full_names = name_paths(train_files)
    short_names = [_TRAIN_IN_NAME.sub(r"\1\2", name) for name in full_names]
    tasks = {}
    for short, (full, file) in zip(short_names, full_names.items(), strict=True):
        name = short if short and short_names.count(short) == 1 else full
        test_file = file.with_name("test".join(file.name.rsplit("train", 1)))
        tasks[name] = Task(name, _read_examples(file, reading), _read_examples(test_file, reading))
    return tasks


def _read_examples(path: Path, reading: Reading) -> list[Example]:
    names = ("text", "document", "sentence"), ("label", "class")
    examples = list(_read_pairs(path, reading, names))
    if len({label for _, label in examples}) < 2:
        raise KotokError(f"{path} has fewer than two labels; give examples of each class")
    return examples


def _read_pairs(path: Path, reading: Reading, columns: _TwoColumns) -> Iterator[tuple[str, str]]:
    """Yield the cells of two columns of a table, and skip rows where either cell is empty."""
    for document in open_documents(path):
        for table in document_tables(document, [*columns[0], *columns[1]], reading):
            first, second = (_find_column(table, names) for names in columns)
            for _, cells in table.rows:
                if cells and cells[first].strip() and cells[second].strip():
                    yield cells[first].strip(), cells[second].strip()


def _find_column(table: Table, names: Sequence[str]) -> int:
    for name in names:
        if (index := table.find(name)) is not None:
            return index
    raise KotokError(f"{table.name} lacks a column; name one of its columns {' or '.join(names)}")

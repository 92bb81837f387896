"""The annotated texts of a comparison: gold morphemes, entities, translations and labels."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from kotok.compare.inputs.columns import read_columns
from kotok.compare.inputs.entities import TaggedSentence, read_entities
from kotok.compare.inputs.gold import GoldSentence, read_by_mecab, read_gold
from kotok.compare.inputs.texts import Domain, TextRecord, named, sample_lines
from kotok.compare.options import CompareOptions
from kotok.corpus.lines import read_lines
from kotok.corpus.tally import Reading
from kotok.errors import KotokError

BY_MECAB = "MeCab-ko"
"""The name of the morphemes that stand in for gold."""

_MECAB_LINES = 1000
_MECAB_LINE_CHARS = 200
_HANGUL = re.compile("[가-힣\u1100-\u11ff]")
_TRAIN_IN_NAME = re.compile(r"(.*?)[-_. ]?train(?!.*train)(.*)")

Example = tuple[str, str]
"""A text and its label."""


class Task(NamedTuple):
    name: str
    train: Sequence[Example]
    test: Sequence[Example]


class Annotations(NamedTuple):
    gold: dict[str, list[GoldSentence]]
    entities: dict[str, list[TaggedSentence]]
    parallel: dict[str, list[tuple[str, str]]]
    tasks: dict[str, Task]

    def sources(self) -> Iterator[TextRecord]:
        tasks = {name: [*task.train, *task.test] for name, task in self.tasks.items()}
        for role, sets in (self._asdict() | {"tasks": tasks}).items():
            for name, items in sets.items():
                record = TextRecord.of(role, name, map(json.dumps, items))
                yield record._replace(bytes=sum(len(item[0].encode()) for item in items))


def read_annotations(settings: CompareOptions, domains: Sequence[Domain]) -> Annotations:
    encoding = settings.encoding
    reading = Reading(encoding)
    gold = {name: read_gold(path, encoding) for name, path in named(settings.gold).items()}
    if not gold:
        lines, _ = sample_lines(chain(*(domain.lines for domain in domains)), _MECAB_LINES)
        gold = {BY_MECAB: read_by_mecab(line[:_MECAB_LINE_CHARS] for line in lines)}
    return Annotations(
        gold,
        {name: read_entities(path, encoding) for name, path in named(settings.entities).items()},
        _read_parallel(settings.parallel, reading),
        _read_tasks(settings.tasks, reading),
    )


def _read_parallel(paths: Sequence[Path], reading: Reading) -> dict[str, list[tuple[str, str]]]:
    if not paths:
        return {}
    if len(paths) > 2:
        raise KotokError("--parallel has too many files; give one table, or Korean and English")
    if len(paths) == 1:
        names = ("ko", "kor", "korean", "한국어"), ("en", "eng", "english", "영어")
        pairs = [(ko, en) for ko, en in read_columns(paths[0], reading, *names)]
    else:
        sides = [
            list(filter(str.strip, chain(*read_lines(path, reading.encoding)))) for path in paths
        ]
        if len(sides[0]) != len(sides[1]):
            raise KotokError(
                f"{paths[0]} has {len(sides[0]):,} lines and {paths[1]} has {len(sides[1]):,}; "
                "give files that translate each other line by line"
            )
        sides.sort(key=lambda lines: -len(_HANGUL.findall("".join(lines))))
        pairs = [(ko.strip(), en.strip()) for ko, en in zip(*sides, strict=True)]
    if not pairs:
        raise KotokError(f"{paths[0]} has no pair of sentences; give other parallel text")
    return {next(iter(named(paths))): pairs}


def _read_tasks(paths: Sequence[Path], reading: Reading) -> dict[str, Task]:
    train_files = []
    for path in paths:
        files = sorted(path.glob("[!.]*")) if path.is_dir() else [path]
        if not (found := [file for file in files if "train" in file.name]):
            raise KotokError(
                f"{path} names no task; give a file such as NAME-train.tsv with NAME-test.tsv "
                "beside it, or a folder of such pairs"
            )
        train_files += found
    full_names = named(train_files)
    short_names = [_TRAIN_IN_NAME.sub(r"\1\2", name) for name in full_names]
    tasks = {}
    for short, (full, file) in zip(short_names, full_names.items(), strict=True):
        name = short if short and short_names.count(short) == 1 else full
        test_file = file.with_name("test".join(file.name.rsplit("train", 1)))
        tasks[name] = Task(name, _examples(file, reading), _examples(test_file, reading))
    return tasks


def _examples(path: Path, reading: Reading) -> list[tuple[str, str]]:
    names = ("text", "document", "sentence"), ("label", "class")
    examples = [(text, label) for text, label in read_columns(path, reading, *names)]
    if len({label for _, label in examples}) < 2:
        raise KotokError(f"{path} has fewer than two labels; give examples of each class")
    return examples

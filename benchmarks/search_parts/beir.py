"""Reads a retrieval set in BEIR's layout."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from kotok.corpus.lines import read_lines
from kotok.errors import KotokError

_LAYOUT = "corpus.jsonl, queries.jsonl, and qrels/test.tsv or qrels.tsv"


class Query(NamedTuple):
    text: str
    grades: dict[str, int]
    """The grade of each relevant passage, by its id. A grade is 1 or more."""


class RetrievalSet(NamedTuple):
    passages: dict[str, str]
    queries: list[Query]
    """The queries that have a relevant passage, in the order of their file."""


def set_folders(path: Path) -> list[Path]:
    """Return `path` if it is a set, or else the sets in it."""
    if _find(path, "corpus.jsonl"):
        return [path]
    folders = [folder for folder in sorted(path.glob("*")) if _find(folder, "corpus.jsonl")]
    if not folders:
        raise KotokError(f"{path} holds no retrieval set; give a folder with {_LAYOUT}")
    return folders


def read_set(folder: Path, split: str) -> RetrievalSet:
    grades = _read_grades(_require(folder, f"qrels/{split}.tsv", "qrels.tsv"))
    texts = _read_texts(_require(folder, "queries.jsonl"))
    queries = [Query(text, grades[key]) for key, text in texts.items() if key in grades]
    passages = _read_texts(_require(folder, "corpus.jsonl"))
    if not any(key in passages for query in queries for key in query.grades):
        raise KotokError(f"no query in {folder} has a relevant passage; check the ids in its qrels")
    return RetrievalSet(passages, queries)


def _find(folder: Path, name: str) -> Path | None:
    """Return the file of this name, which may be compressed."""
    files = [folder / f"{name}{suffix}" for suffix in ("", ".gz", ".bz2", ".xz", ".zst")]
    return next((file for file in files if file.is_file()), None)


def _require(folder: Path, *names: str) -> Path:
    for name in names:
        if file := _find(folder, name):
            return file
    others = sorted(file.name for file in folder.glob("qrels/*"))
    cure = f"a set needs {_LAYOUT}"
    if others and names[0].startswith("qrels"):
        cure = f"choose with --split among {', '.join(others)}"
    raise KotokError(f"{folder} has no {' or '.join(names)}; {cure}")


def _numbered_lines(file: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(chain.from_iterable(read_lines(file)), 1)
    return ((number, line) for number, line in lines if line.strip())


def _read_texts(file: Path) -> dict[str, str]:
    """Return each text by its id. As in BEIR, a title is the start of its text."""
    texts = {}
    for number, line in _numbered_lines(file):
        try:
            record = json.loads(line)
            fields = (record.get("title"), record["text"])
            texts[str(record["_id"])] = " ".join(filter(None, fields))
        except (ValueError, KeyError, TypeError, AttributeError):
            raise KotokError(
                f'{file}, line {number} is not a record; write it like {{"_id": "1", "text": "글"}}'
            ) from None
    return texts


def _read_grades(file: Path) -> dict[str, dict[str, int]]:
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for index, (number, line) in enumerate(_numbered_lines(file)):
        try:
            query, passage, cell = line.split("\t")
            grade = int(float(cell))
        except (ValueError, OverflowError):
            is_header = index == 0 and line.count("\t") == 2
            if is_header:
                continue
            raise KotokError(
                f"{file}, line {number} is not a judgment; "
                "give a query's id, a passage's id and a grade, with tabs between them"
            ) from None
        if grade > 0:
            grades[query][passage] = grade
    return grades

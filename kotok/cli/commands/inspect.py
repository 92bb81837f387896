"""`kotok inspect`: shows how each file of a corpus will be read."""

import argparse
import dataclasses
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from kotok._util.overwriting import check_standard_output
from kotok.cli.console import write_lines
from kotok.cli.corpus_options import add_corpus_arguments, corpus_from
from kotok.corpus import Reader
from kotok.corpus.documents import BadDocument, Document, open_documents
from kotok.corpus.formats import document_texts, holds_counts
from kotok.corpus.paths import source_name
from kotok.corpus.reader import Part
from kotok.corpus.reading import SKIPPED, Reading
from kotok.corpus.tally import Tally
from kotok.errors import KotokError
from kotok.text.display import visible

SUMMARY = "show how each file of a corpus will be read, before a long run"

_READ_TEXTS = 1000
_SHOWN_TEXTS = 3
_SHOWN_CHARS = 70
_FACTS = ("format", "sheets", "encoding", "quotes", "header")

_Report = dict[str, str]
"""The lines about one document, by their labels."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    reader = Reader(corpus_from(arguments))
    check_standard_output([reader.input])
    unreadable = 0
    for part in reader.parts:
        for name, report in chain.from_iterable(_inspect_file(file, part) for file in part.files):
            lines = (f"  {label:<9}{visible(value)}" for label, value in report.items())
            write_lines([visible(name), *lines])
            unreadable += "error" in report
    if any(reader.tally.skipped.values()):
        write_lines([f"Files that are not read: {reader.tally.describe_skipped()}"])
    if unreadable:
        raise KotokError(f"a run would stop at {unreadable:,} of these files; see `error` above")


def _inspect_file(file: Path, part: Part) -> Iterator[tuple[str, _Report]]:
    """Yield a report on the file, or on each file of an archive."""
    label = "skipped" if part.reading.skip_bad else "error"
    errors: list[BadDocument] = []
    for document in open_documents(file, on_bad=errors.append):
        yield document.name, _inspect_document(document, part)
    for error in errors:
        yield source_name(file), {label: str(error)}


def _inspect_document(document: Document, part: Part) -> _Report:
    reading = dataclasses.replace(part.reading, tally=Tally(), facts={})
    if holds_counts(document, reading):
        return {"format": "counts that kotok saved"}
    texts: list[str] = []
    problem = {}
    try:
        texts += islice(chain.from_iterable(document_texts(document, reading)), _READ_TEXTS)
    except KotokError as error:
        is_skipped = reading.skip_bad and isinstance(error, BadDocument)
        problem = {"skipped" if is_skipped else "error": str(error)}

    report = {fact: reading.facts[fact] for fact in _FACTS if fact in reading.facts}
    if reading.tally.columns:
        report["column"] = ", ".join(reading.tally.columns)
    if part.corpus.weight > 1:
        report["weight"] = str(part.corpus.weight)
    if part.corpus.sample < 1:
        report["sample"] = str(part.corpus.sample)
    for number, text in enumerate(islice(filter(str.strip, texts), _SHOWN_TEXTS), 1):
        ellipsis = "…" if len(text) > _SHOWN_CHARS else ""
        report[f"text {number}"] = text[:_SHOWN_CHARS] + ellipsis
    return report | (problem or {"skipped": _describe_skipped(texts, reading)})


def _describe_skipped(texts: list[str], reading: Reading) -> str:
    tally = reading.tally
    tally.skipped["empty"] += sum(not text.strip() and text is not SKIPPED for text in texts)
    extent = " at the start of the file" if len(texts) == _READ_TEXTS else ""
    return "; ".join([tally.describe_skipped() + extent, *tally.faults])

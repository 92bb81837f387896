"""`kotok.Corpus`, and the reader that training, encoding and comparing all use."""

import contextlib
import os
import re
import reprlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain, filterfalse, islice
from pathlib import Path
from typing import Any, NamedTuple

from kotok._util import arguments
from kotok._util.overwriting import Input, file_behind
from kotok._util.progress import Advance, no_advance, progress_bar
from kotok.corpus.batches import Batch
from kotok.corpus.documents import BadDocument, Document, open_documents
from kotok.corpus.encodings import checked_encoding
from kotok.corpus.formats import FORMATS, LINES, document_texts, holds_counts
from kotok.corpus.joining import JOINS, join_lines
from kotok.corpus.objects import as_items, item_texts
from kotok.corpus.paths import STANDARD_INPUT, Listing, total_bytes
from kotok.corpus.reading import SKIPPED, Reading
from kotok.corpus.selection import SeenTexts, is_in_sample, text_hash
from kotok.corpus.tally import Tally
from kotok.errors import KotokError, warn

_FORMAT_OPTIONS = ("format", "header", "delimiter", "quoting", "encoding")
READING_OPTIONS = ("column", *_FORMAT_OPTIONS, "skip_bad")

Source = str | os.PathLike[str] | Iterable[Any]
"""A path, or any iterable of `Path`s and `Corpus`es, of texts, or of records."""


@dataclass(eq=False, repr=False)
class Corpus:
    """A source of texts, with the options for reading it.

    Pass it wherever kotok takes a corpus, alone or in a list with other corpora and `Path`s.
    Nothing is read until the corpus is used. Iterating over it yields the texts that are not
    blank, and does not repeat them by `weight`. Each argument is also an attribute.

    Args:
        source: The path of a file or a folder, a pattern such as `"logs/**/*.csv"`, a list of
            `Path`s and corpora, an iterable of texts or of records, a data frame, an Arrow table,
            a `datasets` split or a Korpora corpus. A `str` inside a list is a text, not a path.
        column: The column that holds the text: a name, a number from 1, a field path such as
            `"data.text"`, or a list of these. By default, kotok detects the column.
        format: `"text"` to read whole lines, `"table"` or `"json"`. By default, kotok detects the
            format of each file.
        header: Whether tables have a header row. By default, kotok asks unless it is plain.
        delimiter: The character between the cells of a table. By default, kotok detects it.
        quoting: Whether quotes enclose cells, as in CSV, or are part of the text, as in many TSV
            files. By default, a TSV file's first quotes decide.
        encoding: The encoding of the files. By default, kotok detects UTF-8, UTF-16, UTF-32 and
            CP949.
        skip_bad: Whether to skip undecodable lines, broken rows and unreadable files with a
            warning. By default, they stop the run.
        join: `"paragraph"` joins the lines between blank lines into one text. `"file"` joins all
            lines of a file. By default, each line or cell is one text.
        weight: How many times each text counts in training, from 1 to 1,000,000.
        sample: The share of the texts to keep, above 0 and up to 1. Texts are chosen by their
            hash, so every run keeps the same texts.
        dedup: Whether to drop a text that was already read, from this corpus or from another
            corpus of the same run that has `dedup`. Differences in spacing, such as one space or
            two, are ignored.

    Raises:
        KotokError: If an option is not valid. A missing file or bad input raises this error
            later, when the corpus is read.

    Example:
        >>> rows = [{"id": 1, "note": "약을 먹고 잠이 온다"}, {"id": 2, "note": ""}]
        >>> notes = kotok.Corpus(rows, column="note", weight=3)
        >>> list(notes)
        ['약을 먹고 잠이 온다']
        >>> lines = ["비가 온다.", "우산을 편다.", "", "해가 난다."]
        >>> list(kotok.Corpus(lines, join="paragraph"))
        ['비가 온다.\\n우산을 편다.', '해가 난다.']
    """

    source: Source
    _: KW_ONLY
    column: str | int | Sequence[str | int] | None = None
    format: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    quoting: bool | None = None
    encoding: str | None = None
    skip_bad: bool = False
    join: str | None = None
    weight: int = 1
    sample: float = 1.0
    dedup: bool = False

    def __post_init__(self) -> None:
        self._tally = Tally()
        self.column = arguments.plain_number(self.column)
        given = self.column if isinstance(self.column, list | tuple) else [self.column]
        columns = list(map(arguments.plain_number, given))
        if not all(isinstance(column, str | int | None) and column != "" for column in columns):
            raise KotokError(f"column is {reprlib.repr(self.column)}; give a name or a number")
        self._columns = [str(column) for column in columns if column is not None]
        if self.format is not None:
            arguments.check_choice("format", self.format, FORMATS)
        if self.join is not None:
            arguments.check_choice("join", self.join, JOINS)
        if self.encoding is not None:
            checked_encoding(self.encoding)
        if self.delimiter is not None and not re.fullmatch(r'[^"\r\n\0]', str(self.delimiter)):
            raise KotokError(f"the delimiter is {self.delimiter!r}; give one character, such as ;")
        for flag in ("header", "quoting", "skip_bad", "dedup"):
            if getattr(self, flag) is not None:
                arguments.check_flag(flag, getattr(self, flag))
        self.weight = arguments.check_whole_number("the weight", self.weight, 1, 1_000_000)
        self.sample = arguments.check_number("the sample", self.sample, 1e-9, 1)

    @property
    def report(self) -> str:
        """One line that says what was read and skipped by the latest run that used this corpus.

        If that run read several corpora together, the line covers all of them.

        Example:
            >>> corpus = kotok.Corpus(["비가 온다", "", "비가 온다", "눈이 온다"], dedup=True)
            >>> list(corpus)
            ['비가 온다', '눈이 온다']
            >>> corpus.report
            'Read 2 texts (10 characters); skipped 1 empty, 1 repeated'
        """
        return str(self._tally)

    def __iter__(self) -> Iterator[str]:
        return read_corpus(self)

    def __repr__(self) -> str:
        return f"<kotok.Corpus {reprlib.repr(self.source)}>"


class Part(NamedTuple):
    """Either files or Python objects, and the options that apply to them."""

    corpus: Corpus
    reading: Reading
    files: list[Path]
    items: Iterator[Any] | None


class SourceFile(NamedTuple):
    """One document of a run. The same name may come twice, but the number differs."""

    number: int
    name: str
    has_lines: bool


class Reader:
    """One pass over a source. Creating a reader checks all the paths."""

    def __init__(self, source: Source, column: Any = None, encoding: str | None = None) -> None:
        """`column` and `encoding` apply to each corpus that does not set its own."""
        self.tally = Tally()
        self.input = Input("part of the corpus", [])
        """For `check_outputs`."""
        self.current_source = SourceFile(0, "the corpus", has_lines=False)
        """Where the latest batch came from."""
        self.parts = list(self._parts_of(Corpus(source, column=column, encoding=encoding)))

    @property
    def files(self) -> list[Path]:
        return [file for part in self.parts for file in part.files]

    def batches(
        self,
        label: str | None = None,
        *,
        keeps_places: bool = False,
        on_counts: Callable[[Document, int], None] | None = None,
    ) -> Generator[Batch, None, None]:
        """Yield texts as they arrive. If there is a `label`, show a progress bar.

        With `keeps_places`, blank texts are kept, and an empty text replaces each skipped text.
        `on_counts` is called with each file of saved counts, and its weight.
        """
        has_items = any(part.items for part in self.parts)
        total, unit = (None, " texts") if has_items else (total_bytes(self.files), "B")
        with contextlib.ExitStack() as stack:
            advance = stack.enter_context(progress_bar(label or "", total, unit, bool(label)))
            has_dedup = any(part.corpus.dedup for part in self.parts)
            seen = stack.enter_context(contextlib.closing(SeenTexts())) if has_dedup else None
            for part in self.parts:
                part.reading.shows_notes = bool(label)
                for texts in self._read_part(part, advance, has_items, on_counts):
                    if not keeps_places:
                        texts = self._select(part.corpus, texts, seen)
                    self.tally.texts += len(texts) - _count_skipped(texts)
                    self.tally.characters += sum(map(len, texts))
                    if texts:
                        yield Batch(part.corpus.weight, texts)
        if self.tally.faults:
            warn(f"bad input was skipped, starting with: {'; '.join(self.tally.faults)}")

    def _parts_of(self, corpus: Corpus) -> Iterator[Part]:
        source = corpus.source
        if isinstance(source, str | os.PathLike):
            source = [Path(source)] if os.fspath(source) else []
        items = iter([source]) if isinstance(source, Corpus) else as_items(source)
        head = list(islice(items, 1))
        options = {name: getattr(corpus, name) for name in (*_FORMAT_OPTIONS, "skip_bad")}
        reading = Reading(columns=corpus._columns, tally=self.tally, **options)
        if not (head and isinstance(head[0], os.PathLike | Corpus)):
            self.input.files.extend(file_behind(source))
            yield Part(corpus, reading, [], chain(head, items))
            return
        for item in chain(head, items):
            if isinstance(item, Corpus):
                item._tally = self.tally
                yield from self._parts_of(_inherit_options(corpus, item))
            elif isinstance(item, os.PathLike):
                yield Part(corpus, reading, list(self._files_at(Path(item), reading)), None)
            else:
                raise KotokError(
                    f"the corpus mixes paths with {reprlib.repr(item)}; give only Paths or only "
                    "texts, or wrap each part in kotok.Corpus"
                )

    def _files_at(self, path: Path, reading: Reading) -> Iterator[Path]:
        listing = Listing(path)
        self.input.files.extend(listing.files)
        self.input.folders.extend(listing.folders)
        self.tally.skipped["written by kotok"] += len(listing.own_files)
        for file in listing.files:
            if file == STANDARD_INPUT or os.path.exists(file):
                yield file
            else:
                message = f"{file} is a link to a missing file; fix or delete the link"
                reading.fault("broken links", message)

    def _read_part(
        self,
        part: Part,
        advance: Advance,
        advances_by_texts: bool,
        on_counts: Callable[[Document, int], None] | None,
    ) -> Iterator[list[str]]:
        corpus, reading = part.corpus, part.reading

        def on_bad(error: BadDocument) -> None:
            reading.fault("unreadable or partly read files", str(error))

        if part.items:
            for texts in join_lines(item_texts(part.items, reading), corpus.join, "the corpus"):
                advance(len(texts))
                yield texts
        advance_by_bytes = no_advance if advances_by_texts else advance
        for file in part.files:
            for document in open_documents(file, advance_by_bytes, on_bad):
                if holds_counts(document, reading):
                    if on_counts is None or corpus.dedup or corpus.sample < 1:
                        raise KotokError(f"{document.name} has counts, not text; give the text")
                    on_counts(document, corpus.weight)
                    self.tally.counts_files += 1
                    continue
                self.tally.files += 1
                try:
                    reading.facts.pop("format", None)
                    batches = document_texts(document, reading)
                    has_lines = reading.facts.get("format") == LINES
                    self.current_source = SourceFile(self.tally.files, document.name, has_lines)
                    yield from join_lines(batches, corpus.join, document.name)
                except BadDocument as error:
                    on_bad(error)

    def _select(self, corpus: Corpus, texts: list[str], seen: SeenTexts | None) -> list[str]:
        """Drop the texts that are blank, outside the sample or repeated, and count them."""
        skipped = self.tally.skipped
        kept = list(filter(str.strip, texts))
        skipped["empty"] += len(texts) - len(kept) - _count_skipped(texts)
        if corpus.sample == 1 and not corpus.dedup:
            return kept
        hashed = zip(kept, map(text_hash, kept), strict=True)
        sampled = [(text, key) for text, key in hashed if is_in_sample(key, corpus.sample)]
        seen = seen if corpus.dedup else None
        new = [text for text, key in sampled if seen is None or seen.is_new(key)]
        skipped["outside the sample"] += len(kept) - len(sampled)
        skipped["repeated"] += len(sampled) - len(new)
        return new


def read_corpus(source: Source, encoding: str | None = None) -> Generator[str, None, None]:
    """Yield the texts that are not blank."""
    with contextlib.closing(Reader(source, encoding=encoding).batches()) as batches:
        for batch in batches:
            yield from batch.texts


def _count_skipped(texts: list[str]) -> int:
    return sum(text is SKIPPED for text in filterfalse(None, texts))


def _inherit_options(outer: Corpus, inner: Corpus) -> Corpus:
    unset = [name for name in (*_FORMAT_OPTIONS, "join") if getattr(inner, name) is None]
    return replace(
        inner,
        **{name: getattr(outer, name) for name in unset},
        column=inner._columns or outer._columns,
        skip_bad=inner.skip_bad or outer.skip_bad,
        weight=inner.weight * outer.weight,
        sample=inner.sample * outer.sample,
        dedup=inner.dedup or outer.dedup,
    )

"""The one reader of corpora, for training, encoding and comparing."""

import contextlib
import os
import reprlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain, filterfalse, islice
from pathlib import Path
from typing import Any, NamedTuple

from kotok._util.arguments import check_choice, check_flag, check_number, check_whole_number
from kotok._util.progress import Advance, progress_bar
from kotok.corpus.batches import Batch
from kotok.corpus.documents import BadDocument, Document, open_documents
from kotok.corpus.encodings import checked_encoding
from kotok.corpus.formats import FORMATS, document_texts
from kotok.corpus.joining import JOINS, joined
from kotok.corpus.objects import as_items, item_texts
from kotok.corpus.paths import corpus_files, corpus_folders, folder_holding, total_bytes
from kotok.corpus.selection import SeenTexts, is_in_sample, text_hash
from kotok.corpus.tally import SKIPPED, Reading, Tally
from kotok.errors import KotokError, warn

COUNTS_START = b'{"format": "kotok-counts"'

Source = str | os.PathLike[str] | Iterable[Any]
"""A path, or any iterable of `Path`s and `Corpus`es, of texts, or of records."""


@dataclass(eq=False, repr=False)
class Corpus:
    """Text with the way to read it. Iterating gives the texts that are not blank, each once.

    Args:
        source: A path or pattern, a list of `Path`s, an iterable of texts or of records, a data
            frame, a `datasets` object or a Korpora corpus.
        column: The name or number of the text column, a field path such as `data.text`, or a list
            of them. It may be left out where it is plain.
        format: `"text"`, `"table"` or `"json"`, if that should not be detected.
        encoding: Of the files. By default UTF-8, UTF-16, UTF-32 and CP949 are told apart.
        skip_bad: Whether to skip and count undecodable lines and broken rows, and not stop.
        join: `"paragraph"` makes one text of the lines between blank ones, `"file"` of each file.
        weight: How many times each text counts in training.
        sample: The share of the texts to keep.
        dedup: Whether to drop a text that came before, here or in another such corpus.
    """

    source: Source
    _: KW_ONLY
    column: str | int | Sequence[str | int] | None = None
    format: str | None = None
    encoding: str | None = None
    skip_bad: bool = False
    join: str | None = None
    weight: int = 1
    sample: float = 1.0
    dedup: bool = False

    def __post_init__(self) -> None:
        self._tally = Tally()
        self._folders: list[Path] = []
        """Where the files of `source` came from, if they were listed for it."""
        given = self.column if isinstance(self.column, list | tuple) else [self.column]
        if not all(isinstance(one, str | int | None) and one != "" for one in given):
            raise KotokError(f"column is {reprlib.repr(self.column)}; give a name or a number")
        self._columns = [str(one) for one in given if one is not None]
        if self.format is not None:
            check_choice("format", self.format, FORMATS)
        if self.join is not None:
            check_choice("join", self.join, JOINS)
        if self.encoding is not None:
            checked_encoding(self.encoding)
        check_flag("skip_bad", self.skip_bad)
        check_flag("dedup", self.dedup)
        check_whole_number("the weight", self.weight, 1, 1_000_000)
        check_number("the sample", self.sample, 1e-9, 1)

    @property
    def report(self) -> str:
        """What the latest run that used this corpus read and skipped."""
        return str(self._tally)

    def __iter__(self) -> Iterator[str]:
        return read_corpus(self)

    def __repr__(self) -> str:
        return f"<kotok.Corpus {reprlib.repr(self.source)}>"


class _Part(NamedTuple):
    corpus: Corpus
    files: list[Path]
    items: Iterator[Any] | None


class Reader:
    """One pass over a source. Making it checks all the paths."""

    def __init__(self, source: Source, column: Any = None, encoding: str | None = None) -> None:
        """`column` and `encoding` are for the corpora that name none."""
        self.tally = Tally()
        self._folders: list[Path] = []
        self._parts = list(self._parts_of(Corpus(source, column=column, encoding=encoding)))

    @property
    def files(self) -> list[Path]:
        return [file for part in self._parts for file in part.files]

    def refuse_within(self, output: Path, what: str) -> None:
        """Raise if a later run would read what is written to the folder `output`."""
        if folder := folder_holding(output, self._folders):
            raise KotokError(
                f"{output} is in {folder}, so the next run would read it as text; "
                f"give {what} a folder outside it"
            )

    def batches(
        self,
        label: str | None = None,
        *,
        keeps_places: bool = False,
        on_counts: Callable[[Document, int], None] | None = None,
    ) -> Generator[Batch, None, None]:
        """Yield texts as they arrive, under a progress bar if it has a `label`.

        With `keeps_places`, blank texts stay, and an empty one stands for each that was skipped.
        `on_counts` gets each file of saved counts, with its weight.
        """
        tally = self.tally
        has_items = any(part.items for part in self._parts)
        total, unit = (None, " texts") if has_items else (total_bytes(self.files), "B")
        with contextlib.ExitStack() as stack:
            advance = stack.enter_context(progress_bar(label or "", total, unit, bool(label)))
            dedups = any(part.corpus.dedup for part in self._parts)
            seen = stack.enter_context(contextlib.closing(SeenTexts())) if dedups else None
            for part in self._parts:
                for texts in self._texts(part, advance, has_items, on_counts):
                    if not keeps_places:
                        texts = self._selected(part.corpus, texts, seen)
                    tally.texts += len(texts) - _count_skipped(texts)
                    tally.characters += sum(map(len, texts))
                    if texts:
                        yield Batch(part.corpus.weight, texts)
        if tally.faults:
            warn(f"bad input was skipped, starting with: {'; '.join(tally.faults)}")

    def _parts_of(self, corpus: Corpus) -> Iterator[_Part]:
        source = corpus.source
        if isinstance(source, str | os.PathLike):
            source = [Path(source)] if os.fspath(source) else []
        items = iter([source]) if isinstance(source, Corpus) else as_items(source)
        head = list(islice(items, 1))
        if not (head and isinstance(head[0], os.PathLike | Corpus)):
            yield _Part(corpus, [], chain(head, items))
            return
        for item in chain(head, items):
            if isinstance(item, Corpus):
                item._tally = self.tally
                self._folders += item._folders
                yield from self._parts_of(_within(corpus, item))
            elif isinstance(item, os.PathLike):
                self._folders += corpus_folders([item])
                yield _Part(corpus, corpus_files([item]), None)
            else:
                raise KotokError(
                    f"the corpus mixes paths with {reprlib.repr(item)}; give only Paths or only "
                    "texts, or wrap each part in kotok.Corpus"
                )

    def _texts(
        self,
        part: _Part,
        advance: Advance,
        counts_texts: bool,
        on_counts: Callable[[Document, int], None] | None,
    ) -> Iterator[list[str]]:
        corpus = part.corpus
        reading = Reading(corpus.encoding, corpus.skip_bad, self.tally)

        def on_bad(error: BadDocument) -> None:
            reading.fault("unreadable files, or their ends", str(error))

        if part.items:
            items = item_texts(part.items, corpus._columns, corpus.format, reading)
            for texts in joined(items, corpus.join, "the corpus"):
                advance(len(texts))
                yield texts
        for file in part.files:
            for document in open_documents(file, lambda n: counts_texts or advance(n), on_bad):
                if corpus.format != "text" and document.stream.peek(64).startswith(COUNTS_START):
                    if on_counts is None or corpus.dedup or corpus.sample < 1:
                        raise KotokError(f"{document.name} has counts, not text; give the text")
                    on_counts(document, corpus.weight)
                    self.tally.counts_files += 1
                    continue
                self.tally.files += 1
                try:
                    read = document_texts(document, corpus._columns, corpus.format, reading)
                    yield from joined(read, corpus.join, document.name)
                except BadDocument as error:
                    on_bad(error)

    def _selected(self, corpus: Corpus, texts: list[str], seen: SeenTexts | None) -> list[str]:
        skipped = self.tally.skipped
        kept = list(filter(str.strip, texts))
        skipped["empty"] += len(texts) - len(kept) - _count_skipped(texts)
        if corpus.sample == 1 and not corpus.dedup:
            return kept
        hashed = zip(kept, map(text_hash, kept), strict=True)
        sampled = [pair for pair in hashed if is_in_sample(pair[1], corpus.sample)]
        new = [text for text, key in sampled if not (corpus.dedup and seen) or seen.is_new(key)]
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


def _within(outer: Corpus, inner: Corpus) -> Corpus:
    return replace(
        inner,
        column=inner._columns or outer._columns,
        format=inner.format or outer.format,
        encoding=inner.encoding or outer.encoding,
        skip_bad=inner.skip_bad or outer.skip_bad,
        join=inner.join or outer.join,
        weight=inner.weight * outer.weight,
        sample=inner.sample * outer.sample,
        dedup=inner.dedup or outer.dedup,
    )

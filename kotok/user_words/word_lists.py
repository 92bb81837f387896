"""Reads user words from a file: a plain list, a glossary, or an analyzer's dictionary."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path

from kotok.corpus.binary_tables import read_sheets
from kotok.corpus.delimited import read_delimited
from kotok.corpus.documents import Document, open_documents
from kotok.corpus.headings import fold_name
from kotok.corpus.json_text import starts_like_json
from kotok.corpus.lines import Text
from kotok.corpus.reading import Reading
from kotok.corpus.shapes import best_shape
from kotok.corpus.tables import Table
from kotok.errors import KotokError, warn
from kotok.user_words.entries import MAX_WORDS, TAGS, WordEntry, tag_name, too_many_words

_WORD_HEADINGS = ("word", "words", "term", "terms", "용어", "단어", "표제어")
_TAG_HEADINGS = ("tag", "pos", "품사")

# The rest of a line is ignored. The word and its tag come first, and are far shorter than this.
_MAX_LINE_CHARS = 300

_MECAB_ROW = re.compile(r'("([^"]|"")*"|[^,]*)(,\s*"?(\*|-?[0-9]*)"?\s*){3},\s*"?[A-Za-z]')
_WITH_TAG = re.compile(rf"(.+?)\s*(?:[ /](?=(?:NN[GPB]|V[VA]|MA[GJ])$)|[,;]\s*)({'|'.join(TAGS)})")
_WITH_TAG_AND_SCORE = re.compile(r"(.+?)[ ,;]+([A-Z_]{2,4}(?:-[IR])?)[ ,;]+[-+]?[0-9.]+")
_COMMENT = re.compile(r"\t#| # ")
_SCORE = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?")
_COMMA_BETWEEN_WORDS = re.compile(r"[^\W\d]\s*[,;]\s*[^\W\d]")
# An analyzer's dictionary has such entries, but they are not words: particles, endings, affixes,
# symbols, and several morphemes in one entry.
_NON_WORD_TAG = re.compile(r"J[A-Z]{1,2}|E[A-Z]{1,2}|X[PS][A-Z]|V(X|CP|CN)|S[A-Z]{1,2}|[WZ]_[A-Z]+")


def read_entries(path: Path) -> Iterator[WordEntry]:
    skipped, has_words = [], False
    for document in open_documents(path):
        for entry in _document_entries(document):
            if _is_no_word(entry):
                skipped.append(entry)
            else:
                has_words = True
                yield entry
    if skipped:
        where, word, tag, _ = skipped[0]
        warn(
            f"{len(skipped):,} entries are particles, endings, affixes, patterns or several "
            f"morphemes, and were left out of the user words; the first is {word!r} ({tag}) "
            f"in {where}"
        )
    if not has_words:
        raise KotokError(f"{path} has no user words; write one word on each line")


def _is_no_word(entry: WordEntry) -> bool:
    """Kiwi's `마트$<TAB>맛트/NNG` is a rule that respells the end of words."""
    if "+" in entry.tag or ("/" in entry.tag and entry.word.endswith("$")):
        return True
    tag = tag_name(entry.tag)
    return tag not in TAGS and bool(_NON_WORD_TAG.fullmatch(tag))


def _document_entries(document: Document) -> Iterator[WordEntry]:
    reading = Reading(columns=_WORD_HEADINGS, header=False)
    if document.binary_format == "xlsx":
        yield from _workbook_entries(list(read_sheets(document, reading)))
        return
    text = Text(document, reading)
    if document.binary_format or "\0" in text.head() or starts_like_json(text):
        raise KotokError(f"{document.name} is not a list of words; write one word on each line")
    lines = [line.strip() for line in text.head_lines() if line.strip()]
    if not any(map(_MECAB_ROW.match, lines[:30])):
        shape = best_shape(text)
        # In a plain list, a first line such as 용어 is a word, and not a header.
        headings = shape.header.cells if shape.header else []
        has_tag = any(cell.strip().partition("-")[0] in TAGS for cell in headings)
        if shape.is_named and (shape.width > 1 or document.suffix == ".csv") and not has_tag:
            yield from _table_entries(read_delimited(text, shape))
            return
        words = [_line_entry("", line, "").word for line in lines if line[0] not in '#"']
        # Many commas inside the words show a table whose header is missing or unknown.
        with_commas = [word for word in words if _COMMA_BETWEEN_WORDS.search(word)]
        if len(words) > 1 and len(with_commas) > len(words) / 2:
            raise _no_word_column(document.name)
        if document.suffix == ".csv" and shape.width > 1 and all("," in word for word in words):
            raise _no_word_column(document.name)
    name, suffix = text.name, document.suffix
    for number, line in _entry_lines(text):
        yield _line_entry(f"{name}, line {number}", line, suffix)


def _workbook_entries(sheets: list[Table]) -> Iterator[WordEntry]:
    """If a sheet has the heading of the words, sheets without it hold something else."""
    has_heading = [bool(_columns_headed(sheet, _WORD_HEADINGS)) for sheet in sheets]
    for sheet, is_glossary in zip(sheets, has_heading, strict=True):
        if is_glossary or not any(has_heading):
            yield from _table_entries(sheet)
        else:
            warn(f"{sheet.name} has no column headed `word` or `용어`, so it was left out")


def _entry_lines(text: Text) -> list[tuple[int, str]]:
    """Count the lines before parsing any, so that a file that is too large is refused quickly."""
    lines = []
    for number, line in enumerate(chain.from_iterable(text.good_lines()), 1):
        if line.strip(" \t,;") and not line.lstrip().startswith("#"):
            lines.append((number, line.strip()[:_MAX_LINE_CHARS]))
            if len(lines) > MAX_WORDS:
                raise too_many_words(f"{text.name}, line {number}")
    return lines


def _line_entry(where: str, line: str, suffix: str) -> WordEntry:
    if line.isalnum():  # most lines are only a word
        return WordEntry(where, line)
    if _MECAB_ROW.match(line):
        return _mecab_entry(where, next(csv.reader([line.replace("\r", " ").replace("\0", "\1")])))
    word, *other_fields = (field.strip() for field in _COMMENT.split(line)[0].split("\t"))
    tag = " ".join(field for field in other_fields if field and not _SCORE.fullmatch(field))
    scored = _WITH_TAG_AND_SCORE.fullmatch(word)
    if not tag and scored and _is_tag(scored[2]):
        word, tag = scored.groups()
    elif not tag and (tagged := _WITH_TAG.fullmatch(word)):
        word, tag = tagged.groups()
    word, parts = _split_compound(word)
    if suffix == ".csv" and len(word) > 2 and word[0] == word[-1] == '"':
        word = word[1:-1].replace('""', '"')
    # For a variant of a word, Kiwi puts the base form before the tag, as in 기생충/NNG.
    is_rule = "+" in tag or word.endswith("$")
    return WordEntry(where, word, tag if is_rule else tag.rpartition("/")[2], parts)


def _mecab_entry(where: str, fields: list[str]) -> WordEntry:
    """The last field of a compound is like 달빛/NNG/*+도서관/NNG/*."""
    word, tag = fields[0], fields[4]
    parts = tuple(part.partition("/")[0] for part in fields[-1].split("+"))
    return WordEntry(where, word, tag, parts if "".join(parts) == word else ())


def _split_compound(text: str) -> tuple[str, tuple[str, ...]]:
    """Return a word and its parts. Nori writes them as 달빛도서관 달빛 도서관."""
    compound, *parts = text.split() or [""]
    if len(parts) > 1 and "".join(parts) == compound:
        return compound, tuple(parts)
    return text, ()


def _is_tag(name: str) -> bool:
    """Not every symbol's tag counts, since a product's name may end like `아이폰 SE 2`."""
    return tag_name(name) in TAGS or name.startswith(("JK", "JX", "JC", "EF", "EC", "EP", "ET"))


def _columns_headed(table: Table, headings: tuple[str, ...]) -> list[int]:
    return [index for index, name in enumerate(table.names) if fold_name(name) in headings]


def _table_entries(table: Table) -> Iterator[WordEntry]:
    word_columns = _columns_headed(table, _WORD_HEADINGS)
    tag_columns = _columns_headed(table, _TAG_HEADINGS)
    if not word_columns and len(table.names) > 1:
        raise _no_word_column(table.name)
    # A glossary may repeat its columns side by side.
    heading = table.names[word_columns[0]] if word_columns else None
    word_columns = [index for index in word_columns if table.names[index] == heading]
    pairs = list(zip_longest(word_columns or [0], tag_columns[: len(word_columns) or 1]))
    for number, cells in table.rows:
        for word_column, tag_column in pairs:
            if cells[word_column].strip():
                tag = "" if tag_column is None else cells[tag_column]
                yield WordEntry(f"{table.name}, row {number}", cells[word_column], tag)


def _no_word_column(name: str) -> KotokError:
    return KotokError(
        f"{name} has several columns; name the column of words `word` or `용어` in the header, or "
        "write WORD<TAB>TAG on each line"
    )

"""Reads user words from a file: a plain list, a Kiwi or MeCab dictionary, or a glossary table."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from kotok.core.user_words.entries import MAX_WORDS, TAGS, WordEntry, tag_name, too_many_words
from kotok.corpus.binary_tables import read_sheets
from kotok.corpus.delimited import guess_shape, read_delimited
from kotok.corpus.documents import Document, open_documents
from kotok.corpus.json_text import starts_like_json
from kotok.corpus.lines import Text
from kotok.corpus.tables import Table, fold_name
from kotok.corpus.tally import Reading
from kotok.errors import KotokError, warn

_WORD_HEADINGS = ("word", "words", "term", "terms", "용어", "단어", "표제어")
_TAG_HEADINGS = ("tag", "pos", "품사")

# The rest of a line is ignored. The word and its tag come first, and are far shorter than this.
_MAX_LINE_CHARS = 300

_MECAB_ROW = re.compile(r'("([^"]|"")*"|[^,]*)(,\s*"?(\*|-?[0-9]*)"?\s*){3},\s*"?[A-Za-z]')
_WITH_TAG = re.compile(rf"(.+?)\s*(?:[ /](?=NN[GP]$)|[,;]\s*)({'|'.join(TAGS)})")
_COMMENT = re.compile(r"\t#| # ")
_SCORE = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?")
_COMMA_BETWEEN_WORDS = re.compile(r"[^\W\d]\s*[,;]\s*[^\W\d]")
# An analyzer's dictionary has such entries, but they are not words: particles, endings, affixes,
# symbols, and several morphemes in one entry.
_NON_WORD_TAG = re.compile(
    r"(J[A-Z]{1,2}|E[A-Z]{1,2}|X[PS][A-Z]|V(X|CP|CN)|S[A-Z]{1,2}|[WZ]_[A-Z]+)|.*\+.*"
)


def read_entries(path: Path) -> Iterator[WordEntry]:
    skipped, has_words = [], False
    for document in open_documents(path):
        for entry in _document_entries(document):
            tag = tag_name(entry.tag)
            if tag not in TAGS and _NON_WORD_TAG.fullmatch(tag):
                skipped.append(entry)
            else:
                has_words = True
                yield entry
    if skipped:
        where, word, tag = skipped[0]
        warn(
            f"{len(skipped):,} entries are particles, endings, affixes or several morphemes, and "
            f"were left out of the user words; the first is {word!r} ({tag}) in {where}"
        )
    if not has_words:
        raise KotokError(f"{path} has no user words; write one word on each line")


def _document_entries(document: Document) -> Iterator[WordEntry]:
    if document.binary_format == "xlsx":
        for sheet in read_sheets(document, _WORD_HEADINGS, Reading()):
            yield from _table_entries(sheet)
        return
    text = Text(document, Reading())
    if document.binary_format or "\0" in text.head() or starts_like_json(text):
        raise KotokError(f"{document.name} is not a list of words; write one word on each line")
    lines = [line.strip() for line in text.head_lines() if line.strip()]
    if not any(map(_MECAB_ROW.match, lines[:30])):
        shape = guess_shape(text, _WORD_HEADINGS)
        # In a plain list, a first line such as 용어 is a word, and not a header.
        has_tag = any(cell.strip().partition("-")[0] in TAGS for cell in shape.header or ())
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
    for number, line in _entry_lines(text):
        yield _line_entry(f"{text.name}, line {number}", line, document.suffix)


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
    if _MECAB_ROW.match(line):
        word, _, _, _, tag, *_ = next(csv.reader([line.replace("\r", " ").replace("\0", "\1")]))
        return WordEntry(where, word, tag)
    word, *other_fields = (field.strip() for field in _COMMENT.split(line)[0].split("\t"))
    tag = " ".join(field for field in other_fields if field and not _SCORE.fullmatch(field))
    if not tag and (tagged := _WITH_TAG.fullmatch(word)):
        word, tag = tagged.groups()
    if suffix == ".csv" and len(word) > 2 and word[0] == word[-1] == '"':
        word = word[1:-1].replace('""', '"')
    # For a variant of a word, Kiwi puts the base form before the tag, as in 기생충/NNG.
    return WordEntry(where, word, tag if "+" in tag else tag.rpartition("/")[2])


def _table_entries(table: Table) -> Iterator[WordEntry]:
    headings = list(map(fold_name, table.names))
    word_columns = [index for index, name in enumerate(headings) if name in _WORD_HEADINGS]
    tag_columns = [index for index, name in enumerate(headings) if name in _TAG_HEADINGS]
    if not word_columns and len(headings) > 1:
        raise _no_word_column(table.name)
    for number, cells in table.rows:
        word = cells[word_columns[0] if word_columns else 0]
        if word.strip():
            tag = cells[tag_columns[0]] if tag_columns else ""
            yield WordEntry(f"{table.name}, row {number}", word, tag)


def _no_word_column(name: str) -> KotokError:
    return KotokError(
        f"{name} has several columns; name the column of words `word` or `용어` in the header, or "
        "write WORD<TAB>TAG on each line"
    )

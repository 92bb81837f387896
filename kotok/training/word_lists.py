"""Word lists: plain, Kiwi's, MeCab's, or a glossary with a header."""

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
from kotok.corpus.tables import Table, folded
from kotok.corpus.tally import Reading
from kotok.errors import KotokError, warn

_WORD_HEADINGS = ("word", "words", "term", "terms", "용어", "단어", "표제어")
_TAG_HEADINGS = ("tag", "pos", "품사")

# A word and its tag come first, and are far shorter.
_MAX_LINE_CHARS = 300

_MECAB_ROW = re.compile(r'("([^"]|"")*"|[^,]*)(,\s*"?(\*|-?[0-9]*)"?\s*){3},\s*"?[A-Za-z]')
_WITH_TAG = re.compile(rf"(.+?)\s*(?:[ /](?=NN[GP]$)|[,;]\s*)({'|'.join(TAGS)})")
_COMMENT = re.compile(r"\t#| # ")
_SCORE = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?")
_COMMA_BETWEEN_WORDS = re.compile(r"[^\W\d]\s*[,;]\s*[^\W\d]")
# Right in an analyzer's own dictionary, but no word by itself: particles, endings, several in one.
_NO_WORD_TAG = re.compile(
    r"(J[A-Z]{1,2}|E[A-Z]{1,2}|X[PS][A-Z]|V(X|CP|CN)|S[A-Z]{1,2}|[WZ]_[A-Z]+)|.*\+.*"
)


def read_entries(path: Path) -> Iterator[WordEntry]:
    left_out, kept = [], 0
    for document in open_documents(path):
        for entry in _document_entries(document):
            if (tag := tag_name(entry.tag)) not in TAGS and _NO_WORD_TAG.fullmatch(tag):
                left_out.append(entry)
            else:
                kept += 1
                yield entry
    if left_out:
        where, word, tag = left_out[0]
        warn(
            f"{len(left_out):,} entries are particles, endings, affixes or several morphemes, and "
            f"were left out of the user words; the first is {word!r} ({tag}) in {where}"
        )
    if not kept:
        raise KotokError(f"{path} has no user words; write one on each line")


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
        # In a plain list, 용어 is a word like any other.
        has_tag = any(cell.strip().partition("-")[0] in TAGS for cell in shape.header or ())
        if shape.is_named and (shape.width > 1 or document.suffix == ".csv") and not has_tag:
            yield from _table_entries(read_delimited(text, shape))
            return
        words = [_line_entry("", line, "").word for line in lines if line[0] not in '#"']
        if (
            len(words) > 1
            and sum(bool(_COMMA_BETWEEN_WORDS.search(x)) for x in words) > len(words) / 2
        ):
            raise _no_heading(document.name)
        if document.suffix == ".csv" and shape.width > 1 and all("," in word for word in words):
            raise _no_heading(document.name)
    for number, line in _entry_lines(text):
        yield _line_entry(f"{text.name}, line {number}", line, document.suffix)


def _entry_lines(text: Text) -> list[tuple[int, str]]:
    """Count them all before any is parsed, so that too large a file is refused at once."""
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
    word, *others = (field.strip() for field in _COMMENT.split(line)[0].split("\t"))
    tag = " ".join(field for field in others if field and not _SCORE.fullmatch(field))
    if not tag and (tagged := _WITH_TAG.fullmatch(word)):
        word, tag = tagged.groups()
    if suffix == ".csv" and len(word) > 2 and word[0] == word[-1] == '"':
        word = word[1:-1].replace('""', '"')
    # Kiwi names the base of a variant, as in 기생충/NNG.
    return WordEntry(where, word, tag if "+" in tag else tag.rpartition("/")[2])


def _table_entries(table: Table) -> Iterator[WordEntry]:
    headings = list(map(folded, table.names))
    word = next((at for at, name in enumerate(headings) if name in _WORD_HEADINGS), None)
    tag = next((at for at, name in enumerate(headings) if name in _TAG_HEADINGS), None)
    if word is None and len(headings) > 1:
        raise _no_heading(table.name)
    for number, cells in table.rows:
        if cells[word or 0].strip():
            where = f"{table.name}, row {number}"
            yield WordEntry(where, cells[word or 0], "" if tag is None else cells[tag])


def _no_heading(name: str) -> KotokError:
    return KotokError(
        f"{name} has several columns; head the one with the words `word` or `용어`, or write "
        "WORD<TAB>TAG on each line"
    )

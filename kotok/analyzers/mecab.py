"""The MeCab-ko analyzer, on the lattice in kotok's native module."""

import functools
from typing import TYPE_CHECKING, Any

from kotok._util import native_module
from kotok.analyzers.base import Analyzer
from kotok.analyzers.konlpy_names import HasTagset
from kotok.analyzers.mecab_dictionary import open_dictionary
from kotok.analyzers.morpheme import Morpheme, dictionary_form
from kotok.errors import KotokError

if TYPE_CHECKING:
    from kotok._native import Dictionary

_TYPE_FIELD, _EXPRESSION_FIELD = 4, 7


class MecabAnalyzer(Analyzer, HasTagset):
    """MeCab-ko with mecab-ko-dic. It is part of kotok, and needs no extra library.

    Example:
        >>> kotok.analyzer("mecab").morphs("학교에 갔다")
        ['학교', '에', '갔', '다']
    """

    name = "mecab"
    _tagset_file = "mecab.json"

    def analyze_chunk(self, chunk: str) -> list[Morpheme]:
        if not native_module.is_built():
            return ReferenceMecabAnalyzer().analyze_chunk(chunk)
        return [from_features(chunk, *entry) for entry in native_dictionary().tag(chunk)]


class ReferenceMecabAnalyzer(MecabAnalyzer):
    """Gives the same results as `MecabAnalyzer`, but through python-mecab-ko."""

    def analyze_chunk(self, chunk: str) -> list[Morpheme]:
        return [
            from_features(chunk, start, end, ",".join(map(_field_as_text, fields)))
            for (start, end), _, fields in _python_mecab_ko().parse(chunk)
        ]


def from_features(chunk: str, start: int, end: int, features: str) -> Morpheme:
    """Build a morpheme from mecab-ko-dic's fields. With other dictionaries, use only the tag."""
    fields = features.split(",")
    form = stem = chunk[start:end]
    if len(fields) == _EXPRESSION_FIELD + 1 and fields[_TYPE_FIELD] == "Inflect":
        stem = fields[_EXPRESSION_FIELD].partition("/")[0]  # 춥/VA/*+어서/EC/*
    return Morpheme(form, fields[0], start, end, dictionary_form(stem, fields[0]))


@functools.cache
def native_dictionary() -> "Dictionary":
    """Return the dictionary that the whole process shares. It builds its tables as it is used."""
    from kotok._native import Dictionary

    files = open_dictionary()
    return Dictionary(
        files.sys_dic, files.unk_dic, files.matrix_bin, files.char_bin, files.space_penalties()
    )


def _field_as_text(value: str | bool | None) -> str:
    """Return a field that python-mecab-ko has parsed, as the dictionary writes it."""
    return value if isinstance(value, str) else {None: "*", True: "T", False: "F"}[value]


@functools.cache
def _python_mecab_ko() -> Any:
    folder = open_dictionary().folder
    try:
        from mecab import MeCab
    except ImportError as error:
        raise KotokError(
            f"the mecab stage needs kotok's native module or python-mecab-ko ({error}); "
            "install a C++17 compiler and then kotok again, or on Python 3.12 or older run: "
            "pip install python-mecab-ko"
        ) from None
    return MeCab(dictionary_path=folder)

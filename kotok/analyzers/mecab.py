"""The MeCab-ko analyzer, on the lattice in kotok's native module."""

import copy
import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from kotok._util import native_module
from kotok._util.texts import check_text
from kotok.analyzers.base import Analyzer
from kotok.analyzers.konlpy_names import HasTagset
from kotok.analyzers.loose_jamo import LATEST_RULES, PLAIN_RULES, analyze_with_jamo_apart
from kotok.analyzers.mecab_dictionary import open_dictionary
from kotok.analyzers.mecab_features import from_features
from kotok.analyzers.morpheme import Compound, Morpheme
from kotok.errors import KotokError
from kotok.text.chunks import CHUNK_CHARS

if TYPE_CHECKING:
    from kotok._native import Dictionary, Tagger, WordMatcher


class MecabAnalyzer(Analyzer, HasTagset):
    """MeCab-ko with mecab-ko-dic. It is part of kotok, and needs no extra library.

    Example:
        >>> kotok.analyzer("mecab").morphs("학교에 갔다")
        ['학교', '에', '갔', '다']
    """

    name = "mecab"
    _tagset_file = "mecab.json"
    _rules = LATEST_RULES

    def analyze_chunk(self, chunk: str) -> list[Morpheme]:
        if not native_module.is_built():
            return _analyze_in_python(chunk, self._rules)
        return _shared_tagger(self._rules).morphemes(chunk)

    def morphemes(self, text: str) -> list[Morpheme]:
        if not self._tagger:
            return super().morphemes(text)
        try:
            return self._tagger.morphemes(text)
        except (UnicodeError, TypeError):
            check_text(text)
            raise

    def _forms_and_tags(self, text: str) -> list[tuple[str, str]]:
        if not self._tagger:
            return super()._forms_and_tags(text)
        try:
            return self._tagger.pairs(text)
        except (UnicodeError, TypeError):
            check_text(text)
            raise

    def _batch(self, texts: tuple[str, ...], threads: int) -> list[list[Morpheme]]:
        if not self._tagger:
            return super()._batch(texts, threads)
        return self._tagger.morphemes_batch(texts, threads)

    @functools.cached_property
    def _tagger(self) -> "Tagger | None":
        """The native twin. A subclass has none, since it may override anything."""
        if type(self) is not MecabAnalyzer or not native_module.is_built():
            return None
        if self._user_words:
            return self._user_words.native_tagger(self._rules)
        return _shared_tagger(self._rules)


class ReferenceMecabAnalyzer(MecabAnalyzer):
    """Gives the same results as `MecabAnalyzer`, but through python-mecab-ko."""

    def analyze_chunk(self, chunk: str) -> list[Morpheme]:
        return _analyze_in_python(chunk, self._rules)


def with_rules(analyzer: MecabAnalyzer, rules: int) -> MecabAnalyzer:
    """Return a copy of an analyzer that follows another version of kotok's rules."""
    other = copy.copy(analyzer)
    other._rules = rules  # noqa: SLF001
    return other


def new_tagger(
    rules: int,
    matcher: "WordMatcher | None" = None,
    tags_and_parts: Sequence[tuple[str, Sequence[tuple[int, int]]]] = (),
    dictionary: "Dictionary | None" = None,
) -> "Tagger":
    """`tags_and_parts` has the tag of each of the matcher's words, and the spans of its parts."""
    from kotok._native import MecabRules, Tagger

    return Tagger(
        dictionary or native_dictionary(),
        MecabRules(rules),
        CHUNK_CHARS,
        matcher,
        tags_and_parts,
        Morpheme,
        Compound,
    )


@functools.cache
def _shared_tagger(rules: int) -> "Tagger":
    return new_tagger(rules)


@functools.cache
def native_dictionary() -> "Dictionary":
    """Return the dictionary that the whole process shares. It builds its tables as it is used."""
    from kotok._native import Dictionary

    files = open_dictionary()
    return Dictionary(
        files.sys_dic, files.unk_dic, files.matrix_bin, files.char_bin, files.space_penalties()
    )


def _analyze_in_python(chunk: str, rules: int) -> list[Morpheme]:
    return _parse(chunk) if rules == PLAIN_RULES else analyze_with_jamo_apart(_parse, chunk)


def _parse(chunk: str) -> list[Morpheme]:
    return [
        from_features(chunk, start, end, ",".join(map(_field_as_text, fields)))
        for (start, end), _, fields in _python_mecab_ko().parse(chunk)
    ]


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

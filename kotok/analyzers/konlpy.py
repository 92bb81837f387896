"""KoNLPy's four Java taggers. Each gets only short passages of characters that it can handle.

Where passages end decides ids, so any change to that must raise `RULES`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, ClassVar

from kotok._util.arguments import check_flag
from kotok._util.texts import check_text
from kotok.analyzers.base import Analyzer
from kotok.analyzers.java_process import JAVA
from kotok.analyzers.morpheme import Morpheme, citation_form
from kotok.analyzers.placing import place
from kotok.errors import KotokError
from kotok.text.chunks import WORD, chunks, spans_of_words

RULES = 1

_PASSAGE_CHARS = 200
_CONTROLS = "\0-\x1f\x7f-\x9f"
_ASTRAL = "\U00010000-\U0010ffff"

_LOOSE_JAMO = "".join(map(chr, range(ord("ㄱ"), ord("ㅣ") + 1)))
# A run such as ㅋㅋㅋ or ㅠㅠ costs a tagger no more than one character.
_FACE_OR_CHARACTER = re.compile("[ㅋㅎㅜㅠㅡ]+|.")


class JavaAnalyzer(Analyzer):
    # Some take time that grows faster than the square of a word's length.
    word_chars: ClassVar[int] = 20
    safe_run: ClassVar[re.Pattern[str]] = re.compile(f"[^{_CONTROLS}{_ASTRAL}]+")
    # Time can be exponential in these counts within one word, so a passage ends before one more.
    syllable_repeats: ClassVar[int | None] = None
    mark_limits: ClassVar[Mapping[str, int]] = {}
    """For each set of marks, how many of them in all."""
    skipped_tag: ClassVar[str] = "SW"
    """For text that the tagger did not get, or did not give back."""

    def __init__(self, **options: Any) -> None:
        """`options` go to the tagger's `pos`."""
        self._options = options

    def analyze_chunk(self, chunk: str) -> list[Morpheme]:
        morphemes: list[Morpheme] = []
        covered = 0
        for offset, passage, tagged in self._tagged_passages(chunk):
            if self._options.get("norm"):
                # What it leaves out of a passage is then meant to go: ㅋㅋㅋㅋㅋ gives ㅋㅋㅋ.
                morphemes += self._skipped(chunk, covered, offset)
                covered = offset + len(passage)
            spans = place(passage, [form for form, _ in tagged])
            for (form, tag), (start, end) in zip(tagged, spans, strict=True):
                start, end = offset + start, offset + end
                morphemes += self._skipped(chunk, covered, start)
                morphemes.append(Morpheme(form, tag, start, end, self._lemma(form, tag)))
                covered = max(covered, end)
        return morphemes + self._skipped(chunk, covered, len(chunk))

    def _lemma(self, form: str, tag: str) -> str:
        return citation_form(form, tag)

    def _tagged_passages(self, chunk: str) -> Iterator[tuple[int, str, list[list[str]]]]:
        for offset, passage in self._passages(chunk):
            if tagged := self._tag(passage):
                yield offset, passage, tagged
            elif " " in passage:  # one word that it fails on must not cost the others
                for word in WORD.finditer(passage):
                    if tagged := self._tag(word[0]):
                        yield offset + word.start(), word[0], tagged

    def _tag(self, passage: str) -> list[list[str]]:
        return [pair for pair in self._call("pos", passage, self._options) if len(pair) == 2]

    def _passages(self, chunk: str) -> Iterator[tuple[int, str]]:
        for run in self.safe_run.finditer(chunk):
            words = WORD.finditer(chunk, *run.span())
            breaks = [word.start() + at for word in words for at in self._breaks(word[0])]
            for first, last in pairwise([run.start(), *breaks, run.end()]):
                part = chunk[first:last]
                for start, end in spans_of_words(part, _PASSAGE_CHARS, self.word_chars):
                    yield first + start, part[start:end]

    def _breaks(self, word: str) -> Iterator[int]:
        counts: Counter[str] = Counter()
        for found in _FACE_OR_CHARACTER.finditer(word):
            char = found[0][0]
            kind = next((marks for marks in self.mark_limits if char in marks), char)
            limit = self.syllable_repeats if "가" <= char <= "힣" else self.mark_limits.get(kind)
            if counts[kind] == limit:
                yield found.start()
                counts.clear()
            counts[kind] += 1

    def _skipped(self, chunk: str, start: int, end: int) -> list[Morpheme]:
        return [
            Morpheme(word[0], self.skipped_tag, *word.span(), word[0])
            for word in WORD.finditer(chunk, start, end)
        ]

    def _call(self, method: str, passage: str, options: dict[str, Any]) -> list[Any]:
        with JAVA.use() as java:
            return list(java.call(self.name.title(), method, passage, options))

    def _collect(self, method: str, text: str) -> list[str]:
        """Return what one of KoNLPy's own extractors gives for each passage."""
        check_text(text)
        passages = (passage for seen, _ in chunks(text) for _, passage in self._passages(seen))
        return [item for passage in passages for item in self._call(method, passage, {})]


class OktAnalyzer(JavaAnalyzer):
    name = "okt"
    noun_tags = ("Noun",)
    grammatical_tags = ("Josa", "Eomi", "PreEomi")
    final_ending_tags = ()
    word_chars = 100
    skipped_tag = "Foreign"

    def morphs(self, text: str, *, norm: bool = False, stem: bool = False) -> list[str]:
        """`norm` mends informal spellings, and `stem` gives dictionary forms."""
        return [form for form, _ in self.pos(text, norm=norm, stem=stem)]

    def pos(
        self,
        text: str,
        *,
        flatten: bool = True,
        join: bool = False,
        norm: bool = False,
        stem: bool = False,
    ) -> list[Any]:
        check_flag("norm", norm)
        check_flag("stem", stem)
        return Analyzer.pos(type(self)(norm=norm, stem=stem), text, flatten=flatten, join=join)

    def lemmas(self, text: str) -> list[str]:
        return self.morphs(text, stem=True)

    def phrases(self, text: str) -> list[str]:
        """Return the noun phrases."""
        return self._collect("phrases", text)

    def _lemma(self, form: str, tag: str) -> str:
        return form


class KomoranAnalyzer(JavaAnalyzer):
    name = "komoran"
    noun_tags = ("NN",)
    word_chars = 100


class KkmaAnalyzer(JavaAnalyzer):
    name = "kkma"
    grammatical_tags = ("J", "EP", "EF", "EC", "ET")  # EMO is ㅋㅋ
    syllable_repeats = 4
    mark_limits: ClassVar[Mapping[str, int]] = {_LOOSE_JAMO: 4}

    def nouns(self, text: str) -> list[str]:
        """Return the nouns, and as Kkma does, also the compounds that they form."""
        return self._collect("nouns", text)


class HannanumAnalyzer(JavaAnalyzer):
    name = "hannanum"
    final_ending_tags = ()
    # Its output is parsed at / and +, and it rewrites conjoining jamo.
    safe_run = re.compile(f"[^{_CONTROLS}{_ASTRAL}/+^\u1100-\u11ff]+")
    syllable_repeats = 4
    mark_limits: ClassVar[Mapping[str, int]] = {"\"'": 2, ")]}>,:;": 3}
    skipped_tag = "S"

    def pos(
        self, text: str, *, flatten: bool = True, join: bool = False, ntags: int = 9
    ) -> list[Any]:
        """`ntags` picks the set of 9 tags or of 22."""
        if ntags not in (9, 22):
            raise KotokError(f"ntags is {ntags!r}; choose from: 9, 22")
        return Analyzer.pos(type(self)(ntags=ntags), text, flatten=flatten, join=join)

    def _lemma(self, form: str, tag: str) -> str:
        return form + "다" if tag.startswith("P") else form

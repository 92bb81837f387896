"""KoNLPy's four Java taggers. Each gets only short passages, of characters that it can handle.

The ids depend on where passages end. If you change that, increase `RULES`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, ClassVar

from kotok._util.texts import check_text
from kotok.analyzers.base import Analyzer
from kotok.analyzers.konlpy_names import HasTagset, accepts_phrase, checked_flag
from kotok.analyzers.morpheme import SEJONG_STEM_TAGS, Morpheme, dictionary_form
from kotok.analyzers.morpheme_spans import find_spans
from kotok.errors import KotokError
from kotok.text.chunks import WORD, chunks, spans_of_words
from kotok.text.jamo import is_syllable

RULES = 1

_PASSAGE_CHARS = 200
_CONTROLS = "\0-\x1f\x7f-\x9f"
_ASTRAL = "\U00010000-\U0010ffff"
_COMPATIBILITY_JAMO = "".join(map(chr, range(ord("ㄱ"), ord("ㅣ") + 1)))
# An emoticon such as ㅋㅋㅋ or ㅠㅠ takes a tagger no more time than one character.
_EMOTICON_OR_CHARACTER = re.compile("[ㅋㅎㅜㅠㅡ]+|.")


class JavaAnalyzer(Analyzer, HasTagset):
    """The base class of KoNLPy's taggers.

    A tagger's time can grow faster than the square of a word's length, and exponentially with the
    repeats of syllables or marks in one word. So a passage ends before it would exceed a limit.

    Attributes:
        word_chars: The limit on the length of a word.
        safe_run: Matches a run of characters that the tagger can handle.
        syllable_repeats: The limit on the uses of any one syllable in a word, or None.
        mark_limits: For each set of marks, the limit on their total number in a word.
        skipped_tag: The tag for text that the tagger did not get, or did not return.
    """

    word_chars: ClassVar[int] = 20
    safe_run: ClassVar[re.Pattern[str]] = re.compile(f"[^{_CONTROLS}{_ASTRAL}]+")
    syllable_repeats: ClassVar[int | None] = None
    mark_limits: ClassVar[Mapping[str, int]] = {}
    skipped_tag: ClassVar[str] = "SW"
    _stem_tags: ClassVar[tuple[str, ...]] = SEJONG_STEM_TAGS

    def __init__(self, **options: Any) -> None:
        """`options` are passed to the `pos` method of the KoNLPy tagger."""
        self._options = options

    def analyze_chunk(self, chunk: str) -> list[Morpheme]:
        morphemes: list[Morpheme] = []
        covered = 0
        for offset, passage, tagged in self._tagged_passages(chunk):
            if self._options.get("norm"):
                # `norm` removes text on purpose (ㅋㅋㅋㅋㅋ gives ㅋㅋㅋ), so do not put it back.
                morphemes += self._skipped_words(chunk, covered, offset)
                covered = offset + len(passage)
            spans = find_spans(passage, [form for form, _ in tagged])
            for (form, tag), (start, end) in zip(tagged, spans, strict=True):
                start, end = offset + start, offset + end
                morphemes += self._skipped_words(chunk, covered, start)
                lemma = dictionary_form(form, tag, self._stem_tags)
                morphemes.append(Morpheme(form, tag, start, end, lemma))
                covered = max(covered, end)
        return morphemes + self._skipped_words(chunk, covered, len(chunk))

    def _tagged_passages(self, chunk: str) -> Iterator[tuple[int, str, list[list[str]]]]:
        """Yield the offset, the text and the `[form, tag]` pairs of each passage."""
        for offset, passage in self._passages(chunk):
            if tagged := self._tag(passage):
                yield offset, passage, tagged
            elif " " in passage:  # the tagger may have failed on only one of the words
                for word in WORD.finditer(passage):
                    if tagged := self._tag(word[0]):
                        yield offset + word.start(), word[0], tagged

    def _tag(self, passage: str) -> list[list[str]]:
        return [pair for pair in self._call("pos", passage, self._options) if len(pair) == 2]

    def _passages(self, chunk: str) -> Iterator[tuple[int, str]]:
        for run in self.safe_run.finditer(chunk):
            words = WORD.finditer(chunk, *run.span())
            cuts = [word.start() + cut for word in words for cut in self._cuts_at_limits(word[0])]
            for first, last in pairwise([run.start(), *cuts, run.end()]):
                part = chunk[first:last]
                for start, end in spans_of_words(part, _PASSAGE_CHARS, self.word_chars):
                    yield first + start, part[start:end]

    def _cuts_at_limits(self, word: str) -> Iterator[int]:
        """Yield the positions where `word` would exceed `syllable_repeats` or `mark_limits`."""
        counts: Counter[str] = Counter()
        for match in _EMOTICON_OR_CHARACTER.finditer(word):
            char = match[0][0]
            kind = next((marks for marks in self.mark_limits if char in marks), char)
            limit = self.syllable_repeats if is_syllable(char) else self.mark_limits.get(kind)
            if counts[kind] == limit:
                yield match.start()
                counts.clear()
            counts[kind] += 1

    def _skipped_words(self, chunk: str, start: int, end: int) -> list[Morpheme]:
        """Return one morpheme for each word in a span that the tagger gave no result for."""
        return [
            Morpheme(word[0], self.skipped_tag, *word.span(), word[0])
            for word in WORD.finditer(chunk, start, end)
        ]

    def _call(self, method: str, passage: str, options: dict[str, Any]) -> Any:
        from kotok.analyzers.java_process import JAVA  # its imports would slow every start-up

        with JAVA.use() as java:
            return java.call(self.name, method, passage, options)

    def _extract(self, method: str, text: str) -> list[str]:
        """Call a KoNLPy method such as `phrases` on each passage, and join the results."""
        check_text(text)
        passages = (passage for chunk, _ in chunks(text) for _, passage in self._passages(chunk))
        return [item for passage in passages for item in self._call(method, passage, {})]


class OktAnalyzer(JavaAnalyzer):
    """Open Korean Text, which leaves endings on their verbs. It needs KoNLPy and Java.

    Example:
        >>> kotok.analyzer("okt").pos("학교에 갔다")
        [('학교', 'Noun'), ('에', 'Josa'), ('갔다', 'Verb')]
    """

    name = "okt"
    _tagset_file = "twitter.json"
    noun_tags = ("Noun",)
    grammatical_tags = ("Josa", "Eomi", "PreEomi")
    final_ending_tags = ()
    word_chars = 100
    skipped_tag = "Foreign"
    _stem_tags = ()  # Okt leaves endings on their verbs

    @accepts_phrase
    def morphs(self, text: str, norm: bool = False, stem: bool = False) -> list[str]:
        """Split a text into morphemes.

        Args:
            text: The text to analyze.
            norm: If True, correct informal spellings first.
            stem: If True, give verbs and adjectives in their dictionary forms.

        Returns:
            The form of each morpheme, in order.

        Raises:
            KotokError: If `text` is not a valid str, or if `norm` or `stem` is not a bool.

        Example:
            >>> kotok.analyzer("okt").morphs("학교에 갔다", stem=True)
            ['학교', '에', '가다']
        """
        return [form for form, _ in self.pos(text, norm=norm, stem=stem)]

    @accepts_phrase
    def pos(  # type: ignore[override]  # the arguments are in KoNLPy's order
        self,
        text: str,
        norm: bool = False,
        stem: bool = False,
        join: bool = False,
        *,
        flatten: bool = True,
    ) -> list[Any]:
        """Tag each morpheme with its part of speech.

        Args:
            text: The text to analyze.
            norm: If True, correct informal spellings first.
            stem: If True, give verbs and adjectives in their dictionary forms.
            join: If True, give strings such as `학교/Noun` instead of pairs.
            flatten: If False, group the results in one list for each eojeol.

        Returns:
            A `(form, tag)` pair for each morpheme, unless `flatten` or `join` changes the shape.

        Raises:
            KotokError: If `text` is not a valid str, or if `norm` or `stem` is not a bool.

        Example:
            >>> kotok.analyzer("okt").pos("대박ㅋㅋㅋㅋㅋ", norm=True)
            [('대박', 'Noun'), ('ㅋㅋㅋ', 'KoreanParticle')]
        """
        tagger = type(self)(norm=checked_flag("norm", norm), stem=checked_flag("stem", stem))
        return Analyzer.pos(tagger, text, flatten, join)

    def lemmas(self, text: str) -> list[str]:
        return self.morphs(text, stem=True)

    @accepts_phrase
    def phrases(self, text: str) -> list[str]:
        """Find the noun phrases of a text.

        Args:
            text: The text to analyze.

        Returns:
            The phrases, as KoNLPy gives them. They may overlap.

        Raises:
            KotokError: If `text` is not a str, or has a lone surrogate.

        Example:
            >>> kotok.analyzer("okt").phrases("동네 책방에 갔다")
            ['동네', '동네 책방', '책방']
        """
        return self._extract("phrases", text)

    @accepts_phrase
    def normalize(self, text: str) -> str:
        """Correct informal spellings, as `norm=True` does before it tags.

        Args:
            text: The text to correct.

        Returns:
            The corrected text. Its white space and its emoji stay as they are.

        Raises:
            KotokError: If `text` is not a str, or has a lone surrogate.

        Example:
            >>> kotok.analyzer("okt").normalize("그래욬ㅋㅋㅋㅋㅋ  샤릉해")
            '그래요ㅋㅋㅋ  사랑해'
        """
        check_text(text)
        parts, done = [], 0
        for offset, passage in self._passages(text):
            parts += [text[done:offset], self._call("normalize", passage, {}) or passage]
            done = offset + len(passage)
        return "".join(parts) + text[done:]


class KomoranAnalyzer(JavaAnalyzer):
    """KOMORAN. It needs KoNLPy and Java.

    Example:
        >>> kotok.analyzer("komoran").morphs("학교에 갔다")
        ['학교', '에', '가', '았', '다']
    """

    name = "komoran"
    _tagset_file = "komoran.json"
    noun_tags = ("NN",)
    word_chars = 100


class KkmaAnalyzer(JavaAnalyzer):
    """Kkma, which is by far the slowest analyzer. It needs KoNLPy and Java.

    Example:
        >>> kotok.analyzer("kkma").morphs("학교에 갔다")
        ['학교', '에', '가', '었', '다']
    """

    name = "kkma"
    _tagset_file = "kkma.json"
    grammatical_tags = ("J", "EP", "EF", "EC", "ET")  # not just E, because EMO tags ㅋㅋ
    syllable_repeats = 4
    mark_limits: ClassVar[Mapping[str, int]] = {_COMPATIBILITY_JAMO: 4}

    @accepts_phrase
    def nouns(self, text: str) -> list[str]:
        """Find the nouns of a text, and also the compound nouns that they form.

        Args:
            text: The text to analyze.

        Returns:
            The nouns and compounds, as KoNLPy gives them.

        Raises:
            KotokError: If `text` is not a str, or has a lone surrogate.

        Example:
            >>> kotok.analyzer("kkma").nouns("동네책방에 갔다")
            ['동네', '동네책방', '책방']
        """
        return self._extract("nouns", text)


class HannanumAnalyzer(JavaAnalyzer):
    """Hannanum. It needs KoNLPy and Java.

    Example:
        >>> kotok.analyzer("hannanum").pos("학교에")
        [('학교', 'N'), ('에', 'J')]
    """

    name = "hannanum"
    _tagset_file = "hannanum.json"
    final_ending_tags = ()
    # KoNLPy splits Hannanum's output at / and +, and Hannanum rewrites conjoining jamo.
    safe_run = re.compile(f"[^{_CONTROLS}{_ASTRAL}/+^\u1100-\u11ff]+")
    syllable_repeats = 4
    mark_limits: ClassVar[Mapping[str, int]] = {"\"'": 2, ")]}>,:;": 3}
    skipped_tag = "S"
    _stem_tags = ("P",)

    @accepts_phrase
    def pos(  # type: ignore[override]  # the arguments are in KoNLPy's order
        self, text: str, ntags: int = 9, flatten: bool = True, join: bool = False
    ) -> list[Any]:
        """Tag each morpheme with its part of speech.

        Args:
            text: The text to analyze.
            ntags: The size of the tag set: 9 or 22.
            flatten: If False, group the results in one list for each eojeol.
            join: If True, give strings such as `학교/N` instead of pairs.

        Returns:
            A `(form, tag)` pair for each morpheme, unless `flatten` or `join` changes the shape.

        Raises:
            KotokError: If `text` is not a valid str, or if `ntags` is neither 9 nor 22.

        Example:
            >>> kotok.analyzer("hannanum").pos("학교에", ntags=22)
            [('학교', 'NC'), ('에', 'JC')]
        """
        if ntags not in (9, 22):
            raise KotokError(f"ntags is {ntags!r}; choose from: 9, 22")
        return Analyzer.pos(type(self)(ntags=ntags), text, flatten, join)

    @accepts_phrase
    def analyze(self, text: str) -> list[list[list[tuple[str, str]]]]:
        """List every way to analyze each eojeol, with Hannanum's full set of tags.

        Args:
            text: The text to analyze.

        Returns:
            For each eojeol, its candidates. A candidate is a list of `(form, tag)` pairs. As in
            KoNLPy, an empty list stands between two sentences.

        Raises:
            KotokError: If `text` is not a str, or has a lone surrogate.

        Example:
            >>> kotok.analyzer("hannanum").analyze("학교에")
            [[[('학교', 'ncn'), ('에', 'jca')]]]
        """
        check_text(text)
        eojeols = []
        for chunk, _ in chunks(text):
            covered = 0
            for offset, passage in self._passages(chunk):
                if analyzed := self._call("analyze", passage, {}):
                    eojeols += _as_symbols(chunk[covered:offset]) + analyzed
                    covered = offset + len(passage)
            eojeols += _as_symbols(chunk[covered:])
        return [[list(map(tuple, candidate)) for candidate in eojeol] for eojeol in eojeols]


def _as_symbols(skipped: str) -> list[Any]:
    """Return what `analyze` gives for text that Hannanum did not get, or did not return."""
    return [[[(word, "sy")]] for word in WORD.findall(skipped)]

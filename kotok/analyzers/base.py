"""The interface that all analyzers share."""

import bisect
import copy
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from kotok._util.arguments import check_flag, thread_count
from kotok._util.texts import check_text, check_texts, map_batches
from kotok.analyzers.konlpy_names import accepts_phrase
from kotok.analyzers.morpheme import Morpheme, moved
from kotok.text.chunks import STAND_IN, WORD, chunks

if TYPE_CHECKING:
    from kotok._native import Tagger


class UserWordAnalysis(Protocol):
    """What an analyzer needs of its user words. `UserDictionary` provides it."""

    def analyze(self, analyze: Callable[[str], list[Morpheme]], chunk: str) -> list[Morpheme]:
        """Run `analyze` on a chunk, and make each user word one morpheme."""

    def native_tagger(self, rules: int) -> "Tagger":
        """Return MeCab-ko with these words, in the native module."""

    def for_search(self) -> "UserWordAnalysis":
        """Return these words as `search_terms` looks for them."""


class Analyzer(ABC):
    """Finds the morphemes of Korean text. `kotok.analyzer` creates one.

    The methods that KoNLPy has take the same arguments, with `phrase=` as another name for `text=`.
    Their results have the same shapes. Each analyzer has its own tags.

    Attributes:
        name: The name that `kotok.analyzer` takes.
        noun_tags: The prefixes of the tags of nouns.
        grammatical_tags: The prefixes of the tags of particles and endings.
        final_ending_tags: The prefixes of the tags of endings that close a sentence.
    """

    name: ClassVar[str]
    noun_tags: ClassVar[tuple[str, ...]] = ("N",)
    grammatical_tags: ClassVar[tuple[str, ...]] = ("J", "E")
    final_ending_tags: ClassVar[tuple[str, ...]] = ("EF",)

    _user_words: UserWordAnalysis | None = None

    @abstractmethod
    def analyze_chunk(self, chunk: str) -> list[Morpheme]:
        """Analyze one chunk, with no check and no user words. For other text, use `morphemes`.

        Args:
            chunk: A part of one line, with composed Hangul, no NUL, and U+0020 as its only white
                space.

        Returns:
            The morphemes in order, with their spans in `chunk`.

        Example:
            >>> kotok.analyzer().analyze_chunk("학교에")[1]
            Morpheme(form='에', tag='JKB', start=2, end=3, lemma='에')
        """

    @accepts_phrase
    def morphs(self, text: str) -> list[str]:
        """Split a text into morphemes.

        Args:
            text: The text to analyze.

        Returns:
            The form of each morpheme, in order.

        Raises:
            KotokError: If `text` is not a str, or has a lone surrogate.

        Example:
            >>> kotok.analyzer().morphs("학교에 갔다")
            ['학교', '에', '갔', '다']
        """
        return [form for form, _ in self._forms_and_tags(text)]

    @accepts_phrase
    def pos(self, text: str, flatten: bool = True, join: bool = False) -> list[Any]:
        """Tag each morpheme with its part of speech.

        Args:
            text: The text to analyze.
            flatten: If False, group the results in one list for each eojeol.
            join: If True, give strings such as `학교/NNG` instead of pairs.

        Returns:
            A `(form, tag)` pair for each morpheme, unless `flatten` or `join` changes the shape.

        Raises:
            KotokError: If `text` is not a str, or has a lone surrogate.

        Example:
            >>> mecab = kotok.analyzer()
            >>> mecab.pos("학교에")
            [('학교', 'NNG'), ('에', 'JKB')]
            >>> mecab.pos("학교에 갔다", flatten=False, join=True)
            [['학교/NNG', '에/JKB'], ['갔/VV+EP', '다/EC']]
        """
        if flatten:
            pairs = self._forms_and_tags(text)
            return [f"{form}/{tag}" for form, tag in pairs] if join else pairs
        morphemes = self.morphemes(text)

        def with_tag(morpheme: Morpheme) -> str | tuple[str, str]:
            return f"{morpheme.form}/{morpheme.tag}" if join else (morpheme.form, morpheme.tag)

        eojeol_starts = [word.start() for word in WORD.finditer(text)]
        eojeols = groupby(morphemes, lambda morpheme: bisect.bisect(eojeol_starts, morpheme.start))
        return [list(map(with_tag, eojeol)) for _, eojeol in eojeols]

    @accepts_phrase
    def nouns(self, text: str) -> list[str]:
        """Find the nouns of a text.

        Args:
            text: The text to analyze.

        Returns:
            The form of each morpheme whose tag starts with one of `noun_tags`, in order.

        Raises:
            KotokError: If `text` is not a str, or has a lone surrogate.

        Example:
            >>> kotok.analyzer().nouns("날씨가 추워서 학교에 갔다")
            ['날씨', '학교']
        """
        noun_tags = self.noun_tags
        return [form for form, tag in self._forms_and_tags(text) if tag.startswith(noun_tags)]

    def lemmas(self, text: str) -> list[str]:
        """Split a text into morphemes in their dictionary forms, such as 춥다 for 추워.

        Args:
            text: The text to analyze.

        Returns:
            The dictionary form of each morpheme, in order.

        Raises:
            KotokError: If `text` is not a str, or has a lone surrogate.

        Example:
            >>> kotok.analyzer().lemmas("추워서 학교에 갔다")
            ['춥다', '학교', '에', '가다', '다']
        """
        return [morpheme.lemma for morpheme in self.morphemes(text)]

    @accepts_phrase
    def sentences(self, text: str, *, join_lines: bool = False) -> list[str]:
        """Split a text into sentences.

        A sentence ends at a line break, at closing punctuation, or after a final ending. Only a
        line break can end a sentence inside quotes or parentheses.

        Args:
            text: The text to analyze.
            join_lines: Whether a sentence goes on after a line that was wrapped, as in text from
                a PDF. Blank lines, headings and list items still end a sentence.

        Returns:
            The sentences, as slices of `text` with no white space around them.

        Raises:
            KotokError: If `text` is not a str, or has a lone surrogate.

        Example:
            >>> kotok.analyzer().sentences("비가 온다. 정말 감사합니다 또 올게요")
            ['비가 온다.', '정말 감사합니다', '또 올게요']
        """
        return [text[start:end] for start, end in self.sentence_spans(text, join_lines=join_lines)]

    def sentence_spans(self, text: str, *, join_lines: bool = False) -> list[tuple[int, int]]:
        r"""Find where each sentence of a text starts and ends, by the rules of `sentences`.

        Args:
            text: The text to analyze.
            join_lines: Whether a sentence goes on after a line that was wrapped.

        Returns:
            The span of each sentence, in order. Only white space lies outside the spans.

        Raises:
            KotokError: If `text` is not a str, or has a lone surrogate.

        Example:
            >>> kotok.analyzer().sentence_spans("비가 온다. 우산을\n챙겼다.", join_lines=True)
            [(0, 6), (7, 15)]
        """
        from kotok.analyzers.sentences import find_sentences

        check_text(text)
        check_flag("join_lines", join_lines)
        return find_sentences(text, self, join_lines)

    def morphemes(self, text: str) -> list[Morpheme]:
        """Find the morphemes of a text, with their tags, spans, dictionary forms and parts.

        Args:
            text: The text to analyze.

        Returns:
            The morphemes in order, with their spans in `text`.

        Raises:
            KotokError: If `text` is not a str, or has a lone surrogate.

        Example:
            >>> kotok.analyzer().morphemes("학교에 갔다")[2]
            Morpheme(form='갔', tag='VV+EP', start=4, end=5, lemma='가다')
        """
        check_text(text)
        morphemes = []
        for chunk, positions in chunks(text):
            if self._user_words:
                found = self._user_words.analyze(self.analyze_chunk, chunk)
            else:
                found = self.analyze_chunk(chunk)
            for morpheme in found:
                morpheme = moved(morpheme, positions)
                if STAND_IN in morpheme.form:
                    form = text[morpheme.start : morpheme.end]
                    morpheme = morpheme._replace(form=form, lemma=form)
                morphemes.append(morpheme)
        return morphemes

    def morphemes_batch(
        self, texts: Iterable[str], threads: int | None = None
    ) -> list[list[Morpheme]]:
        """Find the morphemes of many texts. Only `mecab` uses several threads for them.

        Args:
            texts: A list of texts, or any other iterable of them.
            threads: How many threads to use. None means all cores.

        Returns:
            For each text, what `morphemes` gives.

        Raises:
            KotokError: If an argument is not valid. For a bad text, the message gives its index.

        Example:
            >>> batch = kotok.analyzer().morphemes_batch(["비가 온다", "눈"])
            >>> [[morpheme.lemma for morpheme in morphemes] for morphemes in batch]
            [['비', '가', '오다'], ['눈']]
        """
        check_texts(texts, "morphemes_batch", "morphemes")
        return list(chain.from_iterable(map_batches(self._batch, texts, thread_count(threads))))

    def search_terms(self, text: str) -> list[str]:
        """Turn a passage or a query into terms for BM25 or TF-IDF.

        The terms are content stems, the parts and syllables of nouns, numbers, words of other
        scripts, and bigrams, without case, width or accents. With `mecab`, a text has the same
        terms in every release of kotok. docs/search.md states the rules.

        Args:
            text: The text to analyze.

        Returns:
            The terms, none of which holds white space. Keep the repeats, since they are weights.

        Raises:
            KotokError: If `text` is not a str or has a lone surrogate, or if the analyzer is okt,
                kkma or hannanum.

        Example:
            >>> kotok.analyzer().search_terms("학교에 갔다")
            ['학교', '학', '교', '가다', '학교', '교에', '갔다']
        """
        return self._find_terms(text)

    def is_grammatical(self, tag: str) -> bool:
        """Check whether a tag marks a particle or an ending.

        Args:
            tag: One of this analyzer's tags.

        Returns:
            Whether `tag` starts with one of `grammatical_tags`.

        Example:
            >>> mecab = kotok.analyzer()
            >>> mecab.is_grammatical("JKB"), mecab.is_grammatical("NNG")
            (True, False)
        """
        return tag.startswith(self.grammatical_tags)

    def _forms_and_tags(self, text: str) -> list[tuple[str, str]]:
        return [(morpheme.form, morpheme.tag) for morpheme in self.morphemes(text)]

    def _batch(self, texts: tuple[str, ...], threads: int) -> list[list[Morpheme]]:
        """Raise UnicodeError on a lone surrogate, as the native module does."""
        for text in texts:
            text.encode()
        return [self.morphemes(text) for text in texts]

    @property
    def _tagger(self) -> "Tagger | None":
        """The native twin of `morphemes`, if there is one."""
        return None

    @functools.cached_property
    def _find_terms(self) -> Callable[[str], list[str]]:
        from kotok.analyzers.search_terms import term_finder

        analyzer = copy.copy(self)
        analyzer._user_words = self._user_words and self._user_words.for_search()  # noqa: SLF001
        return term_finder(self.name, analyzer.morphemes, analyzer._tagger)  # noqa: SLF001

    def __getstate__(self) -> dict[str, Any]:
        caches = ("_tagger", "_find_terms")
        return {name: value for name, value in vars(self).items() if name not in caches}

    def __repr__(self) -> str:
        return f"<kotok analyzer {self.name}>"

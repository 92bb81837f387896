"""Pre-tokenizers that find words by rules, for English and mixed text. They download no data."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

from kotok._util.extras import require
from kotok._util.per_process import PerProcess
from kotok.pre_tokenizers.base import LibraryPreTokenizer
from kotok.text.chunks import spans_of_words

# The rules of these libraries take quadratic time, or worse, in the length of a word.
_WORD_CHARS = 100


class WordPreTokenizer(LibraryPreTokenizer):
    """Passes a chunk to its library in passages, so that no word in them is too long."""

    rules = 1  # increase this if _WORD_CHARS changes, or the characters that a subclass masks

    def cuts(self, chunk: str) -> Iterable[int]:
        for start, end in spans_of_words(chunk, len(chunk) + _WORD_CHARS, _WORD_CHARS):
            yield start
            yield from (start + cut for cut in self._cut_passage(chunk[start:end]))

    @abstractmethod
    def _cut_passage(self, passage: str) -> Iterable[int]:
        """Return the positions in `passage` where the library cuts."""


class Moses(WordPreTokenizer):
    """`moses`: cuts at punctuation and hyphens, by the English rules of the Moses tokenizer.

    It needs sacremoses.

    Example:
        >>> sorted(set(kotok.pre_tokenizers.Moses().cuts("한-미,")))  # 한|-|미|,
        [0, 1, 2, 3, 4]
    """

    name = "moses"
    module = "sacremoses"

    # sacremoses treats Hangul and Hanja as punctuation, though Moses itself treats them as letters.
    # It also deletes control characters, and turns the word DOTMULTI into dots. All are masked.
    # _CASELESS is compiled on first use, because that takes 5 ms.
    _CASELESS = r"[가-힣\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff]"
    _CONTROL = re.compile(r"[\0-\x1f]")

    def _cut_passage(self, passage: str) -> Iterable[int]:
        masked = self._CONTROL.sub("§", re.sub(self._CASELESS, "ㅋ", passage))
        masked = masked.replace("DOTMULTI", "DOTMULTJ")
        with _MOSES.use() as moses:
            tokens = moses.tokenize(masked, aggressive_dash_splits=True, escape=False)
        return _find_token_edges(masked, ["-" if token == "@-@" else token for token in tokens])


class Nltk(WordPreTokenizer):
    """`nltk`: cuts between NLTK's Treebank-style words. It needs nltk.

    An untrained Punkt tokenizer finds the sentences first.

    Example:
        >>> sorted(set(kotok.pre_tokenizers.Nltk().cuts("isn't")))  # is|n't
        [0, 2, 5]
    """

    name = "nltk"
    module = "nltk"

    def _cut_passage(self, passage: str) -> Iterable[int]:
        # NLTK rewrites straight double quotes. It keeps curly ones, and cuts around both kinds.
        masked = passage.replace('"', "”").replace("''", "””")
        with _NLTK.use() as (punkt, treebank):
            sentences = punkt.tokenize(masked)
            tokens = [word for sentence in sentences for word in treebank.tokenize(sentence)]
        return _find_token_edges(masked, tokens)


class Spacy(WordPreTokenizer):
    """`spacy`: cuts between the tokens of `spacy.blank("en")`. It needs spacy.

    Example:
        >>> sorted(set(kotok.pre_tokenizers.Spacy().cuts("isn't")))  # is|n't
        [0, 2]
    """

    name = "spacy"
    module = "spacy"

    def _cut_passage(self, passage: str) -> Iterable[int]:
        # Without a memory zone, spaCy would keep every word that it has ever seen.
        with _SPACY.use() as nlp, nlp.memory_zone():
            return [token.idx for token in nlp.tokenizer(passage)]


def _find_token_edges(text: str, tokens: Iterable[str]) -> Iterator[int]:
    """Yield where each token starts and ends. Skip a token that `text` does not contain."""
    end = 0
    for token in tokens:
        if (start := text.find(token, end)) >= 0:
            end = start + len(token)
            yield from (start, end)


def _build_nltk() -> tuple[Any, Any]:
    library = require("nltk.tokenize", "nltk")
    return library.PunktSentenceTokenizer(), library.NLTKWordTokenizer()


_MOSES: PerProcess[Any] = PerProcess(lambda: require("sacremoses", "moses").MosesTokenizer("en"))
_NLTK = PerProcess(_build_nltk)
_SPACY: PerProcess[Any] = PerProcess(lambda: require("spacy", "spacy").blank("en"))

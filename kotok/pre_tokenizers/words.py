"""Rule-based word splitters for English and mixed text. None of them downloads any data."""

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
    rules = 1  # a change to _WORD_CHARS, or to what a splitter masks, must raise this

    def cuts(self, chunk: str) -> Iterable[int]:
        for start, end in spans_of_words(chunk, len(chunk) + _WORD_CHARS, _WORD_CHARS):
            yield start
            yield from (start + cut for cut in self._cut_passage(chunk[start:end]))

    @abstractmethod
    def _cut_passage(self, passage: str) -> Iterable[int]: ...


class Moses(WordPreTokenizer):
    """`moses`: the Moses tokenizer's English rules, which cut at punctuation and hyphens."""

    name = "moses"
    module = "sacremoses"

    # sacremoses takes Hangul and Hanja for punctuation, where Moses itself sees letters. It also
    # deletes control characters, and has a word of its own for dots.
    _CASELESS = re.compile(r"[가-힣\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff]")
    _CONTROL = re.compile(r"[\0-\x1f]")

    def _cut_passage(self, passage: str) -> Iterable[int]:
        masked = self._CONTROL.sub("§", self._CASELESS.sub("ㅋ", passage))
        masked = masked.replace("DOTMULTI", "DOTMULTJ")
        with _MOSES.use() as moses:
            tokens = moses.tokenize(masked, aggressive_dash_splits=True, escape=False)
        return _edges(masked, ["-" if token == "@-@" else token for token in tokens])


class Nltk(WordPreTokenizer):
    """`nltk`: NLTK's Treebank-style words, in sentences that an untrained Punkt finds."""

    name = "nltk"
    module = "nltk"

    def _cut_passage(self, passage: str) -> Iterable[int]:
        # It respells straight double quotes, and cuts around curly ones just the same.
        masked = passage.replace('"', "”").replace("''", "””")
        with _NLTK.use() as (sentences, words):
            tokens = [word for one in sentences.tokenize(masked) for word in words.tokenize(one)]
        return _edges(masked, tokens)


class Spacy(WordPreTokenizer):
    """`spacy`: the tokenizer of `spacy.blank("en")`."""

    name = "spacy"
    module = "spacy"

    def _cut_passage(self, passage: str) -> Iterable[int]:
        # Without the zone, spaCy would keep every word that it has ever seen.
        with _SPACY.use() as nlp, nlp.memory_zone():
            return [token.idx for token in nlp.tokenizer(passage)]


def _edges(text: str, tokens: Iterable[str]) -> Iterator[int]:
    """Yield where each token starts and ends. One that is no slice of `text` is passed over."""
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

"""The ways of turning a text into terms that search.py compares."""

import re
import warnings
from collections.abc import Callable

import kotok
from kotok._util.extras import require

Terms = Callable[[str], list[str]]

# Of the nine sets of tags that were tried for Kiwi, this one scored best.
_KIWI_TAGS = ("NNG", "NNP", "NR", "NP", "VV", "VA", "XR", "SL", "SH", "SN", "MAG", "MM")
_OKT_TAGS = ("Noun", "Verb", "Adjective", "Adverb", "Alpha", "Number", "Foreign")


def _kotok() -> Terms:
    return kotok.analyzer("mecab").search_terms


def _kiwi() -> Terms:
    """Kiwi's content morphemes, straight from kiwipiepy with its default options."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*num_workers", DeprecationWarning)
        kiwi = require("kiwipiepy", "kiwi").Kiwi(num_workers=0)
    kiwi.tokenize("가")  # the first call finishes the build

    def terms(text: str) -> list[str]:
        return [
            token.form.lower() for token in kiwi.tokenize(text) if token.tag.startswith(_KIWI_TAGS)
        ]

    return terms


def _okt() -> Terms:
    """Okt's content words, with stemming."""
    from kotok.analyzers.konlpy import OktAnalyzer

    okt = OktAnalyzer()
    okt.pos("가")  # report a missing library here

    def terms(text: str) -> list[str]:
        return [form.lower() for form, tag in okt.pos(text, stem=True) if tag in _OKT_TAGS]

    return terms


def _bigrams() -> Terms:
    """Character bigrams inside words. A word of one character is its own term."""

    def terms(text: str) -> list[str]:
        words = re.findall(r"\w+", text.lower())
        return [word[i : i + 2] for word in words for i in range(max(1, len(word) - 1))]

    return terms


def _tokens() -> Terms:
    return kotok.load("mecab+bpe-32k").tokenize


CONTESTANTS: dict[str, Callable[[], Terms]] = {
    "kotok": _kotok,
    "kiwi": _kiwi,
    "okt": _okt,
    "bigrams": _bigrams,
    "tokens": _tokens,
}

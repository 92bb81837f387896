"""Korean morphological analyzers behind one interface. The morpheme pre-tokenizers use them."""

import os

from kotok.analyzers.base import Analyzer
from kotok.analyzers.kiwi import KiwiAnalyzer
from kotok.analyzers.konlpy import HannanumAnalyzer, KkmaAnalyzer, KomoranAnalyzer, OktAnalyzer
from kotok.analyzers.mecab import MecabAnalyzer
from kotok.analyzers.mecab_stock import MecabStockAnalyzer
from kotok.errors import KotokError, unknown_choice

__all__ = ["Analyzer", "analyzer"]

_JAVA_ANALYZERS = (OktAnalyzer, KomoranAnalyzer, KkmaAnalyzer, HannanumAnalyzer)
_ANALYZERS = (MecabAnalyzer, MecabStockAnalyzer, KiwiAnalyzer, *_JAVA_ANALYZERS)
BY_NAME: dict[str, type[Analyzer]] = {kind.name: kind for kind in _ANALYZERS}


def analyzer(name: str = "mecab", *, dictionary: str | os.PathLike[str] | None = None) -> Analyzer:
    """Return a morphological analyzer, with `morphs`, `pos`, `nouns`, `lemmas` and `sentences`.

    Analyzers are safe to use from several threads, and keep working after pickling and `fork`.

    Args:
        name: "mecab", "mecab-stock", "kiwi", "okt", "komoran", "kkma" or "hannanum". All but
            "mecab" need an extra library, and the last four also need Java.
        dictionary: For "mecab-stock" only: the folder of a compiled UTF-8 dictionary. The default
            is mecab-ko-dic.

    Returns:
        The analyzer, already started.

    Raises:
        KotokError: If the name is unknown, if the analyzer takes no dictionary, or if its library,
            its dictionary or Java cannot be used.

    Example:
        >>> mecab = kotok.analyzer("mecab")
        >>> mecab.pos("학교에 갔다")
        [('학교', 'NNG'), ('에', 'JKB'), ('갔', 'VV+EP'), ('다', 'EC')]
    """
    kind = BY_NAME.get(name.lower()) if isinstance(name, str) else None
    if kind is None:
        raise KotokError(unknown_choice("analyzer", name, BY_NAME))
    if dictionary is not None and kind is not MecabStockAnalyzer:
        raise KotokError(f"{name} takes no dictionary; use mecab-stock")
    instance = kind() if dictionary is None else MecabStockAnalyzer(dictionary)
    instance.morphs("가")  # report a missing library here, and not in the middle of a job
    return instance

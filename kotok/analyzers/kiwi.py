"""The Kiwi analyzer, through kiwipiepy."""

import warnings
from typing import Any

from kotok._util.extras import require
from kotok._util.per_process import PerProcess
from kotok.analyzers.base import Analyzer
from kotok.analyzers.morpheme import Morpheme, dictionary_form

# Every option that affects Kiwi's results is listed, so that new defaults cannot change any ids.
BUILD_OPTIONS: dict[str, Any] = {
    "model_type": "cong",
    "integrate_allomorph": True,
    "load_default_dict": True,
    "load_typo_dict": True,
    "load_multi_dict": True,
}
TOKENIZE_OPTIONS: dict[str, Any] = {
    "match_options": 0,  # Kiwi's hashtag matcher would include the particle of #맛집은
    "normalize_coda": False,
    "z_coda": True,
    "split_complex": False,
}


class KiwiAnalyzer(Analyzer):
    """Kiwi, without its matchers for hashtags, URLs and the like. It needs kiwipiepy.

    Example:
        >>> kotok.analyzer("kiwi").morphs("학교에 갔다")
        ['학교', '에', '가', '었', '다']
    """

    name = "kiwi"

    def analyze_chunk(self, chunk: str) -> list[Morpheme]:
        # The lock is needed only to build Kiwi. After that, threads can share it.
        with _KIWI.use() as kiwi:
            tokenize = kiwi.tokenize
        return [
            Morpheme(token.form, token.tag, token.start, token.end, _lemma(token))
            for token in tokenize(chunk, **TOKENIZE_OPTIONS)
        ]


def _lemma(token: Any) -> str:
    """Kiwi adds 다 to a verb's stem, but not to a verb suffix such as the 하 of 공부했다."""
    is_suffix = token.tag.startswith("X")
    return dictionary_form(token.form, token.tag) if is_suffix else str(token.lemma)


def _build() -> Any:
    library = require("kiwipiepy", "kiwi")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*num_workers", DeprecationWarning)
        # Worker threads would hang a forked child.
        kiwi = library.Kiwi(num_workers=0, **BUILD_OPTIONS)
    kiwi.tokenize("가")  # the first call finishes the build
    return kiwi


_KIWI = PerProcess(_build, shared_with_children=True)

import warnings
from typing import Any

from kotok._util.extras import require
from kotok._util.per_process import PerProcess
from kotok.analyzers.base import Analyzer
from kotok.analyzers.morpheme import Morpheme

# All that decides Kiwi's results is spelled out, so that a change of its defaults changes no ids.
BUILD_OPTIONS: dict[str, Any] = {
    "model_type": "cong",
    "integrate_allomorph": True,
    "load_default_dict": True,
    "load_typo_dict": True,
    "load_multi_dict": True,
}
TOKENIZE_OPTIONS: dict[str, Any] = {
    "match_options": 0,  # its matchers would swallow the particle of #맛집은
    "normalize_coda": False,
    "z_coda": True,
    "split_complex": False,
}


class KiwiAnalyzer(Analyzer):
    name = "kiwi"

    def analyze_chunk(self, chunk: str) -> list[Morpheme]:
        # Only building it needs the lock.
        with _KIWI.use() as kiwi:
            tokenize = kiwi.tokenize
        return [
            Morpheme(token.form, token.tag, token.start, token.end, token.lemma)
            for token in tokenize(chunk, **TOKENIZE_OPTIONS)
        ]


def _build() -> Any:
    library = require("kiwipiepy", "kiwi")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*num_workers", DeprecationWarning)
        # Worker threads would hang a forked child.
        kiwi = library.Kiwi(num_workers=0, **BUILD_OPTIONS)
    kiwi.tokenize("가")  # the first call finishes the build
    return kiwi


_KIWI = PerProcess(_build, shared_with_children=True)

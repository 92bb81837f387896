"""The six strategies of Park et al. 2020, and the figures that it published for them."""

from collections.abc import Iterator
from typing import NamedTuple

from kotok.compare.cell import Cell
from kotok.strategies.parsing import parse_size


class _Strategy(NamedTuple):
    strategy: str
    spaces: str
    published: dict[str, tuple[float, float]]
    """By size: the OOV rate and the length."""


STRATEGIES = {
    "Jamo": _Strategy("jamo", "token", {"166": (0.02, 142.75)}),
    "Syllable": _Strategy("syllable", "token", {"2k": (0.06, 69.20)}),
    "Morpheme": _Strategy(
        "mecab-stock",
        "token",
        {"8k": (7.51, 49.19), "16k": (4.67, 49.19), "32k": (2.72, 49.19), "64k": (1.40, 49.19)},
    ),
    "Subword": _Strategy(
        "eojeol+bpe",
        "fold",
        {
            "4k": (0.07, 48.02),
            "8k": (0.08, 38.44),
            "16k": (0.10, 33.69),
            "32k": (0.11, 30.21),
            "64k": (0.12, 27.50),
        },
    ),
    "Morpheme-aware": _Strategy(
        "mecab-stock+bpe",
        "token",
        {
            "4k": (0.06, 65.17),
            "8k": (0.06, 56.79),
            "16k": (0.07, 53.30),
            "32k": (0.07, 51.38),
            "64k": (0.07, 50.27),
        },
    ),
    "Word": _Strategy("moses", "fold", {"64k": (26.20, 18.96)}),
}

PUBLISHED = {
    f"{family} {size}": figures
    for family, strategy in STRATEGIES.items()
    for size, figures in strategy.published.items()
}

# What the paper found: for a measure, tokenizers from its highest value to its lowest.
ORDERINGS = (
    ("oov_percent", ("Word 64k", "Morpheme 64k", "Subword 64k")),
    ("oov_percent", ("Morpheme 8k", "Morpheme 16k", "Morpheme 32k", "Morpheme 64k")),
    (
        "tokens_per_line",
        ("Jamo 166", "Syllable 2k", "Morpheme-aware 32k", "Subword 32k", "Word 64k"),
    ),
)

# One alphabet serves all sizes, as in the paper, and it has to fit into the smallest.
_CHARACTER_COVERAGE = 0.999


def cells() -> Iterator[Cell]:
    for family, (strategy, spaces, published) in STRATEGIES.items():
        coverage = _CHARACTER_COVERAGE if strategy.endswith("+bpe") else None
        for size in published:
            name, sized = f"{family} {size}", f"{strategy}-{size}"
            yield Cell(name, family, sized, parse_size(size), spaces, False, coverage)

"""Which tokenizers a comparison trains, and which it opens."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kotok.compare import paper
from kotok.compare.cell import Cell
from kotok.compare.kiwi_peer import KIWI_PEER
from kotok.compare.options import SIZES, STRATEGIES, CompareOptions
from kotok.errors import KotokError, unknown_choice
from kotok.loading import shipped_tokenizers
from kotok.strategies.parsing import parse_size, split_strategy

_SAMPLE_SIZES = ("1500", "2k", "2500")
_PLAIN_BPE = "eojeol+bpe"
_USUAL_SIZE = 32_000
_SIZED = re.compile(r"(.+)-([0-9]+k?)")


class Given(NamedTuple):
    """A tokenizer that exists already."""

    name: str
    family: str
    source: str


def plan_cells(settings: CompareOptions) -> list[Cell]:
    """Return what is to be trained. A misspelled strategy stops the run before any work."""
    if settings.test and not settings.train:
        for option in ("strategies", "sizes", "paper", "lm"):
            if getattr(settings, option):
                raise KotokError(f"--{option} needs text to learn from; give --train too")
        return []
    # With --lm, the training text may be meant only for the language models.
    has_others = settings.paper or (settings.tokenizers and (settings.lm or not settings.train))
    strategies = settings.strategies or (() if has_others and not settings.sizes else STRATEGIES)
    sizes = [size.lower() for size in settings.sizes] or (
        SIZES if settings.train else _SAMPLE_SIZES
    )
    cells = {cell.name: cell for cell in paper.cells()} if settings.paper else {}
    for strategy in map(str.lower, strategies):
        sized = _SIZED.fullmatch(strategy)
        family = sized[1] if sized else strategy
        for size in [sized[2]] if sized else sizes:
            name = f"{family}-{size}"
            cells[name] = Cell(name, family, name, parse_size(size))
            if family != KIWI_PEER:
                split_strategy(name)
    return list(cells.values())


def plan_given(settings: CompareOptions, cells: Sequence[Cell]) -> list[Given]:
    shipped = shipped_tokenizers()
    sources = list(dict.fromkeys(settings.tokenizers))
    if not (sources or cells):
        # Kiwi is an extra, and would take longer than all the others.
        sources = [name for name in shipped if not name.startswith("kiwi")]
    short = [
        Path(source).absolute().name if os.path.exists(source) else source for source in sources
    ]
    taken = short + [cell.name for cell in cells]
    given = []
    for source, name in zip(sources, short, strict=True):
        if source in shipped:
            mark = " (shipped)" * bool(cells)
            given.append(Given(source + mark, source.rpartition("-")[0] + mark, source))
        else:
            name = name if taken.count(name) == 1 else source
            given.append(Given(name, name, source))
    return given


def baselines(wanted: str | None, cells: Sequence[Cell], given: Sequence[Given]) -> list[str]:
    """Return the names of all tokenizers, the best baseline first: by default, plain BPE."""
    by_size = sorted(cells, key=lambda cell: abs(cell.size - _USUAL_SIZE))
    plain = [cell.name for cell in by_size if cell.strategy.startswith(f"{_PLAIN_BPE}-")]
    plain += [one.name for one in given if one.source.startswith(f"{_PLAIN_BPE}-")]
    names = [*(cell.name for cell in cells), *(one.name for one in given)]
    if wanted is None:
        return plain + names
    chosen = wanted if wanted in names else {one.source: one.name for one in given}.get(wanted)
    if chosen is None:
        raise KotokError(f"--baseline is an {unknown_choice('tokenizer', wanted, names)}")
    return [chosen, *plain, *names]

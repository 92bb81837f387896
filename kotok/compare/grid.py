"""Decides which tokenizers a comparison trains, and which it loads."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kotok.compare import paper
from kotok.compare.options import SIZES, STRATEGIES, CompareOptions
from kotok.errors import KotokError, unknown_choice
from kotok.loading import shipped_tokenizers
from kotok.strategies.parsing import parse_size, split_strategy

KIWI_TRAINER = "kiwi-bpe-trainer"
"""The strategy name for Kiwi's own trainer, which kotok runs only to compare with."""

_SAMPLE_TEXT_SIZES = ("1500", "2k", "2500")
_BASELINE_PREFIX = "eojeol+bpe-"
_BASELINE_SIZE = 32_000
_NAME_WITH_SIZE = re.compile(r"(.+)-([0-9]+k?)")


class Cell(NamedTuple):
    """A tokenizer to train: one cell in the grid of strategies and sizes.

    Its fields are part of the keys in the store, so they must not change.
    """

    name: str
    family: str
    """The name without the size. The plots join the tokenizers of one family with a line."""
    strategy: str
    size: int
    spaces: str = "fold"
    byte_fallback: bool = True
    character_coverage: float | None = None


class Existing(NamedTuple):
    """A tokenizer to load. `source` is a shipped name, a path or a Hugging Face name."""

    name: str
    family: str
    source: str


def plan_cells(options: CompareOptions) -> list[Cell]:
    """Return the tokenizers to train. A misspelled strategy stops the run before any work."""
    if options.test and not options.train:
        for option in ("strategies", "sizes", "paper", "ngram", "lm"):
            if getattr(options, option):
                raise KotokError(f"--{option} needs text to learn from; give --train too")
        return []
    # With --ngram or --lm, the training text may be meant only for the language models.
    trains_models = options.ngram or options.lm
    has_others = options.paper or (options.tokenizers and (trains_models or not options.train))
    default_strategies = () if has_others and not options.sizes else STRATEGIES
    default_sizes = SIZES if options.train else _SAMPLE_TEXT_SIZES
    sizes = [size.lower() for size in options.sizes or default_sizes]
    cells = {cell.name: cell for cell in paper_cells()} if options.paper else {}
    for strategy in map(str.lower, options.strategies or default_strategies):
        sized = _NAME_WITH_SIZE.fullmatch(strategy)
        family, family_sizes = (sized[1], [sized[2]]) if sized else (strategy, sizes)
        for size in family_sizes:
            name = f"{family}-{size}"
            cells[name] = Cell(name, family, name, parse_size(size))
            if family != KIWI_TRAINER:
                split_strategy(name)  # raises if the name is wrong
    return list(cells.values())


def paper_cells() -> Iterator[Cell]:
    for name in paper.PUBLISHED:
        family, size = name.split()
        strategy, spaces = paper.STRATEGIES[family]
        coverage = paper.BPE_CHARACTER_COVERAGE if strategy.endswith("+bpe") else None
        yield Cell(name, family, f"{strategy}-{size}", parse_size(size), spaces, False, coverage)


def plan_existing(options: CompareOptions, cells: Sequence[Cell]) -> list[Existing]:
    """Return the tokenizers to load, each with a short name that no other tokenizer has."""
    shipped = shipped_tokenizers()
    sources = list(dict.fromkeys(options.tokenizers))
    if not (sources or cells):
        # Kiwi is an extra, and would take longer than all the others.
        sources = [name for name in shipped if not name.startswith("kiwi")]
    short_names = [Path(path).absolute().name if os.path.exists(path) else path for path in sources]
    taken = short_names + [cell.name for cell in cells]
    mark = " (shipped)" if cells else ""
    existing = []
    for source, short_name in zip(sources, short_names, strict=True):
        if source in shipped:
            existing.append(Existing(source + mark, source.rpartition("-")[0] + mark, source))
        else:
            name = short_name if taken.count(short_name) == 1 else source
            existing.append(Existing(name, name, source))
    return existing


def rank_baselines(wanted: str | None, cells: list[Cell], existing: list[Existing]) -> list[str]:
    """Return the names of all tokenizers, the best baseline first: by default, plain BPE."""
    by_size = sorted(cells, key=lambda cell: abs(cell.size - _BASELINE_SIZE))
    plain = [cell.name for cell in by_size if cell.strategy.startswith(_BASELINE_PREFIX)]
    plain += [name for name, _, source in existing if source.startswith(_BASELINE_PREFIX)]
    name_by_source = {source: name for name, _, source in existing}
    names = [cell.name for cell in cells] + list(name_by_source.values())
    if wanted is None:
        return plain + names
    chosen = wanted if wanted in names else name_by_source.get(wanted)
    if chosen is None:
        raise KotokError(f"--baseline is an {unknown_choice('tokenizer', wanted, names)}")
    return [chosen, *plain, *names]

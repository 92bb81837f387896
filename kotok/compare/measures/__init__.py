"""The measures of one tokenizer, as docs/measures.md defines them. `base.py` is the interface."""

import importlib

from kotok.compare.measures.base import Measure, ScoreFormat

# Each is the name of a module here. They run in this order.
_MODULES = ("speed", "plain_text", "boundaries", "entities", "parity", "linear_probe", "lm_probe")


def all_measures() -> list[Measure]:
    return [importlib.import_module(f"kotok.compare.measures.{name}").MEASURE for name in _MODULES]


def format_of(name: str) -> ScoreFormat:
    """Return how the report shows the scores of this name."""
    return next(measure.formats[name] for measure in all_measures() if name in measure.formats)

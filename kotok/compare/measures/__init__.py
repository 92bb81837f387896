"""The measures of one tokenizer, as docs/measures.md defines them. `base.py` is the interface."""

import importlib

from kotok.compare.measures.base import Measure, ScoreFormat

# Each is the name of a module here. They run in this order.
_MEASURES = (
    "speed",
    "plain_text",
    "boundaries",
    "entities",
    "parity",
    "linear_probe",
    "ngram",
    "lm_probe",
)


def all_measures() -> dict[str, Measure]:
    return {name: importlib.import_module(f"{__name__}.{name}").MEASURE for name in _MEASURES}


def format_of(name: str) -> ScoreFormat:
    """Return how the report shows the scores of this name."""
    measures = all_measures().values()
    return next(measure.formats[name] for measure in measures if name in measure.formats)

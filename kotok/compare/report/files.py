"""Every figure of a comparison, as CSV and as JSON. docs/comparing.md describes both."""

import csv
import io
import json
import re
from typing import Any

from kotok.compare.results import Results, TokenizerResult

FORMAT = "kotok-comparison"
VERSION = 1

_SETTINGS = ("context", "width", "price", "test_lines", "seeds", "lm_tflops")
_NUMBERS = ("value", "difference", "low", "high")
_FORMULA = re.compile(r"\s*[=+@＝＋－＠-]|[\t\r]")


def as_json(results: Results) -> str:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "environment": results.environment,
        "settings": {name: getattr(results.settings, name) for name in _SETTINGS},
        "texts": [source._asdict() for source in results.sources],
        "notes": results.notes,
        "baseline": results.baseline,
        "tokenizers": [
            {
                "name": entry.name,
                "sha256": entry.sha256,
                "errors": entry.errors,
                "figures": _figures(entry),
            }
            for entry in results.entries
        ],
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def as_csv(results: Results) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # or Excel reads the Hangul as CP949
    writer = csv.writer(text)
    writer.writerow(["tokenizer", "text", "measure", *_NUMBERS, "error"])
    for entry in results.entries:
        name = _as_text(entry.name)
        for figure in _figures(entry):
            numbers = (figure[number] for number in _NUMBERS)
            writer.writerow([name, _as_text(figure["text"]), figure["measure"], *numbers, ""])
        for error in entry.errors:
            writer.writerow([name, "", "", *[""] * len(_NUMBERS), _as_text(error)])
    return text.getvalue()


def _figures(entry: TokenizerResult) -> list[dict[str, Any]]:
    rows = []
    for (measure, text), (value, difference, interval, by_seed) in entry.figures.items():
        numbers = map(_rounded, (value, difference, *(interval or (None, None))))
        row: dict[str, Any] = {"measure": measure, "text": text}
        row.update(zip(_NUMBERS, numbers, strict=True))
        if by_seed:
            row["by_seed"] = list(map(_rounded, by_seed))
        rows.append(row)
    return rows


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 6)


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell

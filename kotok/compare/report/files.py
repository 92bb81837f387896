"""Writes the report's files. docs/comparing.md describes results.json and results.csv."""

import json
from pathlib import Path
from typing import Any

from kotok._util.atomic_write import make_folder, write_atomically
from kotok.compare.report.page import as_html
from kotok.compare.report.plots import draw_plots
from kotok.compare.report.text import as_markdown
from kotok.compare.results import Results, TokenizerResult
from kotok.errors import escape_controls
from kotok.text.cells import csv_text, starts_like_formula

_SETTINGS = ("context", "width", "price", "test_lines", "seeds", "lm_tflops")
_NUMBERS = ("value", "difference", "low", "high")


def write_report(results: Results, folder: Path) -> Path:
    """Write the results in every form, and return the path of the web page."""
    plots = {f"plots/{file}": plot for file, plot in draw_plots(results).items()}
    contents = {
        "results.json": _as_json(results),
        "results.csv": _as_csv(results),
        "results.md": as_markdown(results, plots),
        "report.html": as_html(results, plots.values()),
        **{file: plot.svg for file, plot in plots.items()},
    }
    make_folder(folder / "plots")
    for file, text in contents.items():
        # A file name that the system could not decode holds lone surrogates.
        write_atomically(folder / file, text.encode(errors="replace"))
    return folder / "report.html"


def _as_json(results: Results) -> str:
    document = {
        "format": "kotok-comparison",
        "version": 1,
        "environment": results.environment,
        "settings": {name: getattr(results.options, name) for name in _SETTINGS},
        "texts": [record._asdict() for record in results.records],
        "notes": results.notes,
        "baseline": results.baseline,
        "tokenizers": [
            {
                "name": result.name,
                "sha256": result.sha256,
                "errors": result.errors,
                "figures": _score_rows(result),
            }
            for result in results.tokenizers
        ],
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def _as_csv(results: Results) -> str:
    rows = [["tokenizer", "text", "measure", *_NUMBERS, "error"]]
    for result in results.tokenizers:
        name = _as_cell(result.name)
        for row in _score_rows(result):
            numbers = (row[number] for number in _NUMBERS)
            rows.append([name, _as_cell(row["text"]), row["measure"], *numbers, ""])
        for error in result.errors:
            rows.append([name, "", "", *[""] * len(_NUMBERS), _as_cell(error)])
    return csv_text(rows)


def _score_rows(result: TokenizerResult) -> list[dict[str, Any]]:
    rows = []
    for (measure, text), (value, difference, interval, by_seed) in result.scores.items():
        low, high = interval or (None, None)
        row: dict[str, Any] = {"measure": measure, "text": text}
        row.update(zip(_NUMBERS, map(_round, (value, difference, low, high)), strict=True))
        if by_seed:
            row["by_seed"] = list(map(_round, by_seed))
        rows.append(row)
    return rows


def _round(number: float | None) -> float | None:
    return None if number is None else round(number, 6)


def _as_cell(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, and `cat` a control character."""
    cell = escape_controls(cell)
    return f"'{cell}" if starts_like_formula(cell) else cell

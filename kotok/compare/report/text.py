"""The report for a terminal, and as Markdown."""

import re
import textwrap
from collections.abc import Iterator, Mapping

from kotok.compare.report.advice import advice
from kotok.compare.report.svg import Plot
from kotok.compare.report.tables import ReportTable, detail_tables, main_tables, sources_table
from kotok.compare.results import Results
from kotok.text.display import aligned, visible

_NOTE_WIDTH = 100
_MARKUP = re.compile(r"[\\`*_<>|&~$]|\](?=[(\[:])|^[#+=-](?![0-9])")


def terminal_lines(results: Results) -> Iterator[str]:
    for table in main_tables(results):
        yield from (table.title, *aligned(table.rows), *_wrapped(table.note), "")
    for paragraph in (*remarks(results), *advice(results)):
        yield from _wrapped(paragraph)


def markdown(results: Results, plots: Mapping[str, Plot]) -> str:
    """`plots` are by the names of their files."""
    blocks = [
        "# Tokenizer comparison",
        *map(_escaped, (*advice(results), *remarks(results))),
        *map(_markdown_table, main_tables(results)),
        *(f"![{plot.title}]({file})" for file, plot in plots.items()),
        *map(_markdown_table, [*detail_tables(results), sources_table(results)]),
    ]
    return "\n\n".join(blocks) + "\n"


def remarks(results: Results) -> list[str]:
    failures = [f"{one.name} failed: {error}" for one in results.entries for error in one.errors]
    return list(map(visible, (*results.notes, *failures)))


def _wrapped(paragraph: str) -> list[str]:
    return textwrap.wrap(paragraph, _NOTE_WIDTH, break_long_words=False, break_on_hyphens=False)


def _markdown_table(table: ReportTable) -> str:
    header, *rows = (f"| {' | '.join(map(_escaped, row))} |" for row in table.rows)
    rule = "|---|" + "--:|" * (len(table.rows[0]) - 1)
    blocks = [f"## {_escaped(table.title)}", "\n".join([header, rule, *rows]), _escaped(table.note)]
    return "\n\n".join(filter(None, blocks))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)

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
        yield from (table.title, *aligned(table.rows), *_wrap(table.note), "")
    for paragraph in (*notes_and_failures(results), *advice(results)):
        yield from _wrap(paragraph)


def as_markdown(results: Results, plots: Mapping[str, Plot]) -> str:
    """Return results.md. The keys of `plots` are the paths of their files."""
    blocks = [
        "# Tokenizer comparison",
        *map(_escape, (*advice(results), *notes_and_failures(results))),
        *map(_markdown_table, main_tables(results)),
        *(f"![{plot.title}]({file})" for file, plot in plots.items()),
        *map(_markdown_table, [*detail_tables(results), sources_table(results)]),
    ]
    return "\n\n".join(blocks) + "\n"


def notes_and_failures(results: Results) -> list[str]:
    paragraphs = list(results.notes)
    for result in results.tokenizers:
        paragraphs += [f"{result.name} failed: {error}" for error in result.errors]
    return list(map(visible, paragraphs))


def _wrap(paragraph: str) -> list[str]:
    return textwrap.wrap(paragraph, _NOTE_WIDTH, break_long_words=False, break_on_hyphens=False)


def _markdown_table(table: ReportTable) -> str:
    header, *rows = (f"| {' | '.join(map(_escape, row))} |" for row in table.rows)
    rule = "|---|" + "--:|" * (len(table.rows[0]) - 1)
    blocks = [f"## {_escape(table.title)}", "\n".join([header, rule, *rows]), _escape(table.note)]
    return "\n\n".join(filter(None, blocks))


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)

"""The report as one HTML file, with no script and nothing to fetch."""

from collections.abc import Iterable, Iterator
from html import escape

from kotok.compare.report.advice import advice
from kotok.compare.report.svg import FONTS, Plot
from kotok.compare.report.tables import ReportTable, detail_tables, main_tables, sources_table
from kotok.compare.report.text import notes_and_failures
from kotok.compare.results import Results
from kotok.text.display import coloured_tokens, visible

_HEAD = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Tokenizer comparison</title>
<style>
body {{ font: 15px/1.5 {FONTS}; color: #1a1a1a; background: #fff; max-width: 1160px;
  margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }}
h2 {{ font-size: 1.2em; margin: 2em 0 .4em }}
h3 {{ font-size: 1em; margin: 1.5em 0 .4em }}
.advice {{ background: #eef5fc; border-left: 4px solid #0072b2; padding: .1em 1em }}
.note {{ color: #555; font-size: .9em }}
.scroll {{ overflow-x: auto }}
.plots {{ display: flex; flex-wrap: wrap; gap: 24px; align-items: flex-start }}
svg {{ max-width: 100% }}
table {{ border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }}
th, td {{ padding: 3px 10px; border-bottom: 1px solid #e4e4e4; text-align: right }}
thead th {{ border-bottom-color: #888; vertical-align: bottom }}
tr > :first-child {{ text-align: left; position: sticky; left: 0; background: #fff }}
tbody th {{ font-weight: normal }}
tbody th, td {{ white-space: nowrap }}
td[lang] {{ text-align: left; white-space: normal }}
</style>
<h1>Tokenizer comparison</h1>"""


def as_html(results: Results, plots: Iterable[Plot]) -> str:
    parts = [_HEAD]
    if paragraphs := "".join(f"<p>{escape(paragraph)}</p>" for paragraph in advice(results)):
        parts.append(f'<div class="advice">{paragraphs}</div>')
    parts += map(_note, notes_and_failures(results))
    # The plots follow the first table, and the sentences come before the last table.
    first, *others = [*main_tables(results), *detail_tables(results), sources_table(results)]
    parts += [
        _table(first),
        f'<h2>Plots</h2>\n<div class="plots">{"".join(plot.svg for plot in plots)}</div>',
        *map(_table, others[:-1]),
        *_sentences(results),
        *map(_table, others[-1:]),
        _note("docs/measures.md in kotok's repository defines each measure."),
    ]
    return "\n".join(parts) + "\n</html>\n"


def _note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>' if text else ""


def _table(table: ReportTable) -> str:
    header, *rows = table.rows
    head = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in header)
    body = "\n".join(
        _row(name, [f"<td>{escape(cell)}</td>" for cell in cells]) for name, *cells in rows
    )
    return (
        f'<h2>{escape(table.title)}</h2>\n<div class="scroll"><table><thead><tr>{head}</tr></thead>'
        f"\n<tbody>{body}</tbody></table></div>\n{_note(table.note)}"
    )


def _row(name: str, cells: list[str]) -> str:
    return f'<tr><th scope="row">{escape(name)}</th>{"".join(cells)}</tr>'


def _sentences(results: Results) -> Iterator[str]:
    yield "<h2>Sentences, token by token</h2>"
    for number, sentence in enumerate(results.sentences):
        yield f'<h3 lang="ko">{escape(visible(sentence))}</h3>\n<div class="scroll"><table><tbody>'
        for result in results.tokenizers:
            if result.encodings:
                encoding = result.encodings[number]
                tokens = coloured_tokens(encoding.pieces, encoding.ids)
                cells = [f"<td>{len(encoding)}</td>", f'<td lang="ko">{tokens}</td>']
                yield _row(visible(result.name), cells)
        yield "</tbody></table></div>"

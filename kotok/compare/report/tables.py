"""The tables of a report, as plain strings for the terminal, Markdown and HTML alike."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kotok.compare import paper
from kotok.compare.inputs.annotations import BY_MECAB
from kotok.compare.measures import all_measures, column_of
from kotok.compare.results import Figure, Results, TokenizerResult
from kotok.compare.scores import ALL
from kotok.text.display import visible

_MISSING = "–"
_DIFFERENCE = "Difference"
_PROBE_LIMITS = (
    "A probe this small cannot show which tokenizer is best for a large or pretrained model."
)


class ReportTable(NamedTuple):
    title: str
    note: str
    rows: list[list[str]]
    """The first is the header."""


class _Column(NamedTuple):
    measure: str
    text: str = ALL
    heading: str | None = None
    is_difference: bool = False


def main_tables(results: Results) -> list[ReportTable]:
    """The summary, and the tables for what was asked for by name."""
    tables = [
        _summary(results),
        *(_boundaries(results, name) for name in results.texts("gold") if name != BY_MECAB),
        *_titled_tables(results),
        *_probes(results),
        *([_paper(results)] if results.settings.paper else []),
    ]
    return [table for table in tables if len(table.rows) > 1]


def detail_tables(results: Results) -> list[ReportTable]:
    settings = results.settings
    length = ("tokens_per_line", "tokens_p95", "over_context_percent", "tokens_per_eojeol")
    vocabulary = ("vocab_size", "embedding_parameters", "oov_percent", "byte_percent")
    use = ("used_percent", "rare_percent", "renyi_efficiency")
    tables = [
        _table(
            results,
            "Length and cost",
            f"The context is {settings.context:,} tokens, and a million tokens cost "
            f"{settings.price:g}. {_against(results)}",
            [*_with_difference(length[0]), *map(_Column, (*length[1:], "bytes_per_token", "cost"))],
        ),
        _table(
            results,
            "Vocabulary",
            f"Embeddings are {settings.width:,} wide. Ids are counted in the test text.",
            list(map(_Column, (*vocabulary, *use))),
        ),
        *([_boundaries(results, BY_MECAB)] if BY_MECAB in results.texts("gold") else []),
    ]
    if len(domains := results.texts("test")) > 1:
        for measure in ("length_ratio", "tokens_per_eojeol", "oov_percent", "round_trip_percent"):
            title = f"{column_of(measure).heading} by domain"
            columns = [_Column(measure, domain, domain) for domain in domains]
            tables.append(_table(results, title, "", columns))
    return [table for table in tables if len(table.rows) > 1]


def sources_table(results: Results) -> ReportTable:
    rows = [
        [visible(name), role, f"{lines:,}", f"{size / 1e6:.2f}", sha256[:12]]
        for role, name, lines, size, sha256 in results.sources
    ]
    note = ", ".join(f"{name} {version}" for name, version in results.environment.items())
    return ReportTable(
        "Texts and versions", note, [["Text", "Role", "Lines", "MB", "SHA-256"], *rows]
    )


def shown(measure: str, value: float, sign: str = "") -> str:
    decimals = column_of(measure).decimals
    return f"{round(value, decimals) or 0:{sign},.{decimals}f}"  # never -0.000


def _summary(results: Results) -> ReportTable:
    gold = results.texts("gold")[0]
    source = "MeCab-ko's analysis, which favours mecab" if gold == BY_MECAB else visible(gold)
    columns = [
        *map(_Column, ("vocab_size", "oov_percent", "tokens_per_line", "length_ratio")),
        *(_Column(measure, gold) for measure in ("noun_edges", "boundary_f1")),
        *map(_Column, ("round_trip_percent", "mb_per_second")),
    ]
    note = (
        f"Lengths are against {visible(results.baseline or '')}, and boundaries against {source}."
    )
    return _table(results, "Summary", note, columns)


def _boundaries(results: Results, gold: str) -> ReportTable:
    columns = [
        *(_Column(measure, gold) for measure in ("boundary_precision", "boundary_recall")),
        *_with_difference("boundary_f1", gold),
        *_with_difference("noun_edges", gold),
    ]
    return _table(results, f"Boundaries against {visible(gold)}", _against(results), columns)


def _titled_tables(results: Results) -> Iterator[ReportTable]:
    """Yield a table for each text of each measure that has a `table_title`."""
    scored = dict.fromkeys(key for entry in results.entries for key in entry.figures)
    for columns, _, title in all_measures():
        if title is None:
            continue
        for text in dict.fromkeys(text for name, text in scored if name in columns):
            cells = [column for name in columns for column in _with_difference(name, text)]
            yield _table(results, title.format(text=visible(text)), _against(results), cells)


def _probes(results: Results) -> Iterator[ReportTable]:
    seeds = f"the mean of {results.settings.seeds} seeds"
    for measure, runs in (
        ("accuracy_2k", seeds),
        ("accuracy_full", "one fit, which needs no seed"),
    ):
        tasks = results.texts("tasks")
        yield _table(
            results,
            f"Linear probe: {column_of(measure).heading.lower()}",
            f"Each is {runs}. {_against(results)} {_PROBE_LIMITS}",
            [column for task in tasks for column in _with_difference(measure, task, task)],
        )
    table = _table(
        results,
        "Language model probe",
        f"Each is {seeds}, at {results.settings.lm_tflops:g} TFLOPs. {_against(results)} "
        f"{_PROBE_LIMITS}",
        _with_difference("bits_per_character"),
    )
    figures = (entry.figures.get(("bits_per_character", ALL)) for entry in results.entries)
    by_seed = [
        " ".join(shown("bits_per_character", value) for value in figure.by_seed) or _MISSING
        for figure in figures
        if figure
    ]
    rows = [[*row, cell] for row, cell in zip(table.rows, ["By seed", *by_seed], strict=True)]
    yield table._replace(rows=rows)


def _paper(results: Results) -> ReportTable:
    entries = {entry.name: entry for entry in results.entries}
    rows = [["Strategy", "Ids", "OOV %", "Published", "Tokens/line", "Published"]]
    for name, (oov, length) in paper.PUBLISHED.items():
        size, our_oov, our_length = (
            _cell(entries[name], _Column(measure))
            for measure in ("vocab_size", "oov_percent", "tokens_per_line")
        )
        rows.append([name, size, our_oov, f"{oov:.2f}", our_length, f"{length:.2f}"])
    findings = []
    for measure, names in paper.ORDERINGS:
        values = [value for name in names if (value := entries[name].value(measure)) is not None]
        outcome = "holds" if values == sorted(set(values), reverse=True) else "does not hold"
        outcome = outcome if len(values) == len(names) else "was not measured"
        findings.append(f"{column_of(measure).heading}: {' > '.join(names)} {outcome}.")
    train = results.sources[0]
    note = (
        f"The published figures are on AI Hub news. Ours are on "
        f"{visible(', '.join(results.texts('test')))}, after training on {train.bytes / 1e6:,.1f} "
        f"MB ({visible(train.name)}), so only the orderings compare. {' '.join(findings)}"
    )
    return ReportTable("Beside Park et al. 2020", note, rows)


def _against(results: Results) -> str:
    return f"Differences are from {visible(results.baseline or '')}, with 95% intervals."


def _with_difference(measure: str, text: str = ALL, heading: str | None = None) -> list[_Column]:
    return [_Column(measure, text, heading), _Column(measure, text, _DIFFERENCE, True)]


def _table(results: Results, title: str, note: str, columns: Sequence[_Column]) -> ReportTable:
    header = [visible(column.heading or column_of(column.measure).heading) for column in columns]
    rows = [
        [visible(entry.name), *(_cell(entry, column) for column in columns)]
        for entry in results.entries
        if any((column.measure, column.text) in entry.figures for column in columns)
    ]
    return ReportTable(title, note, [["Tokenizer", *header], *rows])


def _cell(entry: TokenizerResult, column: _Column) -> str:
    figure = entry.figures.get((column.measure, column.text))
    if figure is None:
        return _MISSING
    if column.is_difference:
        return _difference(column.measure, figure)
    if column.measure == "length_ratio" and column.text == ALL and figure.interval:
        margin = (figure.interval[1] - figure.interval[0]) / 2
        return f"{shown(column.measure, figure.value)} ±{shown(column.measure, margin)}"
    return shown(column.measure, figure.value)


def _difference(measure: str, figure: Figure) -> str:
    if figure.difference is None:
        return _MISSING
    if figure.interval is None:
        return shown(measure, figure.difference, "+")
    difference, low, high = (shown(measure, x, "+") for x in (figure.difference, *figure.interval))
    return f"{difference} [{low}, {high}]"

"""The tables of a report, as plain strings for the terminal, Markdown and HTML alike."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from kotok.compare import paper
from kotok.compare.inputs.annotations import BY_MECAB
from kotok.compare.language_models import plan
from kotok.compare.measures import all_measures, format_of
from kotok.compare.measures.ngram import NGRAM_BITS, TRAIN_CHARACTERS
from kotok.compare.results import ComparedScore, Results, TokenizerResult
from kotok.compare.scores import ALL
from kotok.text.display import visible

_MISSING = "–"
_BY_DOMAIN = ("length_ratio", "tokens_per_eojeol", "oov_percent", "round_trip_percent")
_MAX_PASSES = 2
_PROBE_LIMITS = (
    "A probe this small cannot show which tokenizer is best for a large or pretrained model."
)


class ReportTable(NamedTuple):
    """A table of strings, with the note that is shown below it."""

    title: str
    note: str
    rows: list[list[str]]
    """The first row is the header."""


class _Column(NamedTuple):
    """Which score a column shows. Its heading is the measure's own, unless one is given."""

    measure: str
    text: str = ALL
    heading: str | None = None
    shows: Literal["value", "difference", "seeds"] = "value"


def main_tables(results: Results) -> list[ReportTable]:
    """Return the summary, and the tables for annotated files, probes and `--paper`."""
    gold_files = [name for name in results.text_names("gold") if name != BY_MECAB]
    tables = [_summary_table(results), *(_boundary_table(results, name) for name in gold_files)]
    tables += _titled_tables(results)
    tables += _probe_tables(results)
    if results.options.paper:
        tables.append(_paper_table(results))
    return [table for table in tables if len(table.rows) > 1]


def detail_tables(results: Results) -> list[ReportTable]:
    """Return the tables that only the files show, and the terminal does not."""
    tables = [_length_table(results), _vocabulary_table(results)]
    if BY_MECAB in results.text_names("gold"):
        tables.append(_boundary_table(results, BY_MECAB))
    if len(domains := results.text_names("test")) > 1:
        for measure in (*_BY_DOMAIN, NGRAM_BITS, plan.EQUAL_COMPUTE):
            title = f"{format_of(measure).heading} by domain"
            columns = [_Column(measure, domain, domain) for domain in domains]
            tables.append(_table(results, title, "", columns))
    return [table for table in tables if len(table.rows) > 1]


def sources_table(results: Results) -> ReportTable:
    rows = [
        [visible(name), role, f"{lines:,}", f"{size / 1e6:.2f}", sha256[:12]]
        for role, name, lines, size, sha256 in results.records
    ]
    note = ", ".join(f"{name} {version}" for name, version in results.environment.items())
    header = ["Text", "Role", "Lines", "MB", "SHA-256"]
    return ReportTable("Texts and versions", note, [header, *rows])


def format_score(measure: str, value: float, sign: str = "") -> str:
    decimals = format_of(measure).decimals
    return f"{round(value, decimals) or 0:{sign},.{decimals}f}"  # never -0.000


def _summary_table(results: Results) -> ReportTable:
    baseline, gold = visible(results.baseline or ""), results.text_names("gold")[0]
    source = "MeCab-ko's analysis, which favours mecab" if gold == BY_MECAB else visible(gold)
    note = f"Lengths are compared with {baseline}, and boundaries with {source}."
    columns = _columns("vocab_size", "oov_percent", "tokens_per_line", "length_ratio")
    columns += _columns("noun_edges", "boundary_f1", text=gold)
    columns += _columns("round_trip_percent", "mb_per_second")
    return _table(results, "Summary", note, columns)


def _length_table(results: Results) -> ReportTable:
    context, price = results.options.context, results.options.price
    note = f"The context is {context:,} tokens, and a million tokens cost {price:g}."
    columns = _with_difference("tokens_per_line") + _columns("tokens_p95", "over_context_percent")
    columns += _columns("tokens_per_eojeol", "bytes_per_token", "cost")
    return _table(results, "Length and cost", f"{note} {_baseline_note(results)}", columns)


def _vocabulary_table(results: Results) -> ReportTable:
    note = f"Embeddings are {results.options.width:,} wide. Ids are counted in the test text."
    columns = _columns("vocab_size", "embedding_parameters", "oov_percent", "byte_percent")
    columns += _columns("used_percent", "rare_percent", "renyi_efficiency")
    return _table(results, "Vocabulary", note, columns)


def _boundary_table(results: Results, gold: str) -> ReportTable:
    columns = _columns("boundary_precision", "boundary_recall", text=gold)
    columns += _with_difference("boundary_f1", gold) + _with_difference("noun_edges", gold)
    return _table(results, f"Boundaries against {visible(gold)}", _baseline_note(results), columns)


def _titled_tables(results: Results) -> Iterator[ReportTable]:
    """Yield a table for each text of each measure that has a `table_title`."""
    scored = dict.fromkeys(key for result in results.tokenizers for key in result.scores)
    note = _baseline_note(results)
    for formats, _, title in all_measures().values():
        if title is None:
            continue
        for text in dict.fromkeys(text for name, text in scored if name in formats):
            columns = [column for name in formats for column in _with_difference(name, text)]
            yield _table(results, title.format(text=visible(text)), note, columns)


def _probe_tables(results: Results) -> Iterator[ReportTable]:
    options, tasks = results.options, results.text_names("tasks")
    mean = f"Each score is the mean of {options.seeds} seeds"
    single = "Each score is from one fit, which needs no seed"
    limits = f"{_baseline_note(results)} {_PROBE_LIMITS}"
    for measure, note in (("accuracy_2k", mean), ("accuracy_full", single)):
        title = f"Linear probe: {format_of(measure).heading.lower()}"
        columns = [column for task in tasks for column in _with_difference(measure, task, task)]
        yield _table(results, title, f"{note}. {limits}", columns)
    note = f"It learns from up to {TRAIN_CHARACTERS:,} characters. Lower is better. {limits}"
    yield _table(results, "Kneser-Ney 5-gram", note, _with_difference(NGRAM_BITS))
    yield from _language_model_tables(results, f"{mean}, at {options.lm_tflops:g} TFLOPs", limits)


def _language_model_tables(results: Results, setting: str, limits: str) -> Iterator[ReportTable]:
    by_seed = _Column(plan.EQUAL_COMPUTE, ALL, "By seed", "seeds")
    columns = [*_with_difference(plan.EQUAL_COMPUTE), by_seed]
    columns += _columns(plan.SAME_TEXT_NGRAM, plan.CHARACTERS_READ)
    note = f"{setting}. The 5-gram has read the same text as the transformer. {limits}"
    passes = max(result.value(plan.PASSES) or 0 for result in results.tokenizers)
    if passes > _MAX_PASSES:
        note += (
            f" The models read their text up to {passes:,.0f} times, so they may have memorized it;"
            " give more text, or a smaller --lm-tflops."
        )
    yield _table(results, "Language model probe", note, columns)

    characters = plan.Plan(results.options.lm_tflops).equal_text_characters
    note = (
        f"At equal text, each model has read the same {characters:,} characters, or all the text "
        "once if there is less."
    )
    columns = [
        column
        for measure in (*plan.CURVE, plan.EQUAL_TEXT)
        if measure != plan.EQUAL_COMPUTE
        for column in _with_difference(measure)
    ]
    yield _table(results, "Language model probe: less compute, and equal text", note, columns)


def _paper_table(results: Results) -> ReportTable:
    by_name = {result.name: result for result in results.tokenizers}
    rows = [["Strategy", "Ids", "OOV %", "Published", "Tokens/line", "Published"]]
    columns = _columns("vocab_size", "oov_percent", "tokens_per_line")
    for name, (oov, length) in paper.PUBLISHED.items():
        size, our_oov, our_length = (_cell(by_name[name], column) for column in columns)
        rows.append([name, size, our_oov, f"{oov:.2f}", our_length, f"{length:.2f}"])
    findings = []
    for measure, names in paper.ORDERINGS:
        outcome = _check_ordering([by_name[name].value(measure) for name in names])
        findings.append(f"{format_of(measure).heading}: {' > '.join(names)} {outcome}.")
    train, tests = results.records[0], visible(", ".join(results.text_names("test")))
    note = (
        f"The published scores are on AI Hub news. Ours are on {tests}, after training on "
        f"{train.bytes / 1e6:,.1f} MB ({visible(train.name)}), so compare only the orderings."
    )
    return ReportTable("Beside Park et al. 2020", " ".join([note, *findings]), rows)


def _check_ordering(values: list[float | None]) -> str:
    measured = [value for value in values if value is not None]
    if len(measured) < len(values):
        return "was not measured"
    return "holds" if measured == sorted(set(measured), reverse=True) else "does not hold"


def _baseline_note(results: Results) -> str:
    return f"Differences are from {visible(results.baseline or '')}, with 95% intervals."


def _columns(*measures: str, text: str = ALL) -> list[_Column]:
    return [_Column(measure, text) for measure in measures]


def _with_difference(measure: str, text: str = ALL, heading: str | None = None) -> list[_Column]:
    return [_Column(measure, text, heading), _Column(measure, text, "Difference", "difference")]


def _table(results: Results, title: str, note: str, columns: Sequence[_Column]) -> ReportTable:
    """Return a table with a row for each tokenizer that has any of these scores."""
    header = [visible(column.heading or format_of(column.measure).heading) for column in columns]
    rows = [
        [visible(result.name), *(_cell(result, column) for column in columns)]
        for result in results.tokenizers
        if any((column.measure, column.text) in result.scores for column in columns)
    ]
    return ReportTable(title, note, [["Tokenizer", *header], *rows])


def _cell(result: TokenizerResult, column: _Column) -> str:
    measure, text, _, shows = column
    score = result.scores.get((measure, text))
    if score is None:
        return _MISSING
    if shows == "difference":
        return _format_difference(measure, score)
    if shows == "seeds":
        return " ".join(format_score(measure, value) for value in score.by_seed) or _MISSING
    if measure == "length_ratio" and text == ALL and score.interval:
        low, high = score.interval
        return f"{format_score(measure, score.value)} ±{format_score(measure, (high - low) / 2)}"
    return format_score(measure, score.value)


def _format_difference(measure: str, score: ComparedScore) -> str:
    if score.difference is None:
        return _MISSING
    difference = format_score(measure, score.difference, "+")
    if score.interval is None:
        return difference
    low, high = (format_score(measure, end, "+") for end in score.interval)
    return f"{difference} [{low}, {high}]"

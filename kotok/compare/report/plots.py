"""Chooses what the report's plots show. `svg.py` draws them."""

from kotok.compare.language_models.plan import CURVE, EQUAL_COMPUTE
from kotok.compare.measures import format_of
from kotok.compare.report.svg import Axis, Dot, Plot, Series, draw
from kotok.compare.report.tables import format_score
from kotok.compare.results import Results, ScoreKey, TokenizerResult
from kotok.compare.scores import ALL

_Family = list[TokenizerResult]
"""The tokenizers of one strategy, from the smallest to the largest."""


def draw_plots(results: Results) -> dict[str, Plot]:
    """Return each plot that has scores to show, by the name of its file."""
    by_family: dict[str, _Family] = {result.family: [] for result in results.measured}
    for result in sorted(results.measured, key=_size):
        by_family[result.family].append(result)
    families = list(by_family.values())
    oov = ("oov_percent", ALL)
    size, length = ("vocab_size", ALL), ("tokens_per_eojeol", ALL)
    edges = ("noun_edges", results.text_names("gold")[0])
    plots = {
        "length-by-size.svg": _xy_plot("Length against size", families, size, length),
        "oov-by-size.svg": _xy_plot("OOV rate against size", families, size, oov),
        "edges-by-length.svg": _xy_plot("Noun edges against length", families, length, edges),
        "domains.svg": _domain_plot(results, families),
        "learning-curves.svg": _curve_plot(results),
    }
    return {file: plot for file, plot in plots.items() if plot}


def _xy_plot(title: str, families: list[_Family], x: ScoreKey, y: ScoreKey) -> Plot | None:
    (x_measure, _), (y_measure, _) = x, y
    # A log scale has no place for an OOV rate of 0, which byte-level models always have.
    has_positive = any(result.value(*y) for family in families for result in family)
    hides_zeros = y_measure == "oov_percent" and has_positive
    all_series = []
    hidden = 0
    for style, family in enumerate(families):
        dots = []
        for result in family:
            x_value, y_value = result.value(*x), result.value(*y)
            if hides_zeros and not y_value:
                hidden += 1
            elif x_value is not None and y_value is not None:
                values = f"{format_score(x_measure, x_value)}, {format_score(y_measure, y_value)}"
                dots.append(Dot(x_value, y_value, f"{result.name}: {values}"))
        if dots:
            name = family[0].family if len(family) > 1 else family[0].name
            all_series.append(Series(name, style, dots))
    dots = [dot for series in all_series for dot in series.dots]
    if not dots:
        return None
    may_be_log = y_measure != "noun_edges"
    x_axis = Axis.of_numbers(format_of(x_measure).heading, [dot.x for dot in dots])
    y_axis = Axis.of_numbers(format_of(y_measure).heading, [dot.y for dot in dots], may_be_log)
    note = f"Not drawn: {hidden} with no unknown token." if hidden else ""
    return draw(title, x_axis, y_axis, all_series, note)


def _domain_plot(results: Results, families: list[_Family]) -> Plot | None:
    """Plot the length in each domain. Each family gets the size nearest to the baseline's."""
    measure, domains = "tokens_per_eojeol", results.text_names("test")
    baselines = [result for result in results.measured if result.name == results.baseline]
    if not baselines:
        return None
    all_series = []
    for style, family in enumerate(families):
        result = min(family, key=lambda member: abs(_size(member) - _size(baselines[0])))
        values = [result.scores[measure, domain].value for domain in domains]
        dots = [
            Dot(value, row, f"{result.name}, {domains[row]}: {format_score(measure, value)}")
            for row, value in enumerate(values)
        ]
        all_series.append(Series(result.name, style, dots))
    lengths = [dot.x for series in all_series for dot in series.dots]
    x_axis = Axis.of_numbers(format_of(measure).heading, lengths)
    return draw("Length by domain", x_axis, Axis.of_rows(domains), all_series)


def _curve_plot(results: Results) -> Plot | None:
    """Plot the language model probe's score against the compute that it has used."""
    all_series = []
    for style, result in enumerate(results.measured):
        dots = []
        for measure, share in CURVE.items():
            if (bits := result.value(measure)) is not None:
                tip = f"{result.name}: {format_score(measure, bits)}"
                dots.append(Dot(share * results.options.lm_tflops, bits, tip))
        if dots:
            all_series.append(Series(result.name, style, dots))
    dots = [dot for series in all_series for dot in series.dots]
    if not dots:
        return None
    x_axis = Axis.of_numbers("TFLOPs", [dot.x for dot in dots])
    y_axis = Axis.of_numbers(format_of(EQUAL_COMPUTE).heading, [dot.y for dot in dots], False)
    return draw("Learning curves", x_axis, y_axis, all_series)


def _size(result: TokenizerResult) -> float:
    return result.value("vocab_size") or 0

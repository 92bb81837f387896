"""What the report's plots show."""

from collections.abc import Sequence

from kotok.compare.measures import column_of
from kotok.compare.report.svg import Axis, Dot, Plot, Series, draw
from kotok.compare.report.tables import shown
from kotok.compare.results import Results, TokenizerResult
from kotok.compare.scores import ALL


def plots(results: Results) -> dict[str, Plot]:
    """Return the plots that there are figures for, by the names of their files."""
    families: dict[str, list[TokenizerResult]] = {}
    for entry in sorted(results.measured, key=_size):
        families.setdefault(entry.family, []).append(entry)
    ordered = [families[name] for name in dict.fromkeys(one.family for one in results.measured)]
    size, length = ("vocab_size", ALL), ("tokens_per_eojeol", ALL)
    edges = ("noun_edges", results.texts("gold")[0])
    found = {
        "length-by-size.svg": _against("Length against size", ordered, size, length),
        "oov-by-size.svg": _against("OOV rate against size", ordered, size, ("oov_percent", ALL)),
        "edges-by-length.svg": _against("Noun edges against length", ordered, length, edges),
        "domains.svg": _domains(results, ordered),
    }
    return {file: plot for file, plot in found.items() if plot}


def _against(
    title: str, families: Sequence[list[TokenizerResult]], x: tuple[str, str], y: tuple[str, str]
) -> Plot | None:
    is_oov = y[0] == "oov_percent"
    # A log scale has no place for the byte-level models, which know every character.
    hides_zeros = is_oov and any(one.value(*y) for family in families for one in family)
    all_series = []
    hidden = 0
    for style, family in enumerate(families):
        dots = []
        for entry in family:
            across, up = entry.value(*x), entry.value(*y)
            hidden += hides_zeros and not up
            if across is not None and up is not None and (up or not hides_zeros):
                tip = f"{entry.name}: {shown(x[0], across)}, {shown(y[0], up)}"
                dots.append(Dot(across, up, tip))
        if dots:
            all_series.append(
                Series(family[0].family if family[1:] else family[0].name, style, dots)
            )
    dots = [dot for series in all_series for dot in series.dots]
    if not dots:
        return None
    return draw(
        title,
        Axis.of_numbers(column_of(x[0]).heading, [dot.x for dot in dots]),
        Axis.of_numbers(column_of(y[0]).heading, [dot.y for dot in dots], y[0] != "noun_edges"),
        all_series,
        f"Not drawn: {hidden} with no unknown token." if hidden else "",
    )


def _domains(results: Results, families: Sequence[list[TokenizerResult]]) -> Plot | None:
    """Each family is shown at the size that is nearest to the baseline's."""
    measure, domains = "tokens_per_eojeol", results.texts("test")
    wanted = [_size(entry) for entry in results.measured if entry.name == results.baseline]
    if not wanted:
        return None
    all_series = []
    for style, family in enumerate(families):
        entry = min(family, key=lambda one: abs(_size(one) - wanted[0]))
        values = [entry.figures[measure, domain].value for domain in domains]
        dots = [
            Dot(value, row, f"{entry.name}, {domains[row]}: {shown(measure, value)}")
            for row, value in enumerate(values)
        ]
        all_series.append(Series(entry.name, style, dots))
    across = [dot.x for series in all_series for dot in series.dots]
    x = Axis.of_numbers(column_of(measure).heading, across)
    return draw("Length by domain", x, Axis.of_rows(domains), all_series)


def _size(entry: TokenizerResult) -> float:
    return entry.value("vocab_size") or 0

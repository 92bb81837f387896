"""Draws dots and lines as SVG.

A plotting library lays text out with the fonts of the machine that runs it, and servers seldom have
a Hangul font. Here text stays text, for the reader's browser to draw.
"""

import math
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from wcwidth import wcswidth

from kotok.text.display import visible

FONTS = "system-ui,'Apple SD Gothic Neo','Malgun Gothic','Noto Sans CJK KR',NanumGothic,sans-serif"

_WIDTH, _HEIGHT, _TOP, _RIGHT = 560, 250, 36, 540
_LINE_HEIGHT = 18
_COLUMN_PIXELS = 7
_MAX_LABEL_COLUMNS = 30
# Okabe and Ito's colours, which colour-blind readers can tell apart. With five shapes: 35 styles.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
_SHAPES = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
    "m-3.5-3.5h7v7h-7z",
    "m0-5l4.5 8h-9z",
    "m0-5l5 5l-5 5l-5-5z",
    "m0 5l4.5-8h-9z",
)


class Plot(NamedTuple):
    """A finished plot."""

    title: str
    svg: str


class Dot(NamedTuple):
    """A point in the units of the axes, and the tooltip that it shows."""

    x: float
    y: float
    tip: str


class Series(NamedTuple):
    """Dots with one entry in the legend. `style` chooses their colour and shape."""

    name: str
    style: int
    dots: Sequence[Dot]


class Axis(NamedTuple):
    """A scale of numbers, or a list of named rows."""

    label: str
    low: float
    high: float
    ticks: dict[float, str]
    is_log: bool = False
    is_rows: bool = False

    @classmethod
    def of_numbers(cls, label: str, values: Sequence[float], may_be_log: bool = True) -> "Axis":
        """The scale is logarithmic if the values lie far apart."""
        low, high = min(values), max(values)
        if may_be_log and low > 0 and high > 3 * low:
            steps = _log_steps(low, high)
            margin = (high / low) ** 0.06
            low, high = low / margin, high * margin
            powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
            ticks = [step * 10.0**power for power in powers for step in steps]
            return cls(f"{label} (log scale)", low, high, _label_ticks(ticks, low, high), True)
        margin = 0.06 * (high - low) or 0.1 * high or 1
        low, high = low - margin, high + margin
        # Choose a round step that gives at most seven intervals.
        unit = 10.0 ** math.floor(math.log10((high - low) / 7))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times * 7 >= high - low)
        ticks = [step * n for n in range(max(0, math.floor(low / step)), math.ceil(high / step))]
        return cls(label, low, high, _label_ticks(ticks, low, high))

    @classmethod
    def of_rows(cls, names: Sequence[str]) -> "Axis":
        return cls("", len(names) - 0.5, -0.5, dict(enumerate(map(_shorten, names))), is_rows=True)

    def place(self, value: float, start: float, end: float) -> float:
        """Return the pixel of `value`, if the axis runs from pixel `start` to pixel `end`."""
        low, high = self.low, self.high
        if self.is_log:
            low, high, value = math.log(low), math.log(high), math.log(value)
        return round(start + (value - low) / (high - low) * (end - start), 1)


def _log_steps(low: float, high: float) -> tuple[float, ...]:
    """Return where the ticks lie within each power of ten. A wider range gets fewer ticks."""
    if high > 1000 * low:
        return (1,)
    return (1, 2, 5) if high > 8 * low else (1, 1.5, 2, 3, 5, 7)


def draw(title: str, x: Axis, y: Axis, all_series: Sequence[Series], note: str = "") -> Plot:
    """Draw a plot with its legend. A line joins the dots of a series, unless `y` is rows."""
    rows_height = max(len(y.ticks) * (_LINE_HEIGHT + 4), _HEIGHT // 2)
    bottom = _TOP + (rows_height if y.is_rows else _HEIGHT)
    left = 34 + _COLUMN_PIXELS * max(map(wcswidth, y.ticks.values()), default=0)
    parts = [_text(12, 20, title, 'font-size="15" font-weight="600"'), *_frame(x, y, left, bottom)]
    for number, (name, style, dots) in enumerate(all_series):
        places = [(x.place(dot.x, left, _RIGHT), y.place(dot.y, bottom, _TOP)) for dot in dots]
        if not y.is_rows:
            points = " ".join(f"{across},{down}" for across, down in places)
            parts.append(f'<polyline points="{points}" fill="none" stroke="{_colour(style)}"/>')
        parts += [_mark(*place, style, dot.tip) for place, dot in zip(places, dots, strict=True)]
        # The legend has two columns.
        across, down = 24 + number % 2 * _WIDTH // 2, bottom + 60 + number // 2 * _LINE_HEIGHT
        parts += [_mark(across, down - 4, style, name), _text(across + 12, down, _shorten(name))]
    height = bottom + 56 + (len(all_series) + 1) // 2 * _LINE_HEIGHT
    if note:
        height += _LINE_HEIGHT
        parts.append(_text(12, height - 10, note, 'fill="#555"'))
    return Plot(
        title,
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" '
        f'role="img" aria-label="{escape(title)}" font-family="{FONTS}" font-size="12">\n'
        '<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(parts) + "\n</svg>\n",
    )


def _frame(x: Axis, y: Axis, left: float, bottom: float) -> Iterator[str]:
    centred = 'text-anchor="middle"'
    for value, label in x.ticks.items():
        across = x.place(value, left, _RIGHT)
        yield f'<path d="M{across} {_TOP}V{bottom}" stroke="#e4e4e4"/>'
        yield _text(across, bottom + 16, label, centred)
    for value, label in y.ticks.items():
        down = y.place(value, bottom, _TOP)
        yield f'<path d="M{left} {down}H{_RIGHT}" stroke="#e4e4e4"/>'
        yield _text(left - 6, down + 4, label, 'text-anchor="end"')
    yield f'<path d="M{left} {_TOP}V{bottom}H{_RIGHT}" fill="none" stroke="#888"/>'
    yield _text((left + _RIGHT) / 2, bottom + 34, x.label, centred)
    if y.label:
        yield _text(-(_TOP + bottom) / 2, 18, y.label, f'{centred} transform="rotate(-90)"')


def _mark(across: float, down: float, style: int, tip: str) -> str:
    path = f"M{across} {down}{_SHAPES[style % len(_SHAPES)]}"
    tip = escape(visible(tip))
    return f'<path d="{path}" fill="{_colour(style)}" opacity=".85"><title>{tip}</title></path>'


def _text(across: float, down: float, text: str, attributes: str = "") -> str:
    return f'<text x="{across:g}" y="{down:g}" {attributes}>{escape(visible(text))}</text>'


def _colour(style: int) -> str:
    return _COLOURS[style % len(_COLOURS)]


def _label_ticks(ticks: Sequence[float], low: float, high: float) -> dict[float, str]:
    inside = (tick for tick in ticks if low <= tick <= high)
    return {tick: f"{tick / 1000:g}k" if tick >= 1000 else f"{tick:g}" for tick in inside}


def _shorten(name: str) -> str:
    name = visible(name)
    if wcswidth(name) <= _MAX_LABEL_COLUMNS + 4:  # cutting so little would not help
        return name
    while wcswidth(name) > _MAX_LABEL_COLUMNS:
        name = name[:-1]
    return f"{name}…"

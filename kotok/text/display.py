"""Shows any text safely in a terminal or on a page: nothing is invisible or acts as a command."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence

from kotok.text.jamo import compatibility_table

_CONJOINING_JAMO = re.compile("[\u1100-\u11ff\ua960-\ua97f\ud7b0-\ud7ff]+")
_CONTEXT_CHARS = 20
# These are pale enough for black text, on a light page and on a dark page.
_TOKEN_COLOURS = ("#cfe3ff", "#ffe2b8", "#cdeec9", "#f9d3e3", "#e0d6fb")


def visible(text: str) -> str:
    """Write invisible characters like `<U+0009>`, and conjoining jamo as compatibility jamo."""
    text = _CONJOINING_JAMO.sub(lambda jamo: jamo[0].translate(compatibility_table()), text)
    return "".join(char if _shows_alone(char) else f"<U+{ord(char):04X}>" for char in text)


def excerpt(text: str, start: int, end: int) -> str:
    """Return a span with the text around it, on one line. … shows where the text goes on."""
    start, end = max(0, start - _CONTEXT_CHARS), end + _CONTEXT_CHARS
    opening = "…" if start > 0 else ""
    closing = "…" if end < len(text) else ""
    return opening + " ".join(text[start:end].split()) + closing


def aligned(rows: Sequence[Sequence[str]], left_columns: int = 1) -> list[str]:
    """Return the lines of a table. All but the first `left_columns` columns are right-aligned."""
    from wcwidth import wcswidth

    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]

    def pad(column: int, cell: str) -> str:
        gap = " " * (widths[column] - wcswidth(cell))
        return cell + gap if column < left_columns else gap + cell

    return ["  ".join(pad(i, cell) for i, cell in enumerate(row)).rstrip() for row in rows]


def coloured_tokens(pieces: Iterable[str], ids: Iterable[int]) -> str:
    """Return HTML that needs no style sheet. Pointing at a token shows its id."""
    style = "color:#000;padding:2px 1px;border-radius:3px;white-space:pre;display:inline-block"
    spans = (
        f'<span title="id {token_id}" '
        f'style="background:{_TOKEN_COLOURS[number % len(_TOKEN_COLOURS)]};{style}">'
        f"{html.escape(visible(piece))}</span>"
        for number, (piece, token_id) in enumerate(zip(pieces, ids, strict=True))
    )
    return f'<div style="display:flex;flex-wrap:wrap;gap:2px 1px">{"".join(spans)}</div>'


def _shows_alone(char: str) -> bool:
    # Combining marks, conjoining jamo and the Hangul filler would join the character before them.
    is_mark = unicodedata.category(char) in ("Mn", "Me")
    return char.isprintable() and not (is_mark or _CONJOINING_JAMO.match(char) or char == "\u3164")

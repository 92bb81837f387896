"""Shows any text in a terminal or on a page, so that nothing in it hides or acts."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence

from kotok.text.jamo import typed_spellings

_LOOSE_JAMO = re.compile("[\u1100-\u11ff\ua960-\ua97f\ud7b0-\ud7ff]+")
# Pale enough for black text, on a light page or a dark one.
_TOKEN_COLOURS = ("#cfe3ff", "#ffe2b8", "#cdeec9", "#f9d3e3", "#e0d6fb")


def visible(text: str) -> str:
    """Spell what has no shape like `<U+0009>`, and conjoining jamo as they are typed."""
    typed = _LOOSE_JAMO.sub(lambda jamo: jamo[0].translate(typed_spellings()), text)
    return "".join(f"<U+{ord(char):04X}>" if _is_shapeless(char) else char for char in typed)


def aligned(rows: Sequence[Sequence[str]], left_columns: int = 1) -> list[str]:
    """Return a line for each row. Columns after `left_columns` are set to the right."""
    from wcwidth import wcswidth

    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, column: int) -> str:
        gap = " " * (widths[column] - wcswidth(cell))
        return cell + gap if column < left_columns else gap + cell

    return ["  ".join(map(padded, row, range(len(row)))).rstrip() for row in rows]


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


def _is_shapeless(char: str) -> bool:
    # Marks, fillers and jamo with no typed form would join whatever stands before them.
    joins = (
        unicodedata.category(char) in ("Mn", "Me") or _LOOSE_JAMO.match(char) or char == "\u3164"
    )
    return bool(joins) or not char.isprintable()

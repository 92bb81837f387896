"""Parses templates in the syntax of tokenizers, such as `[CLS] $A [SEP] $B:1 [SEP]:1`."""

import re
import reprlib
from collections.abc import Sequence
from typing import NamedTuple

from kotok.errors import KotokError

_TEXTS = ("$A", "$B")
_WITH_TYPE_ID = re.compile(r"(.+):([0-9]{1,9})")
# tokenizers reads `$` as `$A`, and `$1` as `$A:1`.
_FIRST_TEXT = re.compile(r"\$([0-9]{0,9})")


class Part(NamedTuple):
    """One word of a template."""

    token: str | None
    """A special token, or None where a text goes."""
    text: int | None
    """0 for `$A`, 1 for `$B`, or None for a special token."""
    type_id: int


def parse_template(
    template: str, special_tokens: Sequence[str], *, pair: bool = False
) -> tuple[Part, ...]:
    """Return the parts of a template. It must have one text, or two if `pair` is true."""
    example = "$A [SEP] $B:1" if pair else "[CLS] $A [SEP]"
    if not isinstance(template, str):
        raise KotokError(f"the template is {reprlib.repr(template)}; give a str like {example!r}")
    parts = tuple(_parse_part(word, template, special_tokens) for word in template.split())
    texts = sorted(part.text for part in parts if part.text is not None)
    if texts != ([0, 1] if pair else [0]):
        needs = "pairs needs $A and $B once each" if pair else "single texts needs one $A and no $B"
        raise KotokError(f"a template for {needs}, unlike {template!r}; write it like {example!r}")
    return parts


def _parse_part(word: str, template: str, special_tokens: Sequence[str]) -> Part:
    name, type_id = word, 0
    if word not in special_tokens and (typed := _WITH_TYPE_ID.fullmatch(word)):
        name, type_id = typed[1], int(typed[2])
    if name.upper() in _TEXTS:
        return Part(None, _TEXTS.index(name.upper()), type_id)
    if name in special_tokens:
        return Part(name, None, type_id)
    if short_form := _FIRST_TEXT.fullmatch(name):
        return Part(None, 0, type_id or int(short_form[1] or 0))
    raise KotokError(
        f"{name!r} in the template {template!r} is not a special token of this tokenizer; "
        f"put spaces between the parts, and use $A, $B or one of {list(special_tokens[:20])}"
    )

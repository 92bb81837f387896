"""The steps of a tokenizer.json that put a space before a text, and take it away in decoding.

tokenizers cuts a text at its special tokens, and normalizes each part as a text of its own. So each
part gets a space. That is wrong after a mask, and decoding must undo it after any other token.
"""

from collections.abc import Sequence
from typing import Any

from kotok.core.file_format import Parts
from kotok.export.folder_options import roles_of
from kotok.export.patterns import escape

Step = dict[str, Any]

# Stands after a special token during decoding. Text in NFC cannot hold U+0340.
_AFTER_SPECIAL = "\ufdd1\u0340\ufdd1"


def replace_step(pattern: str, content: str) -> Step:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}


def inline_mask(parts: Parts) -> str | None:
    """Return the mask token, if tokenizers can find it after normalizing, inside the whole text."""
    mask = roles_of(parts.layout).get("mask")
    survives = mask is not None and parts.normalizer.normalize(mask) == mask
    return mask if parts.layout.folds and survives else None


def normalizer_steps(mask: str | None) -> list[Step]:
    prepend = {"type": "Prepend", "prepend": " "}
    if mask is None:
        return [prepend]
    # tokenizers normalizes the mask itself too. With a space, it would not match inside a word.
    return [prepend, replace_step(rf"\A (?={escape(mask)}\z)", "")]


def lone_mask_step() -> Step:
    """Return the pre-tokenizer that gives the space back to a text that only spells the mask."""
    return {"type": "Metaspace", "replacement": " ", "prepend_scheme": "first", "split": False}


def decoder_steps(joining: list[Step], starts_texts: Sequence[str]) -> list[Step]:
    """Return `joining` with steps that drop the first space, and one after each of these tokens."""
    strip = {"type": "Strip", "content": " ", "start": 1, "stop": 0}
    if not starts_texts:
        return [*joining, strip]
    # Mark the tokens before they are joined. After that, a text that spells one looks the same.
    last_chars = escape(sorted({token[-1] for token in starts_texts}))
    whole_tokens = "|".join(rf"\A{escape(token)}" for token in starts_texts)
    mark = replace_step(rf"\z(?<=[{last_chars}])(?<={whole_tokens})", _AFTER_SPECIAL)
    return [mark, *joining, replace_step(f"{escape(_AFTER_SPECIAL)} ?", ""), strip]

"""Each of kotok's models as a model of tokenizers, with the further cuts that keep it exact.

tokenizers has special tokens and bytes among its pieces, and would find `[CLS]` or `<0x41>` in a
text. Each model keeps that from happening in its own way.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from kotok.export.checking import NotExact
from kotok.export.merge_list import byte_level_pieces, merges_of
from kotok.export.patterns import INK, WHITE, WITH_KOTOK, any_of, literal
from kotok.models import Bpe, ByteBpe, FewestTokens, Model, Unigram, WholeUnits, WordPiece
from kotok.stages.layout import BYTE_PIECES, Layout
from kotok.text.chunks import WHITE_SPACE

Described = tuple[dict[str, Any], list[str]]
"""A model, and patterns whose matches must be cut out of the units before it runs."""


def describe_model(model: Model, layout: Layout) -> Described:
    markers = [*layout.special_tokens, *BYTE_PIECES * layout.byte_fallback]
    if type(model) is Unigram or type(model) is FewestTokens:
        return _unigram(model, layout, markers)
    if type(model) is Bpe or type(model) is ByteBpe:
        return _bpe(model, layout, markers)
    if type(model) is WordPiece:
        return _wordpiece(model, layout, markers)
    if type(model) is WholeUnits:
        return _whole_units(model, layout, markers)
    raise NotExact(f"tokenizers has no model like {model.name}; {WITH_KOTOK}")


def numbered(pieces: Sequence[str]) -> dict[str, int]:
    vocabulary = dict(zip(pieces, range(len(pieces)), strict=True))
    if len(vocabulary) < len(pieces):
        raise NotExact(f"a special token is spelled like one of its pieces there; {WITH_KOTOK}")
    return vocabulary


def _unigram(model: Unigram, layout: Layout, markers: list[str]) -> Described:
    # A marker that scores below its own characters is never chosen. That needs no cut, which
    # would count as a word, but it lowers the score of unknown characters. This matters only
    # where a piece holds one.
    lowest = min(model.scores, default=0.0)
    known = model.index.keys()
    is_closed = known >= set("".join(model.pieces))
    cuts = _harmless_cuts(model, [x for x in markers if not (is_closed and known >= set(x))])
    never = math.floor(min(lowest, 0.0)) * max(map(len, markers)) - 1.0
    scored = [(marker, lowest if marker in cuts else never) for marker in markers]
    described = {
        "type": "Unigram",
        # With byte fallback it is never given, but tokenizers wants one.
        "unk_id": layout.unknown_id or 0,
        "vocab": [*scored, *zip(model.pieces, model.scores, strict=True)],
        "byte_fallback": layout.byte_fallback,
    }
    return described, _joined(*cuts.values()) + _unknown_characters(model, layout)


def _bpe(model: Bpe | ByteBpe, layout: Layout, markers: list[str]) -> Described:
    merges, unreachable = merges_of(model)
    pieces = [*markers, *model.pieces]
    if isinstance(model, ByteBpe):
        markers = list(layout.special_tokens)
        pieces = [*markers, *byte_level_pieces(model)]
    described = _merging(pieces, merges, layout, whole_first=bool(unreachable))
    described["byte_fallback"] &= not isinstance(model, ByteBpe)
    return described, _cuts_of_whole_markers(model, markers) if unreachable else []


def _wordpiece(model: WordPiece, layout: Layout, markers: list[str]) -> Described:
    if layout.byte_fallback:
        raise NotExact(
            "the WordPiece of tokenizers cannot fall back to bytes; train it with "
            f"byte_fallback=False (--no-byte-fallback), or {WITH_KOTOK}"
        )
    described = {
        "type": "WordPiece",
        "unk_token": layout.unknown_token,
        "continuing_subword_prefix": "",
        "max_input_chars_per_word": 1_000_000,
        "vocab": numbered([*markers, *model.pieces]),
    }
    cuts = _harmless_cuts(model, markers)
    return described, _joined(*cuts.values()) + _unknown_characters(model, layout)


def _whole_units(model: WholeUnits, layout: Layout, markers: list[str]) -> Described:
    # White space that is no piece falls apart, but for two spaces at its start.
    gaps = [piece for piece in model.pieces if piece[-1] in WHITE_SPACE]
    starts = [gap for gap in gaps if len(gap) == 2 and gap[0] == " "]
    gap_parts = "|".join(
        [rf"\A{any_of(gaps)}\z", *(rf"\A{literal(x)}" for x in starts), f"{WHITE}(?!{INK})"]
    )
    pieces = [*markers, *model.pieces]
    if not layout.byte_fallback:
        vocabulary = {"unk_token": layout.unknown_token, "vocab": numbered(pieces)}
        return {"type": "WordLevel", **vocabulary}, [gap_parts]
    merges = [
        (" ", piece) for piece in model.pieces if len(piece) == 1 and " " + piece in model.index
    ]
    described = _merging(pieces, merges, layout, whole_first=True)
    return described, [gap_parts, *_cuts_of_whole_markers(model, markers)]


def _merging(
    pieces: list[str], merges: list[tuple[str, str]], layout: Layout, whole_first: bool
) -> dict[str, Any]:
    return {
        "type": "BPE",
        "unk_token": layout.unknown_token,
        "fuse_unk": False,
        "byte_fallback": layout.byte_fallback,
        "ignore_merges": whole_first,
        "vocab": numbered(pieces),
        "merges": merges,
    }


def _harmless_cuts(model: Model, markers: list[str]) -> dict[str, str]:
    """Return, by marker, a pattern that cuts it between two characters that no piece joins."""
    joined = {pair for piece in model.pieces for pair in pairwise(piece)} if markers else set()
    cuts = {}
    for marker in markers:
        places = [at for at, pair in enumerate(pairwise(marker), 1) if pair not in joined]
        if places:
            # \K empties the match, or its start would be a cut too.
            left, right = literal(marker[: places[0]]), literal(marker[places[0] :])
            cuts[marker] = rf"{literal(marker[places[0] - 1])}(?={right})(?<={left})\K"
    return cuts


def marker_starts(model: Model, markers: Sequence[str], end: str) -> str:
    """Return a pattern for the first piece of any marker that is followed by `end`."""
    # A byte-level piece may end inside a character.
    sizes = [len(model.segment(marker)[0]) if marker.isascii() else 1 for marker in markers]
    return "|".join(
        f"{literal(marker[:size])}(?={literal(marker[size:])}{end})"
        for marker, size in zip(markers, sizes, strict=True)
    )


def _cuts_of_whole_markers(model: Model, markers: list[str]) -> list[str]:
    starts = marker_starts(model, markers, r"\z")
    return [rf"\A(?:{starts})"] if markers else []


def _unknown_characters(model: Model, layout: Layout) -> list[str]:
    """kotok gives one unknown token for each, where tokenizers would give one for many."""
    alphabet = sorted(set("".join(model.pieces)))
    return [] if layout.byte_fallback else [f"[^{literal(alphabet)}]"]


def _joined(*patterns: str) -> list[str]:
    return ["|".join(patterns)] if patterns else []

"""Describes each of kotok's models as a model of tokenizers, with the cuts that keep it exact.

A marker is a special token or a byte piece. tokenizers keeps markers among the ordinary pieces, so
it would find `[CLS]` or `<0x41>` in a text. Each kind of model needs its own way to prevent that.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeVar

from kotok.export.checking import USE_WITH_KOTOK, NotExact
from kotok.export.folder_options import roles_of
from kotok.export.patterns import NON_SPACE, SPACE, escape
from kotok.foreign.hugging_face import LETTER_OF_BYTE
from kotok.models import Bpe, ByteBpe, FewestTokens, Model, MorphBpe, Unigram, WholeUnits, WordPiece
from kotok.models.bpe import merge_steps
from kotok.stages.layout import BYTE_PIECES, Layout, in_id_order
from kotok.text.chunks import WHITE_SPACE

BYTE_LEVEL_MODELS = (ByteBpe, MorphBpe)

T = TypeVar("T")

Described = tuple[dict[str, Any], list[str]]
"""A model, and patterns whose matches must be cut out of the units before it runs."""


def describe_model(model: Model, layout: Layout) -> Described:
    markers = list(layout.special_tokens)
    if layout.byte_fallback and type(model) not in BYTE_LEVEL_MODELS:
        markers += BYTE_PIECES
    if type(model) is Unigram or type(model) is FewestTokens:
        return _unigram(model, layout, markers)
    if type(model) is Bpe or type(model) is ByteBpe or type(model) is MorphBpe:
        return _bpe(model, layout, markers)
    if type(model) is WordPiece:
        return _wordpiece(model, layout, markers)
    if type(model) is WholeUnits:
        return _whole_units(model, layout, markers)
    raise NotExact(f"tokenizers has no model like {model.name}; {USE_WITH_KOTOK}")


def number_pieces(layout: Layout, pieces: Sequence[str]) -> dict[str, int]:
    """Return the id of each of `pieces`, which start with all special tokens."""
    vocabulary = {piece: token_id for token_id, piece in enumerate(_by_id(layout, pieces))}
    if len(vocabulary) < len(pieces):
        raise NotExact(f"a special token is the same as a piece in this format; {USE_WITH_KOTOK}")
    return vocabulary


def _by_id(layout: Layout, values: Sequence[T]) -> list[T]:
    count = len(layout.special_tokens)
    return in_id_order(layout, values[:count], values[count:])


def pieces_and_merges(model: Bpe | ByteBpe) -> tuple[list[str], list[tuple[str, str]], bool]:
    """Return the pieces, the merges in order, and whether any piece can only be a whole unit.

    kotok joins any two neighbours that make a piece. But the merges inside a piece happen in the
    same order in every text, so the only pair that ever makes the piece is its own last merge.
    Bytes are written as GPT-2's letters for them.
    """
    plain = model.over_bytes if isinstance(model, ByteBpe) else model
    letters = LETTER_OF_BYTE if isinstance(model, ByteBpe) else {}
    merges, has_unreachable = [], False
    for piece in plain.pieces:
        before = after = list(piece)
        for parts, _ in merge_steps(plain, piece):
            before, after = after, parts.copy()
        if len(after) > 1:
            has_unreachable = True
        elif len(piece) > 1:
            merges.append((before[0].translate(letters), before[1].translate(letters)))
    return [piece.translate(letters) for piece in plain.pieces], merges, has_unreachable


def _unigram(model: Unigram, layout: Layout, markers: list[str]) -> Described:
    # A marker that scores below its own characters is never chosen. That needs no cut, which
    # would count as a word. But it also lowers the score of unknown characters, which matters
    # only if a piece contains a character that is not a piece itself.
    lowest = min(model.scores, default=0.0)
    pieces = model.index.keys()
    has_all_chars = pieces >= set("".join(model.pieces))
    needs_cut = [marker for marker in markers if not (has_all_chars and pieces >= set(marker))]
    cuts = _harmless_cuts(model, needs_cut)
    never_chosen = math.floor(min(lowest, 0.0)) * max(map(len, markers)) - 1.0
    scored = [(marker, lowest if marker in cuts else never_chosen) for marker in markers]
    vocab = _by_id(layout, [*scored, *zip(model.pieces, model.scores, strict=True)])
    described = {
        "type": "Unigram",
        "unk_id": _unknown_id(layout, [piece for piece, _ in vocab]),
        "vocab": vocab,
        "byte_fallback": layout.byte_fallback,
    }
    return described, _cut_patterns(cuts, model, layout)


def _unknown_id(layout: Layout, pieces: list[str]) -> int:
    """With byte fallback, tokenizers never gives this id. transformers.js gives it for bytes."""
    # No text has the byte FF, and it decodes as U+FFFD. So it can stand for unknown text.
    usual_token = roles_of(layout).get("unk", BYTE_PIECES[0xFF])
    return pieces.index(layout.unknown_token or usual_token)


def _bpe(model: Bpe | ByteBpe, layout: Layout, markers: list[str]) -> Described:
    pieces, merges, has_unreachable = pieces_and_merges(model)
    described = _bpe_json([*markers, *pieces], merges, layout, ignore_merges=has_unreachable)
    if isinstance(model, ByteBpe):
        described["byte_fallback"] = False
    if layout.spaces == "pattern" and isinstance(model, ByteBpe):
        # Serving stacks may have an old tokenizers, and before 0.20 it cannot read pairs.
        described["merges"] = list(map(" ".join, merges))
    return described, _cuts_of_whole_markers(model, markers) if has_unreachable else []


def _wordpiece(model: WordPiece, layout: Layout, markers: list[str]) -> Described:
    if layout.byte_fallback:
        raise NotExact(
            "the WordPiece of tokenizers cannot fall back to bytes; train it with "
            f"byte_fallback=False (--no-byte-fallback), or {USE_WITH_KOTOK}"
        )
    described = {
        "type": "WordPiece",
        "unk_token": layout.unknown_token,
        "continuing_subword_prefix": "",
        "max_input_chars_per_word": 1_000_000,
        "vocab": number_pieces(layout, [*markers, *model.pieces]),
    }
    return described, _cut_patterns(_harmless_cuts(model, markers), model, layout)


def _whole_units(model: WholeUnits, layout: Layout, markers: list[str]) -> Described:
    # White space that is not a piece is cut into characters. Only its first two may stay joined.
    gaps = [piece for piece in model.pieces if piece[-1] in WHITE_SPACE]
    whole_gap = rf"\A(?:{'|'.join(map(escape, gaps))})\z"
    gap_starts = [rf"\A{escape(gap)}" for gap in gaps if len(gap) == 2 and gap[0] == " "]
    gap_parts = "|".join([whole_gap, *gap_starts, f"{SPACE}(?!{NON_SPACE})"])
    pieces = [*markers, *model.pieces]
    if not layout.byte_fallback:
        vocabulary = {"unk_token": layout.unknown_token, "vocab": number_pieces(layout, pieces)}
        return {"type": "WordLevel", **vocabulary}, [gap_parts]
    single_chars = [piece for piece in model.pieces if len(piece) == 1]
    merges = [(" ", char) for char in single_chars if " " + char in model.index]
    described = _bpe_json(pieces, merges, layout, ignore_merges=True)
    cuts = [*_cuts_of_whole_markers(model, markers), *_cuts_for_missing_merges(model)]
    return described, [gap_parts, *cuts]


def _cuts_for_missing_merges(model: WholeUnits) -> list[str]:
    """Return a pattern that cuts up a unit which has no piece, if no merge makes its first token.

    ` 및` may be a piece when `및` is not. tokenizers then finds that piece only as a whole unit.
    """
    starts = [piece for piece in model.pieces if len(piece) == 2 and piece[0] == " "]
    chars = [start[1] for start in starts if start[1] not in model.index]
    if not chars:
        return []
    prefixes = tuple(" " + char for char in chars)
    whole_units = "|".join(escape(piece) for piece in model.pieces if piece.startswith(prefixes))
    # \G matches only where the last match ended, so each later character is cut off too.
    return [rf"\A(?!(?:{whole_units})\z) [{escape(chars)}]|\G(?!\A)."]


def _bpe_json(
    pieces: list[str], merges: list[tuple[str, str]], layout: Layout, ignore_merges: bool
) -> dict[str, Any]:
    return {
        "type": "BPE",
        "unk_token": layout.unknown_token,
        "fuse_unk": False,
        "byte_fallback": layout.byte_fallback,
        "ignore_merges": ignore_merges,
        "vocab": number_pieces(layout, pieces),
        "merges": merges,
    }


def _harmless_cuts(model: Model, markers: list[str]) -> dict[str, str]:
    """Return, by marker, a pattern that cuts it between two characters that no piece joins."""
    pairs = {pair for piece in model.pieces for pair in pairwise(piece)} if markers else set()
    cuts = {}
    for marker in markers:
        positions = [index for index, pair in enumerate(pairwise(marker), 1) if pair not in pairs]
        if positions:
            left, right = marker[: positions[0]], marker[positions[0] :]
            # \K makes the match empty. Otherwise the start of the match would be a cut too.
            cuts[marker] = rf"{escape(left[-1])}(?={escape(right)})(?<={escape(left)})\K"
    return cuts


def marker_starts(model: Model, markers: Sequence[str], end: str) -> str:
    """Return a pattern for the first piece of any marker that is followed by `end`."""
    # A byte-level piece may end inside a character.
    sizes = [len(model.segment(marker)[0]) if marker.isascii() else 1 for marker in markers]
    return "|".join(
        f"{escape(marker[:size])}(?={escape(marker[size:])}{end})"
        for marker, size in zip(markers, sizes, strict=True)
    )


def _cuts_of_whole_markers(model: Model, markers: list[str]) -> list[str]:
    """Return a pattern that cuts a unit which is a marker, so ignore_merges cannot find it."""
    starts = marker_starts(model, markers, r"\z")
    return [rf"\A(?:{starts})"] if markers else []


def _cut_patterns(marker_cuts: dict[str, str], model: Model, layout: Layout) -> list[str]:
    patterns = ["|".join(marker_cuts.values())] if marker_cuts else []
    if not layout.byte_fallback:
        # kotok gives an unknown token for each unknown character, but tokenizers one for a run.
        alphabet = sorted(set("".join(model.pieces)))
        patterns.append(f"[^{escape(alphabet)}]")
    return patterns

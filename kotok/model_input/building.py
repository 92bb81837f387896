"""Checks the arguments of `Tokenizer.model_input`, and fills its arrays."""

import reprlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from kotok._util.arguments import check_choice, check_flag, check_whole_number, thread_count
from kotok._util.texts import check_text, refuse_columns
from kotok.core.codec import Codec
from kotok.core.vocabulary import Vocabulary
from kotok.errors import KotokError
from kotok.model_input.batch import ModelInput
from kotok.model_input.placement import AlignedText, Array, Placement
from kotok.model_input.templates import Part, parse_template
from kotok.model_input.truncation import SIDES, TRUNCATIONS, Truncation

_PADDINGS = ("longest", "max_length")
# Models that have no pad token are padded with their end of text.
_PAD_TOKENS = ("[PAD]", "<pad>", "<|pad|>", "<|endoftext|>", "<|end_of_text|>", "</s>", "[EOS]")
_MAX_LENGTH = 100_000_000


def build(
    codec: Codec,
    texts: Iterable[str],
    pairs: Iterable[str] | None,
    *,
    template: str | None,
    max_length: int | None,
    truncation: str,
    truncation_side: str,
    overlap: int | None,
    padding: str,
    padding_side: str,
    pad_token: str | None,
    offsets: bool,
    threads: int | None,
) -> ModelInput:
    is_pair = pairs is not None
    if template is None:
        template = "$A $B:1" if is_pair else "$A"
    parts = parse_template(template, codec.vocabulary.special_tokens, pair=is_pair)
    cutting = _truncation(parts, is_pair, max_length, truncation, truncation_side, overlap)
    check_choice("padding", padding, _PADDINGS)
    check_choice("padding_side", padding_side, SIDES)
    if padding == "max_length" and max_length is None:
        raise KotokError("padding='max_length' needs a length; give max_length")
    check_flag("offsets", offsets)
    pad_id = _pad_id(codec.vocabulary, pad_token)

    columns = _columns(texts, pairs)
    aligned = None
    if offsets:
        aligned = [[AlignedText(text, *codec.align(text)) for text in c] for c in columns]
        ids = [[text.ids for text in column] for column in aligned]
    else:
        ids = [codec.encode_batch(column, thread_count(threads), None, None) for column in columns]
    rows = [
        (index, kept)
        for index, example in enumerate(zip(*ids, strict=True))
        for kept in cutting.rows(list(map(len, example)), index)
    ]
    lengths = [len(parts) - len(columns) + sum(map(len, kept)) for _, kept in rows]
    width = max_length if max_length and padding == "max_length" else max(lengths, default=0)

    input_ids = np.full((len(rows), width), pad_id, np.int64)
    attention_mask, type_ids = np.zeros_like(input_ids), np.zeros_like(input_ids)
    placements: list[list[Placement]] = [[] for _ in columns]
    for row, ((index, kept), length) in enumerate(zip(rows, lengths, strict=True)):
        at = width - length if padding_side == "left" else 0
        attention_mask[row, at : at + length] = 1
        for token, text, type_id in parts:
            if text is None:
                part_ids = [codec.vocabulary.ids[str(token)]]
            else:
                part_ids = ids[text][index][kept[text].start : kept[text].stop]
                placements[text].append(Placement(row, index, kept[text], at))
            input_ids[row, at : at + len(part_ids)] = part_ids
            type_ids[row, at : at + len(part_ids)] = type_id
            at += len(part_ids)
    arrays: dict[str, Array] = {"input_ids": input_ids, "attention_mask": attention_mask}
    # GPT-2 would take zeros for tokens, and add their embeddings.
    if any(part.type_id for part in parts):
        arrays["token_type_ids"] = type_ids
    return ModelInput(arrays, pad_id, placements, aligned)


def _truncation(
    parts: Sequence[Part],
    is_pair: bool,
    max_length: int | None,
    which: str,
    side: str,
    overlap: int | None,
) -> Truncation:
    check_choice("truncation", which, TRUNCATIONS)
    check_choice("truncation_side", side, SIDES)
    if which == "second" and not is_pair:
        raise KotokError("truncation='second' is for pairs; give pairs, or leave it out")
    if max_length is None:
        if overlap is not None or (which, side) != ("longest", "right"):
            raise KotokError("texts are cut only to a length; give max_length")
        return Truncation(None, which, side, None)
    check_whole_number("max_length", max_length, len(parts), _MAX_LENGTH)
    room = max_length - sum(part.text is None for part in parts)
    if overlap is not None:
        check_whole_number("overlap", overlap, 0, room - 1)
        if is_pair and which == "longest":
            raise KotokError(
                "windows slide over one text of a pair; give truncation='first' or 'second'"
            )
    return Truncation(room, which, side, overlap)


def _pad_id(vocabulary: Vocabulary, pad_token: str | None) -> int:
    special = vocabulary.special_tokens
    if pad_token is None:
        pad_token = next((token for token in (*_PAD_TOKENS, *special) if token in special), None)
    # With no special token at all, any id serves: the attention mask hides it.
    return vocabulary.special_id(pad_token) or 0


def _columns(texts: Iterable[str], pairs: Iterable[str] | None) -> list[list[str]]:
    if pairs is None:
        return [_listed("texts", texts)]
    first, second = _listed("texts", texts), _listed("pairs", pairs)
    if len(first) != len(second):
        raise KotokError(
            f"there are {len(first):,} texts and {len(second):,} pairs; "
            "give one second text for each text"
        )
    return [first, second]


def _listed(name: str, texts: Any) -> list[str]:
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise KotokError(f"{name} is {reprlib.repr(texts)}; give a list, also for one text")
    refuse_columns(texts)
    listed = list(texts)
    for index, text in enumerate(listed):
        if isinstance(text, tuple | list):
            raise KotokError(
                f"{name}[{index}] is {reprlib.repr(text)}, not a str; "
                "give whole texts, and for pairs two lists of them"
            )
        check_text(text, f"{name}[{index}]")
    return listed

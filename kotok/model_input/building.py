"""Encodes the texts for `Tokenizer.model_input`, and fills its padded arrays."""

import reprlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from kotok._util.arguments import check_choice, check_flag, plain_number, thread_count
from kotok._util.texts import check_text, refuse_columns
from kotok.core.codec import Codec
from kotok.core.vocabulary import Vocabulary
from kotok.errors import KotokError
from kotok.model_input.batch import ModelInput
from kotok.model_input.placement import AlignedText, Array, Placement
from kotok.model_input.templates import Part
from kotok.model_input.truncation import Truncation

# In order of preference. A model that has no pad token is padded with its end-of-text token.
_PAD_TOKENS = ("[PAD]", "<pad>", "<|pad|>", "<|endoftext|>", "<|end_of_text|>", "</s>", "[EOS]")


class Padding:
    """The checked padding options of `Tokenizer.model_input`."""

    def __init__(
        self, vocabulary: Vocabulary, max_length: int | None, to: str, side: str, token: str | None
    ) -> None:
        check_choice("padding", to, ("longest", "max_length"))
        check_choice("padding_side", side, ("right", "left"))
        if to == "max_length" and max_length is None:
            raise KotokError("padding='max_length' needs a length; give max_length")
        special = vocabulary.special_tokens
        if token is None:
            token = next((name for name in (*_PAD_TOKENS, *special) if name in special), None)
        # If there is no special token, any id will do, because the attention mask hides it.
        self.id = vocabulary.special_id(token) or 0
        self.fixed_width = plain_number(max_length) if to == "max_length" else None
        self.side = side


def build_batch(
    codec: Codec,
    texts: Iterable[str],
    pairs: Iterable[str] | None,
    template: Sequence[Part],
    truncation: Truncation,
    padding: Padding,
    offsets: bool,
    threads: int | None,
) -> ModelInput:
    check_flag("offsets", offsets)
    threads = thread_count(threads)
    # A group is all first texts, or all second texts. `aligned` and `ids` have a list for each.
    groups = [_checked_texts("texts", texts)]
    if pairs is not None:
        groups.append(_checked_texts("pairs", pairs))
        if len(groups[0]) != len(groups[1]):
            raise KotokError(
                f"there are {len(groups[0]):,} texts and {len(groups[1]):,} pairs; "
                "give one second text for each text"
            )
    aligned = None
    if offsets:
        aligned = [[AlignedText(text, *codec.align(text)) for text in group] for group in groups]
        ids = [[text.ids for text in group] for group in aligned]
    else:
        ids = [codec.encode_batch(group, threads, None, None) for group in groups]

    rows = [
        (example, kept)
        for example, example_ids in enumerate(zip(*ids, strict=True))
        for kept in truncation.rows(list(map(len, example_ids)), example)
    ]
    lengths = [len(template) - len(groups) + sum(map(len, kept)) for _, kept in rows]
    width = padding.fixed_width or max(lengths, default=0)

    input_ids = np.full((len(rows), width), padding.id, np.int64)
    attention_mask, type_ids = np.zeros_like(input_ids), np.zeros_like(input_ids)
    placements: list[list[Placement]] = [[] for _ in groups]
    for row, ((example, kept), length) in enumerate(zip(rows, lengths, strict=True)):
        column = width - length if padding.side == "left" else 0
        attention_mask[row, column : column + length] = 1
        for token, group, type_id in template:
            if group is None:
                part_ids = [codec.vocabulary.ids[str(token)]]
            else:
                part_ids = ids[group][example][kept[group].start : kept[group].stop]
                placements[group].append(Placement(row, example, kept[group], column))
            input_ids[row, column : column + len(part_ids)] = part_ids
            type_ids[row, column : column + len(part_ids)] = type_id
            column += len(part_ids)
    arrays: dict[str, Array] = {"input_ids": input_ids, "attention_mask": attention_mask}
    # Leave out type ids that are all 0. GPT-2 would read them as tokens, and add their embeddings.
    if any(part.type_id for part in template):
        arrays["token_type_ids"] = type_ids
    return ModelInput(arrays, padding.id, placements, aligned)


def _checked_texts(name: str, texts: Any) -> list[str]:
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise KotokError(f"{name} is {reprlib.repr(texts)}; give a list, also for one text")
    refuse_columns(texts)
    checked = list(texts)
    for index, text in enumerate(checked):
        if isinstance(text, tuple | list):
            raise KotokError(
                f"{name}[{index}] is {reprlib.repr(text)}, not a str; "
                "give whole texts, and give pairs as two lists"
            )
        check_text(text, f"{name}[{index}]")
    return checked

"""Encodes the texts for `Tokenizer.model_input`, and fills its padded arrays."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kotok._util.arguments import check_choice, check_flag, plain_number, thread_count
from kotok._util.texts import check_text, refuse_columns
from kotok.core.codec import Codec
from kotok.core.vocabulary import Vocabulary
from kotok.errors import KotokError
from kotok.model_input.batch import AlignedGroup, ModelInput
from kotok.model_input.placement import Array
from kotok.model_input.rows import Rows, cells_between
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
    # A group is all first texts, or all second texts.
    groups = {"texts": _as_list("texts", texts)}
    if pairs is not None:
        groups["pairs"] = _as_list("pairs", pairs)
    try:
        _check_pairing(groups)
        aligned, encoded = _encode(codec, list(groups.values()), offsets, threads)
    except KotokError:
        _check_each_text(groups)  # slow, but it tells which argument has a bad text
        raise

    examples, kept = truncation.rows([lengths for _, lengths in encoded])
    row_lengths = np.full(len(examples), len(template) - len(groups), np.int64)
    for _, sizes in kept:
        row_lengths += sizes
    width = padding.fixed_width or int(row_lengths.max(initial=0))
    columns = width - row_lengths if padding.side == "left" else np.zeros_like(row_lengths)

    input_ids = np.full((len(examples), width), padding.id, np.int64)
    attention_mask = cells_between(columns, row_lengths, width).astype(np.int64)
    arrays: dict[str, Array] = {"input_ids": input_ids, "attention_mask": attention_mask}
    # Leave out type ids that are all 0. GPT-2 would read them as tokens, and add their embeddings.
    if any(part.type_id for part in template):
        arrays["token_type_ids"] = np.zeros_like(input_ids)
    rows: dict[int, Rows] = {}
    cells: Any
    for token, group, type_id in template:
        if group is None:
            cells = (np.arange(len(examples)), columns)
            input_ids[cells] = codec.vocabulary.ids[str(token)]
            columns = columns + 1
        else:
            rows[group] = Rows(examples, *kept[group], columns)
            cells = rows[group].cells(width)
            input_ids[cells] = rows[group].select(*encoded[group])
            columns = columns + rows[group].sizes
        if type_id:
            arrays["token_type_ids"][cells] = type_id
    return ModelInput(arrays, padding.id, [rows[one] for one in sorted(rows)], aligned)


def _encode(
    codec: Codec, groups: list[list[str]], offsets: bool, threads: int
) -> tuple[list[AlignedGroup] | None, list[tuple[NDArray[np.uint32], Array]]]:
    """Return the offsets if they are wanted, and for each group the result of `encode_flat`."""
    if offsets:
        aligned = [(group, codec.align_flat(group, threads, None, None)) for group in groups]
        return aligned, [(flat.ids, flat.lengths) for _, flat in aligned]
    buffers = [codec.encode_flat(group, threads, None, None) for group in groups]
    return None, [
        (np.frombuffer(ids, np.uint32), np.frombuffer(lengths, np.int64))
        for ids, lengths in buffers
    ]


def _as_list(name: str, texts: Any) -> list[str]:
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise KotokError(f"{name} is {reprlib.repr(texts)}; give a list, also for one text")
    refuse_columns(texts)
    return list(texts)


def _check_pairing(groups: dict[str, list[str]]) -> None:
    if "pairs" in groups and len(groups["texts"]) != len(groups["pairs"]):
        raise KotokError(
            f"there are {len(groups['texts']):,} texts and {len(groups['pairs']):,} pairs; "
            "give one second text for each text"
        )


def _check_each_text(groups: Mapping[str, Sequence[object]]) -> None:
    for name, texts in groups.items():
        for index, text in enumerate(texts):
            if isinstance(text, tuple | list):
                raise KotokError(
                    f"{name}[{index}] is {reprlib.repr(text)}, not a str; "
                    "give whole texts, and give pairs as two lists"
                ) from None
            check_text(text, f"{name}[{index}]")

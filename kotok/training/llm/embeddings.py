"""`kotok.resize_embeddings`: gives a model a row for each new token. PyTorch is imported late."""

import reprlib
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from kotok._util.arguments import check_whole_number
from kotok._util.extras import require
from kotok.core.engines.reference import PythonModelEngine
from kotok.core.file_format import Parts
from kotok.core.own_codec import OwnCodec
from kotok.errors import KotokError
from kotok.foreign.hugging_face import HuggingFaceCodec
from kotok.models import ByteBpe
from kotok.tokenizer import Tokenizer, codec_of
from kotok.training.llm.tokenizer_argument import GivenTokenizer, as_tokenizer


def resize_embeddings(
    model: Any, base: GivenTokenizer, extended: GivenTokenizer, *, pad_to_multiple_of: int = 1
) -> None:
    """Resize a transformers model in place, for the ids that `extended` adds to `base`.

    The row of each new token starts as the mean of the rows of the old tokens that it is made of.
    That applies to the input embeddings, the output head and its bias. The rows of old ids do not
    change. Rows that only pad the matrix are used first, so a second call would reset the new rows.
    Call this once, before fine-tuning and before quantizing.

    Args:
        model: A PyTorch model of transformers, in memory and in floating point.
        base: The tokenizer that the model was trained with, in any form that `kotok.extend` takes.
        extended: What `kotok.extend` made from `base`, in any of the same forms.
        pad_to_multiple_of: Round the number of rows up to a multiple of this.

    Raises:
        KotokError: If `extended` is not an extension of `base`, the model has too few rows for
            `base`, its embeddings are quantized or offloaded, or PyTorch is not installed.

    Example:
        >>> from transformers import AutoModelForCausalLM, GPT2Config
        >>> config = GPT2Config(vocab_size=8000, n_embd=8, n_layer=1, n_head=1)
        >>> model = AutoModelForCausalLM.from_config(config)
        >>> tok = kotok.extend("mecab+bpe-8k", ["메트포르민을"], 2, user_words=["메트포르민"])
        >>> kotok.resize_embeddings(model, "mecab+bpe-8k", tok)
        >>> model.get_input_embeddings()
        Embedding(8002, 8)
    """
    if not hasattr(model, "resize_token_embeddings"):
        raise KotokError(
            f"model is {reprlib.repr(model)}; give a transformers model, such as one from "
            "AutoModelForCausalLM.from_pretrained"
        )
    check_whole_number("pad_to_multiple_of", pad_to_multiple_of, 1, 1 << 16)
    torch = require("torch", "resizing a model")
    old, new = as_tokenizer(base, "base"), as_tokenizer(extended, "extended")
    old_ids = old_ids_of_new_tokens(old, new)
    old_rows = _checked_row_count(model, old)

    new_rows = max(old_rows, new.vocab_size)
    new_rows += -new_rows % pad_to_multiple_of
    if new_rows > old_rows:
        model.resize_token_embeddings(new_rows, mean_resizing=False)
    with torch.no_grad():
        for table in _tables(model):
            trained_rows = table[: min(old_rows, old.vocab_size)]
            # No text has the ids that pad the matrix. With the mean row, they never score highest.
            table[old_rows:] = trained_rows.mean(0, dtype=torch.float32).to(table.dtype)
            if old_ids:
                table[old.vocab_size : new.vocab_size] = _mean_rows(torch, table, old_ids)


def old_ids_of_new_tokens(base: Tokenizer, extended: Tokenizer) -> list[list[int]]:
    """Return the ids that `base` gives for each new token, in the order of the new ids."""
    old, new = codec_of(base), codec_of(extended)
    if new.vocabulary.pieces[: base.vocab_size] == old.vocabulary.pieces:
        if isinstance(old, HuggingFaceCodec) and isinstance(new, HuggingFaceCodec):
            new_ids = range(base.vocab_size, extended.vocab_size)
            return [_hugging_face_old_ids(old, new, token_id) for token_id in new_ids]
        if isinstance(old, OwnCodec) and isinstance(new, OwnCodec):
            of_pieces, special = iter(_own_old_ids(old.parts, new.parts)), extended.special_tokens
            new_tokens = new.pieces_of(list(range(base.vocab_size, extended.vocab_size)))
            # A new special token starts from its spelling, as it does with a Hugging Face base.
            return [base.encode(one) if one in special else next(of_pieces) for one in new_tokens]
    raise KotokError(
        f"{new.name} is not an extension of {old.name}; give the model's own tokenizer "
        "first, and then the result of kotok.extend"
    )


def _hugging_face_old_ids(old: HuggingFaceCodec, new: HuggingFaceCodec, token_id: int) -> list[int]:
    token = new.piece(token_id)
    if token_id in new.added_ids:  # an added token, such as a pad token, is plain text
        return old.encode_texts((token,), 1)[0]
    # Run only the model, since a token may be part of a character, and must get no leading space.
    return [piece.id for piece in old.backend.model.tokenize(token)]


def _own_old_ids(base: Parts, extended: Parts) -> list[list[int]]:
    old, new = base.model, extended.model
    if isinstance(old, ByteBpe) and isinstance(new, ByteBpe):
        old, new = old.over_bytes, new.over_bytes
    engine = PythonModelEngine(base.model, base.layout)
    return [engine.ids_of(old.segment(piece)) for piece in new.pieces[len(old.pieces) :]]


def _checked_row_count(model: Any, base: Tokenizer) -> int:
    if not all(table.is_floating_point() and not table.is_meta for table in _tables(model)):
        raise KotokError(
            "the model's embeddings or head are quantized or not in memory; load it in floating "
            "point, without offloading, and resize it before quantizing"
        )
    rows = len(model.get_input_embeddings().weight)
    codec = codec_of(base)
    # Some models have no rows for their last special tokens, or for ids that are not in use.
    if not {None, *base.special_tokens}.issuperset(codec.vocabulary.pieces[rows:]):
        raise KotokError(
            f"the model has {rows:,} embeddings and {codec.name} has {base.vocab_size:,} ids; "
            "give the tokenizer that the model was trained with as the base"
        )
    return rows


def _tables(model: Any) -> list[Any]:
    """Return each tensor that has a row for each id. Tied weights are returned once."""
    head = model.get_output_embeddings()
    tables = [model.get_input_embeddings().weight]
    tables += [getattr(head, "weight", None), getattr(head, "bias", None)]
    if hasattr(model, "final_logits_bias"):  # BART and Marian have one
        tables.append(model.final_logits_bias[0])
    return list({id(table): table for table in tables if table is not None}.values())


def _mean_rows(torch: Any, table: Any, id_groups: Sequence[list[int]]) -> Any:
    ids = torch.tensor([token_id for group in id_groups for token_id in group], device=table.device)
    starts = torch.tensor([0, *accumulate(map(len, id_groups[:-1]))], device=table.device)
    # Convert only the rows in use to float32, since the whole table may take gigabytes.
    used_ids, positions = ids.unique(return_inverse=True)
    rows = table[used_ids].reshape(len(used_ids), -1).float()
    means = torch.nn.functional.embedding_bag(positions, rows, starts, mode="mean")
    return means.reshape(len(id_groups), *table.shape[1:]).to(table.dtype)

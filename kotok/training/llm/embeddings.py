"""Gives a model a row for each new token. PyTorch is imported only when that is asked for."""

import reprlib
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from kotok._util.arguments import check_whole_number
from kotok._util.extras import require
from kotok.errors import KotokError
from kotok.tokenizer import Tokenizer, codec_of
from kotok.training.llm.given import GivenTokenizer, as_tokenizer

_MAX_MULTIPLE = 1 << 16


def resize_embeddings(
    model: Any, base: GivenTokenizer, extended: GivenTokenizer, *, pad_to_multiple_of: int = 1
) -> None:
    """Make room in a transformers model for the ids that `extended` adds to `base`, in place.

    Each new row starts as the mean of the rows of the old tokens that spell it, in the input
    embeddings, the output head and its bias. The rows of old ids stay as they are. Rows that only
    padded the matrix are used first, so call this once, before training.
    """
    from kotok.training.llm.old_pieces import old_pieces

    if not hasattr(model, "resize_token_embeddings"):
        raise KotokError(
            f"model is {reprlib.repr(model)}; give a transformers model, such as one from "
            "AutoModelForCausalLM.from_pretrained"
        )
    check_whole_number("pad_to_multiple_of", pad_to_multiple_of, 1, _MAX_MULTIPLE)
    torch = require("torch", "resizing a model")
    old, new = as_tokenizer(base, "base"), as_tokenizer(extended, "extended")
    pieces = old_pieces(old, new)
    rows = _checked_rows(model, old)

    size = max(rows, new.vocab_size)
    size += -size % pad_to_multiple_of
    if size > rows:
        model.resize_token_embeddings(size, mean_resizing=False)
    with torch.no_grad():
        for table in _tables(model):
            known = table[: min(rows, old.vocab_size)]
            # No text gives the ids that pad the matrix. As the mean, they are never the likeliest.
            table[rows:] = known.mean(0, dtype=torch.float32).to(table.dtype)
            if pieces:
                table[old.vocab_size : new.vocab_size] = _means(torch, table, pieces)


def _checked_rows(model: Any, base: Tokenizer) -> int:
    if not all(table.is_floating_point() and not table.is_meta for table in _tables(model)):
        raise KotokError(
            "the model's embeddings or head are quantized or not in memory; load it in floating "
            "point, without offloading, and resize it before quantizing"
        )
    rows = len(model.get_input_embeddings().weight)
    codec = codec_of(base)
    # Some models have no rows for their last special tokens.
    if not {None, *base.special_tokens}.issuperset(codec.vocabulary.pieces[rows:]):
        raise KotokError(
            f"the model has {rows:,} embeddings and {codec.name} has {base.vocab_size:,} ids; "
            "give the tokenizer that the model was trained with as the base"
        )
    return rows


def _tables(model: Any) -> list[Any]:
    """Return each tensor that has a row for each id, once if it is tied."""
    head = model.get_output_embeddings()
    found = [model.get_input_embeddings().weight, getattr(head, "weight", None)]
    found.append(getattr(head, "bias", None))
    if hasattr(model, "final_logits_bias"):  # BART's and Marian's
        found.append(model.final_logits_bias[0])
    return list({id(table): table for table in found if table is not None}.values())


def _means(torch: Any, table: Any, pieces: Sequence[list[int]]) -> Any:
    ids = torch.tensor([token_id for row in pieces for token_id in row], device=table.device)
    starts = torch.tensor([0, *accumulate(map(len, pieces[:-1]))], device=table.device)
    # Only the rows in use are widened, since the whole table may take gigabytes.
    used, places = ids.unique(return_inverse=True)
    rows = table[used].reshape(len(used), -1).float()
    means = torch.nn.functional.embedding_bag(places, rows, starts, mode="mean")
    return means.reshape(len(pieces), *table.shape[1:]).to(table.dtype)

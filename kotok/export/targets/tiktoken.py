"""Writes a byte-level BPE as tiktoken's file of ranks."""

import base64

from kotok._util.extras import require
from kotok.export.byte_level import check_library, model_and_settings
from kotok.export.destination import json_bytes
from kotok.export.target import Request, Target
from kotok.tokenizer import codec_of


def _make_files(request: Request) -> dict[str, bytes]:
    tokenizer = request.tokenizer
    model, settings = model_and_settings(tokenizer)
    tokens = (piece.encode("latin-1") for piece in model.over_bytes.pieces)
    special_ids = set(settings["special_tokens"].values())
    ids = (token_id for token_id in range(tokenizer.vocab_size) if token_id not in special_ids)
    ranks = dict(zip(tokens, ids, strict=True))
    loaded = require("tiktoken", "the tiktoken format").Encoding(
        codec_of(tokenizer).name,
        pat_str=settings["pattern"],
        mergeable_ranks=ranks,
        special_tokens=settings["special_tokens"],
    )
    check_library(request, "tiktoken", loaded.encode_ordinary, loaded.decode)
    lines = (b"%s %d\n" % (base64.b64encode(token), rank) for token, rank in ranks.items())
    return {".json": json_bytes(settings), "": b"".join(lines)}


def _advice(request: Request) -> str:
    return f"Prepare and cut the text as {request.path}.json says."


TARGET = Target(_make_files, _advice, (".json", ""))

"""Writes a byte-level BPE as GPT-2's vocab.json and merges.txt."""

from kotok.export.byte_level import check_merges, model_and_settings
from kotok.export.checking import NotExact
from kotok.export.destination import SETTINGS_FILE, json_bytes
from kotok.export.json_models import marker_starts, number_pieces, pieces_and_merges
from kotok.export.patterns import NON_SPACE
from kotok.export.target import Request, Target
from kotok.own_tokenizer import parts_of
from kotok.pre_tokenizers import Eojeol


def _make_files(request: Request) -> dict[str, bytes]:
    tokenizer = request.tokenizer
    model, settings = model_and_settings(tokenizer)
    pieces, merges, has_unreachable = pieces_and_merges(model)
    # U+3000 is always a piece, even where no merge makes it.
    settings["ignore_merges"] = has_unreachable
    is_eojeol = type(parts_of(tokenizer).pre_tokenizer) is Eojeol
    if has_unreachable and tokenizer.special_tokens and is_eojeol:
        # ignore_merges looks up whole units, so cut any unit that is the same as a special token.
        starts = marker_starts(model, tokenizer.special_tokens, f"(?!{NON_SPACE})")
        settings["pattern"] = f"{starts}|{settings['pattern']}"
    vocab = number_pieces(parts_of(tokenizer).layout, [*tokenizer.special_tokens, *pieces])
    if any(left.startswith("#version") for left, _ in merges):
        raise NotExact("one of its merges would be read as a header; export it as tiktoken")

    check_merges(request, "the merges format", vocab, merges, settings["pattern"], has_unreachable)
    lines = ["#version: 0.2", *map(" ".join, merges)]
    return {
        SETTINGS_FILE: json_bytes(settings),
        "merges.txt": "".join(f"{line}\n" for line in lines).encode(),
        "vocab.json": json_bytes(vocab),
    }


TARGET = Target(_make_files, lambda _: f"Prepare and cut the text as its {SETTINGS_FILE} says.")

"""Turns a tiktoken encoding into a Hugging Face BPE with the same ids, which can be extended."""

import json
import re

from kotok.errors import KotokError, warn
from kotok.foreign.hugging_face import LETTER_OF_BYTE, HuggingFaceCodec
from kotok.foreign.tiktoken_ranks import TiktokenCodec
from kotok.models.morph_bpe import last_step

_BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
_TEST_TEXTS = (
    "Kim's GPT-4o_x, I'LL  3.14159 1234567 (café)!?\t\r\n\n  \n a/\n",
    "학교에서 ㅋㅋ 漢字 🍜\xa0“끝”  ",
    "def f(x):  \n    return x ** 2  \n\n\n",
)


def as_hugging_face(encoding: TiktokenCodec) -> HuggingFaceCodec:
    ranks, special = encoding.ranks, encoding.special
    last_steps = (last_step(token, ranks) for token in sorted(ranks, key=ranks.__getitem__))
    merges = [" ".join(map(_letters, parts)) for parts in last_steps if len(parts) == 2]
    vocab = {_letters(token): rank for token, rank in ranks.items()} | special
    # transformers numbers an added token by the size of the vocabulary, so no id may be unused.
    unused = set(range(max(vocab.values()))) - set(vocab.values())
    vocab |= {f"<|unused_{token_id}|>": token_id for token_id in sorted(unused)}
    flags = {"single_word": False, "lstrip": False, "rstrip": False, "normalized": False}
    pattern = {"Regex": _for_tokenizers(encoding.pattern)}
    split = {"type": "Split", "pattern": pattern, "behavior": "Isolated", "invert": False}
    as_bytes = {**_BYTE_LEVEL, "use_regex": False}
    document = {
        "version": "1.0",
        "added_tokens": [
            {"id": token_id, "content": token, **flags, "special": True}
            for token, token_id in special.items()
        ],
        "normalizer": None,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [split, as_bytes]},
        "post_processor": None,
        "decoder": as_bytes,
        # As in tiktoken, a unit that is a piece is one token, even if no merges lead to it.
        "model": {"type": "BPE", "vocab": vocab, "merges": merges, "ignore_merges": True},
    }
    converted = HuggingFaceCodec(json.dumps(document), encoding.source_name, {})
    if converted.encode_texts(_TEST_TEXTS, 1) != encoding.encode_texts(_TEST_TEXTS, 1):
        raise KotokError(
            f"tokenizers reads the pattern of {encoding.name} differently from tiktoken; give the "
            "model's Hugging Face folder"
        )
    if not special:
        warn(
            f"{encoding.source_name} lists no special tokens, so the new ids start at "
            f"{max(ranks.values()) + 1:,}; if its model has special tokens there, extend the "
            "model's Hugging Face folder instead"
        )
    return converted


def _letters(token: bytes) -> str:
    return token.decode("latin-1").translate(LETTER_OF_BYTE)


def _for_tokenizers(pattern: str) -> str:
    """Rewrite the two parts of OpenAI's patterns that tokenizers reads in another way."""
    # There, {1,3}+ repeats the group of three, and $ also matches at the end of each line.
    pattern = re.sub(r"(\{[0-9]+,[0-9]+\})\+", r"\1", pattern)
    return pattern.replace(r"\s++$", r"\s++\z")

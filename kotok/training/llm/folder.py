"""The files of an extended tokenizer: the base's own, with the new vocabulary and merges.

transformers may rebuild a tokenizer from its class and ignore the rest of tokenizer.json. With all
else left as it was, each loader treats the extension as it treated the base.
"""

import json
from collections.abc import Mapping
from typing import Any

from kotok.training.llm.merges import Pair, pairs_of, with_merges


def extended_files(
    files: Mapping[str, bytes], loaded: dict[str, Any], vocab: dict[str, int], pairs: list[Pair]
) -> dict[str, bytes]:
    """`loaded` is the base's tokenizer.json as it was loaded."""
    document = json.loads(files["tokenizer.json"]) if "tokenizer.json" in files else loaded
    # The config files may add tokens, whose ids now lie among the model's.
    known = {token["content"] for token in document.get("added_tokens", ())}
    if any(token["content"] not in known for token in loaded.get("added_tokens", ())):
        document = {**document, "added_tokens": loaded["added_tokens"]}
    # This class takes tokenizer.json as it is, in transformers 4 as well.
    config: dict[str, Any] = {"tokenizer_class": "PreTrainedTokenizerFast"}
    config |= json.loads(files.get("tokenizer_config.json", "{}"))
    if "vocab_size" in config:
        config |= {"vocab_size": max(vocab.values()) + 1}
    return {
        **files,
        "tokenizer.json": _as_json(with_merges(document, vocab, pairs)),
        "tokenizer_config.json": _as_json(config, indent=2),
    }


def vocabulary_files(definition: bytes) -> dict[str, bytes]:
    """Return the older form of a tokenizer.json's model."""
    document = json.loads(definition)
    lines = ["#version: 0.2", *map(" ".join, pairs_of(document))]
    return {
        "vocab.json": _as_json(document["model"]["vocab"]),
        "merges.txt": "".join(f"{line}\n" for line in lines).encode(),
    }


def _as_json(value: object, indent: int | None = None) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=indent).encode() + b"\n"

"""The first step of `kotok.extend`: gives new special tokens the ids after those of the base."""

import json
from collections.abc import Iterable
from typing import Any

from kotok.core.codec import Codec
from kotok.errors import KotokError
from kotok.foreign.hugging_face import HuggingFaceCodec, HuggingFaceTokenizer
from kotok.models import ByteBpe
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.stages.layout import checked_special_tokens, with_special_tokens
from kotok.tokenizer import Tokenizer, codec_of
from kotok.training.llm.merges import Merges, with_merges
from kotok.training.llm.spelling import spelling_of
from kotok.training.llm.tokenizer_argument import hugging_face_codec

_FLAGS = {"single_word": False, "lstrip": False, "rstrip": False, "normalized": False}
# transformers 5 has a new name for the list, but transformers 4 misreads a list under that name.
_LIST_NAME, _NEW_LIST_NAME = "additional_special_tokens", "extra_special_tokens"


def add_special_tokens(base: Tokenizer, given: Iterable[str], add: int) -> Tokenizer:
    """Return `base` with each of these special tokens that it lacks. They may take `add` ids."""
    spaces = parts_of(base).layout.spaces if isinstance(base, OwnTokenizer) else "fold"
    checked = checked_special_tokens(given, spaces)
    tokens = [token for token in checked if token not in base.special_tokens]
    if not tokens:
        return base
    if len(tokens) > add:
        raise KotokError(f"the special tokens take {len(tokens):,} ids; add at least that many")
    if isinstance(base, OwnTokenizer):
        return _add_to_own(base, tokens)
    return _add_to_hugging_face(hugging_face_codec(codec_of(base), "get special tokens"), tokens)


def _add_to_own(base: OwnTokenizer, tokens: list[str]) -> OwnTokenizer:
    parts = parts_of(base)
    for token in tokens:
        # A byte-level tokenizer shows a control character as a byte, such as <0x01>.
        is_byte = isinstance(parts.model, ByteBpe) and len(token.encode()) == 1
        if token in base or token in parts.user_words or is_byte:
            raise _taken(token, codec_of(base))
    layout = with_special_tokens(parts.layout, tokens, base.vocab_size)
    return OwnTokenizer(parts._replace(layout=layout))


def _add_to_hugging_face(base: HuggingFaceCodec, tokens: list[str]) -> HuggingFaceTokenizer:
    for token in tokens:
        if token in base.vocabulary.ids:
            raise _taken(token, base)
    ids = {token: token_id for token_id, token in enumerate(tokens, len(base.vocabulary.pieces))}
    document = json.loads(base.backend.to_str())
    for token, token_id in ids.items():
        document["added_tokens"].append({"id": token_id, **_described(token)})
    merges = Merges(document, spelling_of(document, base.name))  # it keeps the added tokens' ids
    definition = json.dumps(with_merges(document, merges.vocab, merges.pairs), ensure_ascii=False)
    result = HuggingFaceTokenizer(definition, base.source_name, _files_that_list(base, ids))
    # With ignore_merges, tokenizers looks up each whole unit, and would find a token such as USER.
    for token, token_id in ids.items():
        if any(token_id in result.encode(text) for text in (token, f"0{token}0", f"\n{token}\n")):
            raise KotokError(
                f"{base.name} would encode the text {token!r} as that special token; rename it, "
                "with both letters and marks as in '<|name|>'"
            )
    return result


def _files_that_list(base: HuggingFaceCodec, ids: dict[str, int]) -> dict[str, bytes]:
    """Return the base's files, with the new tokens in each list that transformers may read."""
    files = {"tokenizer_config.json": b"{}", **base.files}
    names = ("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
    settings = {name: json.loads(files[name]) for name in names if name in files}
    config, token_map = (
        settings["tokenizer_config.json"],
        settings.get("special_tokens_map.json", {}),
    )
    # One file's list may replace the other's, so both get all tokens.
    lists = [one.get(name) for one in (config, token_map) for name in (_NEW_LIST_NAME, _LIST_NAME)]
    old_tokens = [token for tokens in lists if isinstance(tokens, list) for token in tokens]
    contents = [token["content"] if isinstance(token, dict) else token for token in old_tokens]
    for one in (config, token_map):
        has_new_name = isinstance(one.get(_NEW_LIST_NAME), list)
        one[_NEW_LIST_NAME if has_new_name else _LIST_NAME] = [*dict.fromkeys(contents), *ids]
    if "added_tokens_decoder" in config:
        config["added_tokens_decoder"] |= {str(ids[token]): _described(token) for token in ids}
    settings.get("added_tokens.json", {}).update(ids)
    for name, values in settings.items():
        files[name] = json.dumps(values, ensure_ascii=False, indent=2).encode() + b"\n"
    return files


def _described(token: str) -> dict[str, Any]:
    return {"content": token, **_FLAGS, "special": True}


def _taken(token: str, base: Codec) -> KotokError:
    return KotokError(
        f"special token {token!r} is an ordinary piece or a user word of {base.name}; rename it"
    )

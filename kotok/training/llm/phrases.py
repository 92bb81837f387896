"""Changes a base's split pattern so that Hangul may span spaces, and makes transformers keep it."""

import json
from typing import Any

from kotok._util.atomic_write import temporary_folder
from kotok._util.extras import require
from kotok.errors import KotokError
from kotok.foreign.hugging_face import HuggingFaceCodec
from kotok.foreign.hugging_face_files import PLAIN_CLASS, auto_map
from kotok.training.llm.spelling import Spelling
from kotok.training.llm.text_stages import TextStages

# The pattern that the ByteLevel stage of tokenizers has built in.
_GPT2_PATTERN = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
_AT_SPACE_IN_HANGUL = "(?<=[가-힣])(?= [가-힣])"
_PHRASE = " 할 수 있다"


def with_phrases(document: dict[str, Any], spelling: Spelling, name: str) -> dict[str, Any]:
    """Return a tokenizer.json that has no cut at a single space between two syllables."""
    if TextStages(document, spelling).keeps_whole(_PHRASE):
        return document
    steps = [new for step in _steps(document["pre_tokenizer"]) for new in _joining_steps(step)]
    changed = {**document, "pre_tokenizer": {"type": "Sequence", "pretokenizers": steps}}
    if not TextStages(changed, spelling).keeps_whole(_PHRASE):
        raise KotokError(
            f"{name} cuts a text at spaces in a way that kotok cannot change for Hangul alone; "
            "leave out phrases (--phrases)"
        )
    return changed


def has_phrase_pattern(pre_tokenizer: Any) -> bool:
    return _AT_SPACE_IN_HANGUL in json.dumps(pre_tokenizer, ensure_ascii=False)


def config_that_keeps_pattern(config: dict[str, Any], base: HuggingFaceCodec) -> dict[str, Any]:
    """Return a tokenizer_config.json with a class that runs tokenizer.json as it is.

    The class of a model, such as Qwen2Tokenizer, has its own pattern built in.
    """
    if config["tokenizer_class"] != PLAIN_CLASS:
        config = {**config, **_settings_from_class(base)}
    # Beside the config.json of some models (qwen2), AutoTokenizer uses that model's class unless
    # there is an auto_map. Only trust_remote_code runs the module.
    return {**config, "tokenizer_class": PLAIN_CLASS, "auto_map": auto_map(PLAIN_CLASS)}


def _steps(pre_tokenizer: Any) -> list[dict[str, Any]]:
    if pre_tokenizer is None:
        return []
    if pre_tokenizer["type"] != "Sequence":
        return [pre_tokenizer]
    return [step for inner in pre_tokenizer["pretokenizers"] for step in _steps(inner)]


def _joining_steps(step: dict[str, Any]) -> list[dict[str, Any]]:
    # After a Split, ByteLevel would add its prefix space to every unit.
    if step["type"] == "ByteLevel" and step["use_regex"] and not step["add_prefix_space"]:
        split = {"type": "Split", "behavior": "Isolated", "invert": False}
        return [{**split, "pattern": _joining(_GPT2_PATTERN)}, {**step, "use_regex": False}]
    if step["type"] == "Split" and "Regex" in step["pattern"]:
        matches_units = step["behavior"] == "Isolated" or step["invert"]
        if matches_units:
            return [{**step, "pattern": _joining(step["pattern"]["Regex"])}]
    return [step]


def _joining(pattern: str) -> dict[str, str]:
    """A match goes on with the next match at a space in Hangul. All other cuts stay as they are."""
    return {"Regex": f"(?:{pattern})(?:{_AT_SPACE_IN_HANGUL}(?:{pattern}))*"}


def _settings_from_class(base: HuggingFaceCodec) -> dict[str, Any]:
    """Return the settings that the base may have had only as the defaults of its class."""
    transformers = require("transformers", "phrases with this base")
    with temporary_folder() as folder:
        for name, data in {**base.files, "tokenizer.json": base.definition.encode()}.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(data)
        loaded = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    tokens = loaded.special_tokens_map.items()
    roles = {role: token for role, token in tokens if isinstance(token, str)}
    return {
        **roles,
        "model_input_names": loaded.model_input_names,
        "padding_side": loaded.padding_side,
    }

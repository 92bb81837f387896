"""The settings of a transformers folder: templates, and the roles of the special tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from kotok._util.arguments import check_flag, check_whole_number
from kotok._util.texts import check_text
from kotok.errors import KotokError
from kotok.model_input.templates import Part, parse_template
from kotok.stages.layout import Layout, leading_special_tokens, special_ids

_TOKENS_BY_ROLE = {
    "pad": ("[PAD]", "<pad>", "<|pad|>"),
    "unk": ("[UNK]", "<unk>", "<|unk|>"),
    "bos": ("[BOS]", "<s>", "<bos>", "<|bos|>", "<|begin_of_text|>", "<|startoftext|>"),
    "eos": ("[EOS]", "</s>", "<eos>", "<|eos|>", "<|end_of_text|>", "<|endoftext|>", "<|im_end|>"),
    "cls": ("[CLS]", "<cls>", "<|cls|>"),
    "sep": ("[SEP]", "<sep>", "<|sep|>"),
    "mask": ("[MASK]", "<mask>", "<|mask|>"),
}


def find_roles(special_tokens: Sequence[str]) -> dict[str, str]:
    """Return the token for each role, such as `pad`, that one of the usual tokens can fill."""
    roles: dict[str, str] = {}
    for role, usual_tokens in _TOKENS_BY_ROLE.items():
        for token in usual_tokens:
            if token in special_tokens:
                roles.setdefault(role, token)
    return roles


def roles_of(layout: Layout) -> dict[str, str]:
    """A token that `kotok.extend` added takes a role only if no leading special token has it."""
    return find_roles(layout.special_tokens) | find_roles(leading_special_tokens(layout))


@dataclass(frozen=True)
class FolderOptions:
    """The arguments of `Tokenizer.export` for the transformers format. gguf takes one of them."""

    template: str | None = None
    pair_template: str | None = None
    chat_template: str | None = None
    max_length: int | None = None
    parse_special_tokens: bool = False
    with_kotok: bool = False
    trim_offsets: bool = False

    def __post_init__(self) -> None:
        check_flag("parse_special_tokens", self.parse_special_tokens)
        check_flag("with_kotok", self.with_kotok)
        check_flag("trim_offsets", self.trim_offsets)
        if self.max_length is not None:
            max_length = check_whole_number("max_length", self.max_length, 1, 1_000_000_000)
            object.__setattr__(self, "max_length", max_length)
        if self.chat_template is not None:
            check_text(self.chat_template, "the chat template")
            if "{{" not in self.chat_template and "{%" not in self.chat_template:
                raise KotokError("the chat template has no Jinja tag; give its source, not a name")

    def check_format(self, format: str) -> None:
        """Raise if an option is set that the format does not take."""
        names = [field.name for field in fields(self) if getattr(self, field.name) != field.default]
        for name in names:
            formats = ["transformers", "gguf"] if name == "chat_template" else ["transformers"]
            if format not in formats:
                raise KotokError(
                    f"{name} is only for the {' or '.join(formats)} format; leave it out"
                )

    @property
    def texts_hold_special_tokens(self) -> bool:
        """Whether the folder is meant for texts with special tokens in them, such as chats."""
        return self.parse_special_tokens or self.chat_template is not None

    def _templates(self, special_tokens: Sequence[str]) -> tuple[Sequence[Part], Sequence[Part]]:
        """Return the template for one text, and the template for a pair of texts."""
        single = parse_template("$A" if self.template is None else self.template, special_tokens)
        if self.pair_template is not None:
            return single, parse_template(self.pair_template, special_tokens, pair=True)
        text_index = [part.text for part in single].index(0)
        ending = [part._replace(type_id=1) for part in single[text_index + 1 :]]
        return single, (*single, Part(None, 1, 1), *ending)

    def post_processor(self, layout: Layout) -> dict[str, Any]:
        """Return the templates as a tokenizer.json holds them."""
        single, pair = self._templates(layout.special_tokens)
        ids = special_ids(layout)
        used = [part.token for part in (*single, *pair) if part.token]
        return {
            "type": "TemplateProcessing",
            "single": list(map(_describe_part, single)),
            "pair": list(map(_describe_part, pair)),
            "special_tokens": {
                token: {"id": token, "ids": [ids[token]], "tokens": [token]} for token in used
            },
        }

    def config(self, layout: Layout, normalized: str | None = None) -> dict[str, Any]:
        """Return what both kinds of folder have in their tokenizer_config.json.

        `normalized` is a special token that tokenizers must look for after normalizing.
        """
        special_tokens = layout.special_tokens
        roles = roles_of(layout)
        single, pair = self._templates(special_tokens)
        # `generate` of a GPT refuses token_type_ids, and a BERT needs them.
        is_bert = any(part.token and part.token == roles.get("cls") for part in single)
        has_types = any(part.type_id for part in pair) and (is_bert or bool(self.pair_template))
        inputs = ["input_ids", "token_type_ids"] if has_types else ["input_ids"]
        config: dict[str, Any] = {
            f"{role}_token": {"__type": "AddedToken", **_describe_token(token, layout, normalized)}
            for role, token in roles.items()
        }
        other_tokens = [token for token in special_tokens if token not in roles.values()]
        # transformers 5 has a new name for this setting, but transformers 4 misreads the new name.
        config["additional_special_tokens"] = other_tokens
        config["split_special_tokens"] = not self.parse_special_tokens
        config["clean_up_tokenization_spaces"] = False
        config["model_input_names"] = [*inputs, "attention_mask"]
        if self.max_length:
            config["model_max_length"] = self.max_length
        return config


def added_tokens(layout: Layout, normalized: str | None = None) -> list[dict[str, Any]]:
    """Return the special tokens as the `added_tokens` of a tokenizer.json."""
    return [
        {"id": token_id, **_describe_token(token, layout, normalized)}
        for token, token_id in special_ids(layout).items()
    ]


def _describe_token(token: str, layout: Layout, normalized: str | None) -> dict[str, Any]:
    # The mask replaces a piece, so it also replaces the space that is folded into that piece.
    takes_space = layout.folds and token in _TOKENS_BY_ROLE["mask"]
    flags = {"single_word": False, "rstrip": False, "normalized": token == normalized}
    return {"content": token, "lstrip": takes_space, **flags, "special": True}


def _describe_part(part: Part) -> dict[str, Any]:
    if part.text is None:
        return {"SpecialToken": {"id": part.token, "type_id": part.type_id}}
    return {"Sequence": {"id": "AB"[part.text], "type_id": part.type_id}}

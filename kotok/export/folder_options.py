"""The settings of a transformers folder: templates, and the roles of the special tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from kotok._util.arguments import check_flag, check_whole_number
from kotok._util.texts import check_text
from kotok.errors import KotokError
from kotok.model_input.templates import Part, parse_template
from kotok.stages.layout import Layout

_SPELLINGS = {
    "pad": ("[PAD]", "<pad>", "<|pad|>"),
    "unk": ("[UNK]", "<unk>", "<|unk|>"),
    "bos": ("[BOS]", "<s>", "<bos>", "<|bos|>", "<|begin_of_text|>", "<|startoftext|>"),
    "eos": ("[EOS]", "</s>", "<eos>", "<|eos|>", "<|end_of_text|>", "<|endoftext|>", "<|im_end|>"),
    "cls": ("[CLS]", "<cls>", "<|cls|>"),
    "sep": ("[SEP]", "<sep>", "<|sep|>"),
    "mask": ("[MASK]", "<mask>", "<|mask|>"),
}


def roles(special_tokens: Sequence[str]) -> dict[str, str]:
    """Return the token for each role that has one of its usual spellings, such as `pad`."""
    return {
        role: found[0]
        for role, spellings in _SPELLINGS.items()
        if (found := [token for token in spellings if token in special_tokens])
    }


@dataclass(frozen=True)
class FolderOptions:
    template: str | None = None
    pair_template: str | None = None
    chat_template: str | None = None
    max_length: int | None = None
    parse_special_tokens: bool = False
    with_kotok: bool = False

    def __post_init__(self) -> None:
        check_flag("parse_special_tokens", self.parse_special_tokens)
        check_flag("with_kotok", self.with_kotok)
        if self.max_length is not None:
            check_whole_number("max_length", self.max_length, 1, 1_000_000_000)
        if self.chat_template is not None:
            check_text(self.chat_template, "the chat template")
            if "{{" not in self.chat_template and "{%" not in self.chat_template:
                raise KotokError("the chat template has no Jinja tag; give its source, not a name")

    def check_format(self, format: str) -> None:
        """Raise if an option is set, and `format` is not the one that takes them."""
        given = [field.name for field in fields(self) if getattr(self, field.name) != field.default]
        if given and format != "transformers":
            raise KotokError(f"{given[0]} is only for the transformers format; leave it out")

    def templates(self, special_tokens: Sequence[str]) -> tuple[Sequence[Part], Sequence[Part]]:
        """Return the template for one text, and that for two."""
        single = parse_template("$A" if self.template is None else self.template, special_tokens)
        if self.pair_template is not None:
            return single, parse_template(self.pair_template, special_tokens, pair=True)
        text_at = [part.text for part in single].index(0)
        ending = [part._replace(type_id=1) for part in single[text_at + 1 :]]
        return single, (*single, Part(None, 1, 1), *ending)

    def post_processor(self, special_tokens: Sequence[str]) -> dict[str, Any]:
        """Return the templates as a tokenizer.json holds them."""
        single, pair = self.templates(special_tokens)
        used = [part.token for part in (*single, *pair) if part.token]
        return {
            "type": "TemplateProcessing",
            "single": list(map(_described, single)),
            "pair": list(map(_described, pair)),
            "special_tokens": {
                token: {"id": token, "ids": [special_tokens.index(token)], "tokens": [token]}
                for token in used
            },
        }

    def config(self, layout: Layout) -> dict[str, Any]:
        """Return what both kinds of folder have in their tokenizer_config.json."""
        special_tokens = layout.special_tokens
        named = roles(special_tokens)
        single, pair = self.templates(special_tokens)
        # A GPT's generate refuses token_type_ids, and a BERT needs them.
        is_bert = any(part.token and part.token == named.get("cls") for part in single)
        has_types = any(part.type_id for part in pair) and (is_bert or bool(self.pair_template))
        return {
            **{
                f"{role}_token": {"__type": "AddedToken", **_matching(token, layout)}
                for role, token in named.items()
            },
            # transformers 5 has a new name for this, which transformers 4 misreads.
            "additional_special_tokens": [x for x in special_tokens if x not in named.values()],
            "split_special_tokens": not self.parse_special_tokens,
            "clean_up_tokenization_spaces": False,
            "model_input_names": ["input_ids", *["token_type_ids"] * has_types, "attention_mask"],
            **({"model_max_length": self.max_length} if self.max_length else {}),
        }


def added_tokens(layout: Layout) -> list[dict[str, Any]]:
    """Return the special tokens as a tokenizer.json lists those that it finds in text."""
    return [
        {"id": token_id, **_matching(token, layout)}
        for token_id, token in enumerate(layout.special_tokens)
    ]


def _matching(token: str, layout: Layout) -> dict[str, Any]:
    # The mask stands for a piece, and so for the space that is folded into it.
    takes_space = layout.folds and token in _SPELLINGS["mask"]
    flags = dict.fromkeys(("single_word", "rstrip", "normalized"), False)
    return {"content": token, "lstrip": takes_space, **flags, "special": True}


def _described(part: Part) -> dict[str, Any]:
    if part.text is None:
        return {"SpecialToken": {"id": part.token, "type_id": part.type_id}}
    return {"Sequence": {"id": "AB"[part.text], "type_id": part.type_id}}

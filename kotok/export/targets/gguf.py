"""Writes a byte-level BPE as a GGUF file that has only a vocabulary, for llama.cpp."""

from typing import Any

from kotok._util.atomic_write import temporary_folder
from kotok._util.extras import require
from kotok.core.file_format import Parts
from kotok.export.byte_level import check_merges, model_and_settings
from kotok.export.chat_template import warn_of_missing_tokens
from kotok.export.checking import USE_TRANSFORMERS, NotExact
from kotok.export.folder_options import roles_of
from kotok.export.json_models import number_pieces, pieces_and_merges
from kotok.export.target import Request, Target
from kotok.own_tokenizer import parts_of
from kotok.pre_tokenizers import Gpt, GptPhrases
from kotok.stages.chat import default_chat_template
from kotok.stages.layout import Layout, in_id_order, special_ids
from kotok.tokenizer import codec_of

_PURPOSE = "the gguf format"
# llama.cpp has its split patterns built in. The file chooses one by its name.
_PATTERN_NAMES: dict[type, str] = {Gpt: "qwen2", GptPhrases: "exaone-moe"}


def _make_files(request: Request) -> dict[str, bytes]:
    tokenizer = request.tokenizer
    parts = parts_of(tokenizer)
    _check_pre_tokenizer(parts)
    model, settings = model_and_settings(tokenizer)
    pieces, merges, has_unreachable = pieces_and_merges(model)
    if has_unreachable:
        raise NotExact(
            "some of its pieces have no merge, so llama.cpp would never give them; train "
            f"{parts.pre_tokenizer.name}+morphbpe, or {USE_TRANSFORMERS}"
        )
    gguf = require("gguf", _PURPOSE)
    vocab = number_pieces(parts.layout, [*tokenizer.special_tokens, *pieces])
    # llama.cpp is not a Python library. With this pattern and these merges, it runs as tokenizers.
    check_merges(request, _PURPOSE, vocab, merges, settings["pattern"], ignore_merges=False)
    chat_template = request.options.chat_template or default_chat_template(parts.layout)
    if chat_template:
        warn_of_missing_tokens(chat_template, tokenizer.special_tokens)

    with temporary_folder() as folder:
        # llama.cpp needs the name of an architecture, even in a file that has no model.
        writer = gguf.GGUFWriter(folder / "vocabulary.gguf", "llama")
        writer.add_name(codec_of(tokenizer).name)
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(_PATTERN_NAMES[type(parts.pre_tokenizer)])
        writer.add_token_list(list(vocab))
        # llama.cpp finds a CONTROL token in a text only on request, and any other kind always.
        special_types = [gguf.TokenType.CONTROL] * len(tokenizer.special_tokens)
        other_types = [gguf.TokenType.NORMAL] * len(pieces)
        writer.add_token_types(in_id_order(parts.layout, special_types, other_types))
        writer.add_token_merges(list(map(" ".join, merges)))
        _add_roles(writer, parts.layout)
        if chat_template:
            writer.add_chat_template(chat_template)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        return {"": (folder / "vocabulary.gguf").read_bytes()}


def _check_pre_tokenizer(parts: Parts) -> None:
    if type(parts.pre_tokenizer) not in _PATTERN_NAMES:
        raise NotExact(
            f"llama.cpp has only its own split patterns, and none cuts a text as "
            f"{parts.pre_tokenizer.name} does; train gpt+morphbpe or gpt-phrases+morphbpe"
        )


def _add_roles(writer: Any, layout: Layout) -> None:
    ids = {role: special_ids(layout)[token] for role, token in roles_of(layout).items()}
    # Without these two, llama.cpp gives both roles to id 11, whatever that is.
    if "eos" in ids:
        writer.add_eos_token_id(ids["eos"])
        ids.setdefault("bos", ids["eos"])
    if "bos" in ids:
        writer.add_bos_token_id(ids["bos"])
    if "pad" in ids:
        writer.add_pad_token_id(ids["pad"])
    writer.add_add_bos_token(False)
    writer.add_add_eos_token(False)


def _advice(request: Request) -> str:
    return "llama.cpp reads it as a vocabulary with no model. Give it text in NFC."


TARGET = Target(_make_files, _advice, ("",))

"""Writes a folder for AutoTokenizer: a plain folder, or a folder that runs kotok."""

import dataclasses
import json
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from kotok._util.atomic_write import temporary_folder
from kotok._util.extras import require
from kotok.core.file_format import EXPORTED_FILE
from kotok.core.standalone import needs_analyzer
from kotok.errors import KotokError, one_line
from kotok.export import checking, tokenizer_json
from kotok.export.chat_template import warn_of_missing_tokens
from kotok.export.checking import USE_WITH_KOTOK, NotExact
from kotok.export.destination import BACKEND_FILE, KOTOK_MODULE, json_bytes
from kotok.export.folder_options import added_tokens
from kotok.export.leading_space import inline_mask
from kotok.export.target import Request, Target
from kotok.foreign.hugging_face_files import MODULE_FILE, PLAIN_CLASS, PLAIN_MODULE, auto_map
from kotok.own_tokenizer import parts_of, to_bytes
from kotok.stages.chat import CHAT_TEMPLATE, default_chat_template

_PURPOSE = "the transformers format"


def _make_files(request: Request) -> dict[str, bytes]:
    request = _with_default_chat_template(request)
    parts, options = parts_of(request.tokenizer), request.options
    if options.chat_template is not None:
        warn_of_missing_tokens(options.chat_template, parts.layout.special_tokens)
    config = options.config(parts.layout, None if _runs_kotok(request) else inline_mask(parts))
    # Beside the config.json of some models (qwen2), AutoTokenizer uses that model's class, which
    # gives other ids with no error. Such a class refuses this setting. save_pretrained keeps it.
    config["model"] = None
    if _runs_kotok(request):
        return _files_that_run_kotok(request, config)
    return _plain_files(request, config)


def _runs_kotok(request: Request) -> bool:
    return request.options.with_kotok or needs_analyzer(parts_of(request.tokenizer))


def _with_default_chat_template(request: Request) -> Request:
    """A folder that cannot find the template's special tokens gets no template."""
    options = request.options
    if options.chat_template or not (options.parse_special_tokens or _runs_kotok(request)):
        return request
    chat_template = default_chat_template(parts_of(request.tokenizer).layout)
    return request._replace(options=dataclasses.replace(options, chat_template=chat_template))


def _advice(request: Request) -> str:
    if _runs_kotok(request):
        return "AutoTokenizer loads it with kotok installed and trust_remote_code=True."
    advice = "AutoTokenizer and tokenizers load it without kotok."
    is_for_chats = default_chat_template(parts_of(request.tokenizer).layout) is not None
    if is_for_chats and not request.options.parse_special_tokens:
        advice += " To give it the chat template, export with --parse-special-tokens."
    return advice


def _files_that_run_kotok(request: Request, config: dict[str, Any]) -> dict[str, bytes]:
    require("transformers", _PURPOSE)
    from kotok.export.auto_tokenizer import KotokTokenizer

    tokenizer, name = request.tokenizer, KotokTokenizer.__name__
    backend = {
        "added_tokens": added_tokens(parts_of(tokenizer).layout),
        "post_processor": request.options.post_processor(parts_of(tokenizer).layout),
        "trim_offsets": request.options.trim_offsets,
        "drops_added_spaces": request.options.texts_hold_special_tokens,
    }
    files = _config_files(request, {"tokenizer_class": name, "auto_map": auto_map(name), **config})
    files[MODULE_FILE] = KOTOK_MODULE
    files[BACKEND_FILE] = json_bytes(backend)
    files[EXPORTED_FILE] = to_bytes(tokenizer)
    texts = chain(checking.awkward_texts(tokenizer), request.texts)
    _check(request, _load(files, KotokTokenizer), texts)
    return files


def _plain_files(request: Request, config: dict[str, Any]) -> dict[str, bytes]:
    tokenizer, folder, options, _ = request
    config = {"tokenizer_class": PLAIN_CLASS, **config}
    if options.chat_template is not None:
        if not options.parse_special_tokens:
            raise KotokError(
                "without kotok, a chat template's special tokens can only be found in the text; "
                "allow that with parse_special_tokens=True (--parse-special-tokens)"
            )
        # With this setting, a special token that is typed in a message stays text. But plain
        # ChatML has no other way to get <think>, and must give the ids that a server gives.
        config["sanitize_control_tokens"] = options.chat_template != CHAT_TEMPLATE
        config["chat_template"] = options.chat_template  # transformers.js reads it only from here
    document = tokenizer_json.describe_tokenizer(parts_of(tokenizer), options)
    transformers = require("transformers", _PURPOSE)
    files = {}
    if _model_has_its_own_class(folder):
        # An auto_map makes AutoTokenizer keep this class. Only trust_remote_code runs the module.
        config["auto_map"] = auto_map(PLAIN_CLASS)
        files[MODULE_FILE] = PLAIN_MODULE
    files |= _config_files(request, config)
    files["tokenizer.json"] = json_bytes(document, indent=None)
    texts: Iterable[str] = chain(checking.thorough_texts(tokenizer), request.texts)
    if options.parse_special_tokens:
        # In such a folder, the mask alone is the mask token. It gets no leading space as text.
        mask = inline_mask(parts_of(tokenizer))
        texts = (text for text in texts if text != mask)
    _check(request, _load(files, transformers.AutoTokenizer), texts)
    return files


def _config_files(request: Request, config: dict[str, Any]) -> dict[str, bytes]:
    files = {"tokenizer_config.json": json_bytes(config)}
    if request.options.chat_template:
        files["chat_template.jinja"] = request.options.chat_template.encode()
    return files


def _model_has_its_own_class(folder: Path) -> bool:
    """Whether AutoTokenizer would use the class of the model in the folder, and ignore ours."""
    try:
        model_type = json.loads((folder / "config.json").read_bytes())["model_type"]
    except (OSError, ValueError, LookupError, TypeError):
        return False
    auto = require("transformers.models.auto.tokenization_auto", _PURPOSE)
    return str(model_type) in getattr(auto, "MODELS_WITH_INCORRECT_HUB_TOKENIZER_CLASS", ())


def _load(files: dict[str, bytes], loader: Any) -> Any:
    with temporary_folder() as staging:
        for name, data in files.items():
            (staging / name).write_bytes(data)
        try:
            return loader.from_pretrained(staging, local_files_only=True, trust_remote_code=False)
        except KotokError:
            raise
        except Exception as error:  # tokenizers raises plain Exceptions
            message = f"transformers cannot load it ({one_line(error)}); upgrade transformers"
            raise NotExact(message) from None


def _check(request: Request, loaded: Any, texts: Iterable[str]) -> None:
    def encode(batch: list[str]) -> Any:
        result = loaded(batch, add_special_tokens=False, split_special_tokens=True, verbose=False)
        return result["input_ids"]

    tokenizer = request.tokenizer
    special_ids = loaded.convert_tokens_to_ids(list(tokenizer.special_tokens))
    own_special_ids = list(map(tokenizer.piece_to_id, tokenizer.special_tokens))
    if len(loaded) != tokenizer.vocab_size or special_ids != own_special_ids:
        raise NotExact("transformers gives its special tokens other ids; upgrade transformers")
    decode = loaded.backend_tokenizer.decode_batch
    checking.compare(tokenizer, texts, "transformers", encode, decode, USE_WITH_KOTOK)
    if loaded.chat_template:
        _check_chat_template(loaded)


def _check_chat_template(loaded: Any) -> None:
    jinja = require("jinja2", "a chat template")
    try:
        loaded.apply_chat_template([{"role": "user", "content": "안녕"}])
    except jinja.TemplateSyntaxError as error:
        raise KotokError(
            f"line {error.lineno} of the chat template is not Jinja ({one_line(error)}); fix it"
        ) from None
    except (jinja.TemplateError, TypeError, LookupError):
        pass  # the template may need other roles or fields


TARGET = Target(_make_files, _advice)

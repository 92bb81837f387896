"""The files of a folder for AutoTokenizer: a plain one, or one that runs kotok."""

import json
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from kotok._util.atomic_write import temporary_folder
from kotok._util.extras import require
from kotok.core.standalone import needs_analyzer
from kotok.errors import KotokError, one_line
from kotok.export import checking, tokenizer_json
from kotok.export.checking import NotExact
from kotok.export.destination import (
    BACKEND_FILE,
    KOTOK_MODULE,
    MODULE_FILE,
    TOKENIZER_FILE,
    auto_map,
    json_bytes,
)
from kotok.export.folder_options import FolderOptions, added_tokens
from kotok.export.patterns import WITH_KOTOK
from kotok.export.target import Request, Target
from kotok.own_tokenizer import OwnTokenizer, parts_of, to_bytes

_PURPOSE = "the transformers format"
_PLAIN_CLASS = "PreTrainedTokenizerFast"

# Beside some models' config.json (qwen2), AutoTokenizer takes that model's class, which would
# give other ids in silence. Such a class refuses a setting of this name. save_pretrained keeps it.
_REFUSED_BY_OTHER_CLASSES = {"model": None}

# With an auto_map it keeps to the folder's class. The module runs only under trust_remote_code.
_PLAIN_MODULE = f"from transformers import {_PLAIN_CLASS}  # noqa: F401\n".encode()


def _make_files(request: Request) -> dict[str, bytes]:
    tokenizer, folder, options, texts = request
    config = options.config(parts_of(tokenizer).layout) | _REFUSED_BY_OTHER_CLASSES
    if _runs_kotok(request):
        return _files_that_run_kotok(tokenizer, options, config, texts)
    return _plain_files(tokenizer, options, config, texts, folder)


def _runs_kotok(request: Request) -> bool:
    return request.options.with_kotok or needs_analyzer(parts_of(request.tokenizer))


def _advice(request: Request) -> str:
    if _runs_kotok(request):
        return "AutoTokenizer loads it with kotok installed and trust_remote_code=True."
    return "AutoTokenizer and tokenizers load it without kotok."


def _files_that_run_kotok(
    tokenizer: OwnTokenizer, options: FolderOptions, config: dict[str, Any], texts: Iterable[str]
) -> dict[str, bytes]:
    require("transformers", _PURPOSE)
    from kotok.export.auto_tokenizer import KotokTokenizer

    name, special_tokens = KotokTokenizer.__name__, tokenizer.special_tokens
    backend = {
        "added_tokens": added_tokens(parts_of(tokenizer).layout),
        "post_processor": options.post_processor(special_tokens),
    }
    files = _common_files(options, {"tokenizer_class": name, "auto_map": auto_map(name), **config})
    files[MODULE_FILE] = KOTOK_MODULE
    files[BACKEND_FILE] = json_bytes(backend)
    files[TOKENIZER_FILE] = to_bytes(tokenizer)
    loaded = _load(files, KotokTokenizer.from_pretrained)
    _check(tokenizer, loaded, chain(checking.awkward_texts(tokenizer), texts))
    return files


def _plain_files(
    tokenizer: OwnTokenizer,
    options: FolderOptions,
    config: dict[str, Any],
    texts: Iterable[str],
    folder: Path,
) -> dict[str, bytes]:
    config = {"tokenizer_class": _PLAIN_CLASS, **config}
    if options.chat_template is not None:
        if not options.parse_special_tokens:
            raise KotokError(
                "without kotok, a chat template's special tokens can only be found in the text; "
                "allow that with parse_special_tokens=True (--parse-special-tokens)"
            )
        # Those that are typed in a message then stay text in apply_chat_template.
        config |= {"sanitize_control_tokens": True}
    definition = tokenizer_json.definition(parts_of(tokenizer), options)
    transformers = require("transformers", _PURPOSE)
    files = {}
    if _model_has_its_own_class(folder):
        config["auto_map"] = auto_map(_PLAIN_CLASS)
        files[MODULE_FILE] = _PLAIN_MODULE
    files |= _common_files(options, config)
    files["tokenizer.json"] = (json.dumps(definition, ensure_ascii=False) + "\n").encode()
    loaded = _load(files, transformers.AutoTokenizer.from_pretrained)
    _check(tokenizer, loaded, chain(checking.thorough_texts(tokenizer), texts))
    return files


def _common_files(options: FolderOptions, config: dict[str, Any]) -> dict[str, bytes]:
    chat = {"chat_template.jinja": options.chat_template.encode()} if options.chat_template else {}
    return {"tokenizer_config.json": json_bytes(config), **chat}


def _model_has_its_own_class(folder: Path) -> bool:
    """Whether AutoTokenizer would pass over the folder's class, for that of the model in it."""
    try:
        model_type = json.loads((folder / "config.json").read_bytes())["model_type"]
    except (OSError, ValueError, LookupError, TypeError):
        return False
    auto = require("transformers.models.auto.tokenization_auto", _PURPOSE)
    return str(model_type) in getattr(auto, "MODELS_WITH_INCORRECT_HUB_TOKENIZER_CLASS", ())


def _load(files: Mapping[str, bytes], from_pretrained: Callable[..., Any]) -> Any:
    with temporary_folder() as staging:
        for name, data in files.items():
            (staging / name).write_bytes(data)
        try:
            return from_pretrained(staging, local_files_only=True, trust_remote_code=False)
        except KotokError:
            raise
        except Exception as error:  # tokenizers has no class of its own
            raise NotExact(
                f"transformers cannot load it ({one_line(error)}); upgrade transformers"
            ) from None


def _check(tokenizer: OwnTokenizer, loaded: Any, texts: Iterable[str]) -> None:
    def encode(batch: list[str]) -> Any:
        plainly = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return loaded(batch, **plainly)["input_ids"]

    special_ids = loaded.convert_tokens_to_ids(list(tokenizer.special_tokens))
    if len(loaded) != tokenizer.vocab_size or special_ids != list(range(len(special_ids))):
        raise NotExact("transformers gives its special tokens other ids; upgrade transformers")
    decode = loaded.backend_tokenizer.decode_batch
    checking.compare(tokenizer, texts, "transformers", encode, decode, WITH_KOTOK)
    if loaded.chat_template:
        _check_chat_template(loaded)


def _check_chat_template(loaded: Any) -> None:
    jinja = require("jinja2", "a chat template")
    try:
        loaded.apply_chat_template([{"role": "user", "content": "안녕"}])
    except jinja.TemplateSyntaxError as error:
        raise KotokError(
            f"line {error.lineno} of the chat template is not Jinja ({one_line(error)}); mend it"
        ) from None
    except (jinja.TemplateError, TypeError, LookupError):
        pass  # it may want other roles or fields


TARGET = Target(_make_files, _advice)

"""The class that AutoTokenizer gives for a folder that runs kotok.

Exported folders and pickles name it, so it must stay here.
"""

import inspect
import os
from pathlib import Path
from typing import Any, ClassVar

from kotok._util.atomic_write import write_atomically
from kotok._util.extras import require
from kotok.errors import KotokError
from kotok.export.backend import Backend
from kotok.export.chat import Mask
from kotok.export.destination import (
    BACKEND_FILE,
    KOTOK_MODULE,
    MODULE_FILE,
    TOKENIZER_FILE,
    auto_map,
)
from kotok.loading import load
from kotok.tokenizer import codec_of

_Base: Any = getattr(require("transformers", "an exported tokenizer"), "TokenizersBackend", None)
if _Base is None:
    raise KotokError(
        "this tokenizer needs transformers 5 or newer. Run: pip install -U transformers"
    )

# What a chat template is given to write. Its other arguments are the caller's own.
_CHAT_INPUTS = ("conversation", "tools", "documents")


class KotokTokenizer(_Base):  # type: ignore[misc]
    """A fast tokenizer of transformers whose ids, offsets and word ids are those of kotok."""

    vocab_files_names: ClassVar = {"kotok_file": TOKENIZER_FILE, "backend_file": BACKEND_FILE}

    def __init__(
        self, kotok_file: str | None = None, backend_file: str | None = None, **options: Any
    ) -> None:
        if kotok_file is None or backend_file is None:
            raise KotokError(
                f"{options.get('name_or_path') or 'the folder'} lacks {TOKENIZER_FILE} or "
                f"{BACKEND_FILE}; copy all files of the export"
            )
        self._tokenizer = Backend(load(Path(kotok_file)), Path(backend_file).read_text("utf-8"))
        self._auto_map = auto_map(KotokTokenizer.__name__)
        # Files of another tokenizer in the folder would take the place of kotok.
        for name in ("tokenizer_file", "vocab_file"):
            options.pop(name, None)
        super().__init__(**options)

    @classmethod
    def convert_to_native_format(cls, trust_remote_code: bool = False, **options: Any) -> Any:
        return options

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = "AutoTokenizer") -> None:
        """Do nothing, or saving would copy this module out of its package."""

    def convert_tokens_to_string(self, tokens: list[str]) -> str:
        # The pipeline for entities also passes whole words.
        ids = codec_of(self._tokenizer.tokenizer).vocabulary.ids
        return self._tokenizer.spell([ids.get(token, token) for token in tokens])

    def apply_chat_template(self, *arguments: Any, **options: Any) -> Any:
        """As in transformers. A special token that is typed in a message stays text."""
        apply = super().apply_chat_template
        call = inspect.signature(apply).bind(*arguments, **options)
        given = call.arguments
        if not given.get("tokenize", True):
            return apply(*arguments, **options)
        mask = Mask(x.content for x in self.added_tokens_decoder.values() if x.special)
        given |= {name: mask.hide(given[name]) for name in _CHAT_INPUTS if name in given}
        if "sanitize_control_tokens" in call.signature.parameters:  # the mask does that
            given["sanitize_control_tokens"] = False
        given["tokenizer_kwargs"] = {**(given.get("tokenizer_kwargs") or {}), "chat_mask": mask}
        return apply(*call.args, **call.kwargs)

    def train_new_from_iterator(self, *arguments: Any, **options: Any) -> Any:
        raise KotokError("transformers cannot train this tokenizer; use kotok.train, and export it")

    def _encode_plus(self, text: Any, *arguments: Any, **options: Any) -> Any:
        if mask := options.pop("chat_mask", None):
            text = mask.rendered(text) if isinstance(text, str) else list(map(mask.rendered, text))
        return super()._encode_plus(text, *arguments, **options)

    def _save_pretrained(
        self,
        save_directory: str | os.PathLike[str],
        file_names: tuple[str, ...],
        legacy_format: bool | None = None,
        filename_prefix: str | None = None,
    ) -> tuple[str, ...]:
        folder, prefix = Path(save_directory), f"{filename_prefix}-" if filename_prefix else ""
        paths = [folder / f"{prefix}{name}" for name in (TOKENIZER_FILE, BACKEND_FILE)]
        self._tokenizer.tokenizer.save(paths[0])
        write_atomically(paths[1], f"{self._tokenizer.additions()}\n".encode())
        write_atomically(folder / MODULE_FILE, KOTOK_MODULE)
        # Any other tokenizer would write over it. Left alone, it would be loaded in silence.
        (folder / f"{prefix}tokenizer.json").unlink(missing_ok=True)
        return (*file_names, *map(str, paths), str(folder / MODULE_FILE))

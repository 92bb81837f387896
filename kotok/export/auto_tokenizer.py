"""The class that AutoTokenizer gives for a folder that runs kotok.

Exported folders and pickles name the class by this module, so it must stay here.
"""

import inspect
import os
from pathlib import Path
from typing import Any, ClassVar

from kotok._util.atomic_write import write_atomically
from kotok._util.extras import require
from kotok.core.file_format import EXPORTED_FILE
from kotok.errors import KotokError
from kotok.export.backend import Backend
from kotok.export.chat import ChatMask
from kotok.export.destination import BACKEND_FILE, KOTOK_MODULE
from kotok.foreign.hugging_face_files import MODULE_FILE, auto_map
from kotok.loading import load
from kotok.tokenizer import codec_of

_transformers = require("transformers", "an exported tokenizer")
if not hasattr(_transformers, "TokenizersBackend"):
    raise KotokError(
        "a folder that runs kotok needs transformers 5 or newer, and "
        f"{_transformers.__version__} is installed; export the standalone form (--standalone), "
        "or run: pip install -U transformers"
    )
_Base: Any = _transformers.TokenizersBackend


class KotokTokenizer(_Base):  # type: ignore[misc]
    """A fast tokenizer of transformers whose ids, offsets and word ids are those of kotok.

    Do not construct it. Write a folder with `Tokenizer.export`, and load that with
    `AutoTokenizer.from_pretrained(folder, trust_remote_code=True)`, or with `from_pretrained` of
    this class. Padding, truncation, pairs, `add_tokens`, pickling and `save_pretrained` work as
    usual.

    Args:
        kotok_file: The path of kotok's tokenizer file in the folder.
        backend_file: The path of the file that holds the added tokens and the templates.
        **options: The settings from tokenizer_config.json.

    Raises:
        KotokError: If one of the two files is missing, or kotok cannot load its file.

    Example:
        >>> from kotok.export.auto_tokenizer import KotokTokenizer
        >>> kotok.load("mecab+bpe-8k").export("bert", template="[CLS] $A [SEP]")
        >>> batch = KotokTokenizer.from_pretrained("bert")("학교에서도")
        >>> batch.tokens()
        ['[CLS]', '▁학교', '에서', '도', '[SEP]']
    """

    vocab_files_names: ClassVar = {"kotok_file": EXPORTED_FILE, "backend_file": BACKEND_FILE}

    def __init__(
        self, kotok_file: str | None = None, backend_file: str | None = None, **options: Any
    ) -> None:
        if kotok_file is None or backend_file is None:
            raise KotokError(
                f"{options.get('name_or_path') or 'the folder'} is missing {EXPORTED_FILE} or "
                f"{BACKEND_FILE}; copy all files of the export"
            )
        self._tokenizer = Backend(load(Path(kotok_file)), Path(backend_file).read_text("utf-8"))
        self._auto_map = auto_map(KotokTokenizer.__name__)
        # transformers would run another tokenizer's files in the folder in place of kotok.
        for name in ("tokenizer_file", "vocab_file"):
            options.pop(name, None)
        super().__init__(**options)

    @classmethod
    def convert_to_native_format(cls, trust_remote_code: bool = False, **options: Any) -> Any:
        """Return the options unchanged. transformers calls this to convert vocabulary files."""
        return options

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = "AutoTokenizer") -> None:
        """Do nothing. If the class were registered, saving would copy this module out of kotok."""

    def convert_tokens_to_string(self, tokens: list[str]) -> str:
        """Join tokens into text.

        Args:
            tokens: Pieces of this tokenizer. Any other string is kept as it is, because the
                token-classification pipeline also passes whole words.

        Returns:
            The text, without the space that the first token starts with.

        Example:
            >>> from kotok.export.auto_tokenizer import KotokTokenizer
            >>> kotok.load("mecab+bpe-8k").export("bert")
            >>> KotokTokenizer.from_pretrained("bert").convert_tokens_to_string(["▁학교", "에서"])
            '학교에서'
        """
        ids = codec_of(self._tokenizer.tokenizer).vocabulary.ids
        return self._tokenizer.spell([ids.get(token, token) for token in tokens])

    def apply_chat_template(self, *arguments: Any, **options: Any) -> Any:
        """Apply the chat template. A special token that is typed in a message stays text.

        Only the template's own special tokens get their ids. With `tokenize=False` the result is
        one string, in which the two kinds look the same.

        Args:
            *arguments, **options: As in transformers.

        Returns:
            What `apply_chat_template` of transformers returns.

        Raises:
            KotokError: If a message has a lone surrogate, which is not valid text.

        Example:
            >>> from kotok.export.auto_tokenizer import KotokTokenizer
            >>> template = "[BOS]{{ messages[0].content }}[EOS]"
            >>> kotok.load("mecab+bpe-8k").export("chat", chat_template=template)
            >>> tokenizer = KotokTokenizer.from_pretrained("chat")
            >>> ids = tokenizer.apply_chat_template([{"content": "끝은 [EOS]"}])["input_ids"]
            >>> ids.count(tokenizer.eos_token_id)
            1
        """
        apply = super().apply_chat_template
        call = inspect.signature(apply).bind(*arguments, **options)
        values = call.arguments
        if not values.get("tokenize", True):
            return apply(*arguments, **options)
        added_tokens = self.added_tokens_decoder.values()
        mask = ChatMask(token.content for token in added_tokens if token.special)
        # These hold the text that the template writes. The other arguments are the caller's own.
        for name in ("conversation", "tools", "documents"):
            if name in values:
                values[name] = mask.hide(values[name])
        if "sanitize_control_tokens" in call.signature.parameters:  # the mask does that job
            values["sanitize_control_tokens"] = False
        values["tokenizer_kwargs"] = {**(values.get("tokenizer_kwargs") or {}), "chat_mask": mask}
        return apply(*call.args, **call.kwargs)

    def train_new_from_iterator(self, *arguments: Any, **options: Any) -> Any:
        """Always raise `KotokError`. Train with `kotok.train`, and export the result."""
        raise KotokError("transformers cannot train this tokenizer; use kotok.train, and export it")

    def _encode_plus(self, text: Any, *arguments: Any, **options: Any) -> Any:
        if mask := options.pop("chat_mask", None):
            text = mask.wrap(text) if isinstance(text, str) else list(map(mask.wrap, text))
        return super()._encode_plus(text, *arguments, **options)

    def _save_pretrained(
        self,
        save_directory: str | os.PathLike[str],
        file_names: tuple[str, ...],
        legacy_format: bool | None = None,
        filename_prefix: str | None = None,
    ) -> tuple[str, ...]:
        folder, prefix = Path(save_directory), f"{filename_prefix}-" if filename_prefix else ""
        kotok_file = folder / f"{prefix}{EXPORTED_FILE}"
        backend_file = folder / f"{prefix}{BACKEND_FILE}"
        self._tokenizer.tokenizer.save(kotok_file)
        write_atomically(backend_file, f"{self._tokenizer.additions()}\n".encode())
        write_atomically(folder / MODULE_FILE, KOTOK_MODULE)
        # Other tokenizers replace this file when they save. An old one would load with no error.
        (folder / f"{prefix}tokenizer.json").unlink(missing_ok=True)
        return (*file_names, str(kotok_file), str(backend_file), str(folder / MODULE_FILE))

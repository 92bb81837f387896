"""A Hugging Face `tokenizer.json`, or a model folder."""

import importlib.util
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kotok._util.extras import require
from kotok.errors import KotokError, one_line, warn
from kotok.foreign.base import MAX_ID, ForeignTokenizer
from kotok.foreign.hugging_face_files import read_files
from kotok.models.byte_bpe import spell
from kotok.normalizers.base import Span

CONFIG_FILES = ("tokenizer_config.json", "config.json")

# In a byte-level piece, a printable byte stands for itself, and the others follow from U+0100 on.
_UNPRINTABLE = [byte for byte in range(256) if byte == 0x20 or not chr(byte).isprintable()]
BYTE_OF_LETTER = {byte: byte for byte in range(256) if byte not in _UNPRINTABLE}
BYTE_OF_LETTER |= dict(enumerate(_UNPRINTABLE, 0x100))


class HuggingFaceTokenizer(ForeignTokenizer):
    def __init__(
        self, definition: str, name: str, files: Mapping[str, bytes] | None = None
    ) -> None:
        """`files` are those of its folder, if it came from one."""
        self._definition, self._source = definition, name
        self._files = dict(files or {})
        library = require("tokenizers", "a Hugging Face tokenizer")
        try:
            backend = self._backend = library.Tokenizer.from_str(definition)
        except Exception as error:  # it has no class of its own
            raise KotokError(
                f"tokenizers cannot read it ({error}); upgrade tokenizers, or copy the file again"
            ) from None
        # A saved length limit would cut texts in silence, and [CLS] in a text must stay text.
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True

        piece_by_id = {token_id: piece for piece, token_id in backend.get_vocab().items()}
        if not 0 <= max(piece_by_id, default=-1) <= MAX_ID:
            raise KotokError("its vocabulary is empty or damaged; copy it again from its source")
        added = sorted(backend.get_added_tokens_decoder().items())
        super().__init__(
            f"Hugging Face {name}",
            [piece_by_id.get(token_id) for token_id in range(max(piece_by_id) + 1)],
            [token.content for _, token in added if token.special],
        )
        self._added_ids = frozenset(token_id for token_id, _ in added)
        model = json.loads(definition)["model"]
        self._unknown_id = self._ids.get(model.get("unk_token"), model.get("unk_id"))
        self._falls_back_to_bytes = bool(model.get("byte_fallback"))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._definition, self._source, self._files)

    def _encode_checked(self, texts: tuple[str, ...], threads: int) -> list[list[int]]:
        # The library runs either on one thread or on all.
        batches = [[text] for text in texts] if threads == 1 else [list(texts)]
        return [encoding.ids for batch in batches for encoding in self._run(batch)]

    def _encode_with_offsets(self, text: str) -> tuple[list[int], list[Span]]:
        (encoding,) = self._run([text])
        return encoding.ids, encoding.offsets

    def _run(self, texts: list[str]) -> list[Any]:
        try:
            if len(texts) == 1:
                return [self._backend.encode(texts[0], add_special_tokens=False)]
            return list(self._backend.encode_batch(texts, add_special_tokens=False))
        except Exception as error:
            raise KotokError(
                f"{self._name} cannot encode a text ({error}); mend its file"
            ) from None

    def _readable_pieces(self, ids: list[int]) -> list[str]:
        """Byte-level pieces spell 학 as íķĻ."""
        pieces = self._pieces_of(ids)
        if type(self._backend.decoder).__name__ != "ByteLevel":
            return pieces
        return [
            spell(piece.translate(BYTE_OF_LETTER).encode("latin-1")).replace(" ", "▁")
            if BYTE_OF_LETTER.keys() >= set(map(ord, piece))
            else piece
            for piece in pieces
        ]

    def _decode(self, ids: list[int], keep_special: bool) -> str:
        return str(self._backend.decode(ids, skip_special_tokens=not keep_special))


def needs_transformers(folder: Path) -> bool:
    """A folder's config files can change the ids of its tokenizer.json, or stand in for it."""
    if not any((folder / name).is_file() for name in CONFIG_FILES):
        return False
    if importlib.util.find_spec("transformers") or not (folder / "tokenizer.json").is_file():
        return True
    warn(
        f"only the tokenizer.json of {folder} was read, and its config files may change the ids; "
        "to apply them, run: pip install transformers"
    )
    return False


def from_model_folder(folder: Path) -> HuggingFaceTokenizer:
    library = require("transformers", "a Hugging Face model folder")
    try:
        loaded = library.AutoTokenizer.from_pretrained(
            folder.absolute(), local_files_only=True, trust_remote_code=False
        )
    except Exception as error:
        raise KotokError(
            f"transformers cannot read it ({one_line(error)}); download all of its tokenizer files"
        ) from None
    if not hasattr(loaded, "backend_tokenizer"):
        raise KotokError(
            f"its {type(loaded).__name__} has no tokenizer.json form; "
            "give its SentencePiece .model file, if it has one"
        )
    # With no vocabulary file, transformers makes a tokenizer of only the special tokens.
    if len(loaded) <= len(loaded.all_special_tokens) + 1:
        raise KotokError("it has no vocabulary; download all of its tokenizer files")
    definition = loaded.backend_tokenizer.to_str()
    return HuggingFaceTokenizer(definition, _name_of(folder), read_files(folder, loaded))


def _name_of(folder: Path) -> str:
    """The Hub's cache names a folder by its commit, as in models--OWNER--NAME/snapshots/COMMIT."""
    path = folder.absolute()
    is_cached = path.parent.name == "snapshots" and path.parent.parent.name.startswith("models--")
    return path.parent.parent.name.rpartition("--")[2] if is_cached else path.name

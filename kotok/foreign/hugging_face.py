"""Reads a Hugging Face `tokenizer.json` or model folder, and runs it with tokenizers."""

import importlib.util
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from kotok._util.extras import require
from kotok.core.file_format import EXPORTED_FILE
from kotok.core.vocabulary import Vocabulary
from kotok.errors import KotokError, one_line, warn
from kotok.foreign import TokenizerFile
from kotok.foreign.base import MAX_ID, ForeignCodec, ForeignTokenizer
from kotok.foreign.bert_vocabulary import warn_if_wrongly_lowercased
from kotok.foreign.hugging_face_files import read_files
from kotok.models.byte_bpe import spell
from kotok.normalizers.base import Span
from kotok.tokenizer import codec_of

# In a byte-level piece, a printable byte is written as itself. The other bytes start at U+0100.
_UNPRINTABLE = [byte for byte in range(256) if byte == 0x20 or not chr(byte).isprintable()]
BYTE_OF_LETTER = {byte: byte for byte in range(256) if byte not in _UNPRINTABLE}
BYTE_OF_LETTER |= dict(enumerate(_UNPRINTABLE, 0x100))
LETTER_OF_BYTE = {byte: letter for letter, byte in BYTE_OF_LETTER.items()}


def load_if_recognized(file: TokenizerFile) -> "HuggingFaceTokenizer | None":
    if os.path.isdir(file.path):
        runs_kotok = os.path.isfile(file.path / EXPORTED_FILE)
        if runs_kotok or not _needs_transformers(file.path):
            return None
        tokenizer = from_model_folder(file.path)
        codec = cast(HuggingFaceCodec, codec_of(tokenizer))
        warn_if_wrongly_lowercased(file.path, codec.backend, codec.files["tokenizer_config.json"])
        return tokenizer
    try:
        definition = file.data.decode(json.detect_encoding(file.data))
        document = json.loads(definition)
    except (ValueError, RecursionError):
        return None
    if not isinstance(document, dict) or "format" in document:  # kotok's own files have "format"
        return None
    if isinstance(document.get("model"), dict) and "vocab" in document["model"]:
        return HuggingFaceTokenizer(definition, file.path.name)
    return None


class HuggingFaceTokenizer(ForeignTokenizer):
    """A Hugging Face tokenizer. Its `definition` is the text of a `tokenizer.json`."""

    def __init__(
        self, definition: str, name: str, files: Mapping[str, bytes] | None = None
    ) -> None:
        """If the tokenizer came from a folder, `files` has the content of its files, by name."""
        files = dict(files or {})
        super().__init__(HuggingFaceCodec(definition, name, files), definition, name, files)


class HuggingFaceCodec(ForeignCodec):
    """Runs the tokenizers library. `backend` is that library's `Tokenizer`."""

    def __init__(self, definition: str, name: str, files: dict[str, bytes]) -> None:
        self.definition, self.source_name, self.files = definition, name, files
        library = require("tokenizers", "a Hugging Face tokenizer")
        try:
            backend = self.backend = library.Tokenizer.from_str(definition)
        except Exception as error:  # the library raises plain Exception
            raise KotokError(
                f"tokenizers cannot read it ({error}); upgrade tokenizers, or copy the file again"
            ) from None
        # A saved length limit would silently truncate texts. And [CLS] in a text must stay text.
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True

        ids = backend.get_vocab()
        piece_by_id = {token_id: piece for piece, token_id in ids.items()}
        if not 0 <= max(piece_by_id, default=-1) <= MAX_ID:
            raise KotokError("its vocabulary is empty or damaged; copy it again from its source")
        added = sorted(backend.get_added_tokens_decoder().items())
        self.added_ids = frozenset(token_id for token_id, _ in added)
        document = json.loads(definition)
        model, stages = document["model"], [document.get("pre_tokenizer"), document.get("decoder")]
        self._is_byte_level = '"type": "ByteLevel"' in json.dumps(stages)  # also in a Sequence
        vocabulary = Vocabulary(
            [piece_by_id.get(token_id) for token_id in range(max(piece_by_id) + 1)],
            [token.content for _, token in added if token.special],
            ids.get(model.get("unk_token"), model.get("unk_id")),
            bool(model.get("byte_fallback")),
        )
        super().__init__(f"Hugging Face {name}", vocabulary)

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
                return [self.backend.encode(texts[0], add_special_tokens=False)]
            return list(self.backend.encode_batch(texts, add_special_tokens=False))
        except Exception as error:
            raise KotokError(f"{self.name} cannot encode a text ({error}); fix its file") from None

    def readable_pieces_of(self, ids: list[int]) -> list[str]:
        """A byte-level tokenizer writes 학 as íķĻ. Turn such pieces back into text."""
        pieces = self.pieces_of(ids)
        if self._is_byte_level:
            for index, piece in enumerate(pieces):
                is_added = ids[index] in self.added_ids  # it is plain text
                if not is_added and all(ord(letter) in BYTE_OF_LETTER for letter in piece):
                    piece_bytes = piece.translate(BYTE_OF_LETTER).encode("latin-1")
                    pieces[index] = spell(piece_bytes).replace(" ", "▁")
        return pieces

    def decode(self, ids: list[int], keep_special: bool) -> str:
        return str(self.backend.decode(ids, skip_special_tokens=not keep_special))


def _needs_transformers(folder: Path) -> bool:
    """A folder's config files can change the ids of its tokenizer.json, or replace that file."""
    if not any((folder / name).is_file() for name in ("tokenizer_config.json", "config.json")):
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
        if any(folder.glob("*.model")):  # transformers converts such a file with this schema
            require("sentencepiece.sentencepiece_model_pb2", "a folder with a SentencePiece model")
        raise KotokError(
            f"transformers cannot read it ({one_line(error)}); download all of its tokenizer "
            "files, or upgrade transformers if a newer version saved them"
        ) from None
    if not hasattr(loaded, "backend_tokenizer"):
        raise KotokError(
            f"its {type(loaded).__name__} has no tokenizer.json form; "
            "give its SentencePiece .model file, if it has one"
        )
    # With no vocabulary file, transformers makes a tokenizer that has only special tokens.
    if len(loaded) <= len(loaded.all_special_tokens) + 1:
        raise KotokError("it has no vocabulary; download all of its tokenizer files")
    definition = loaded.backend_tokenizer.to_str()
    return HuggingFaceTokenizer(definition, _name_of(folder), read_files(folder, loaded))


def _name_of(folder: Path) -> str:
    """Return the folder's name, or NAME for the Hub's models--OWNER--NAME/snapshots/COMMIT."""
    path = folder.absolute()
    is_cached = path.parent.name == "snapshots" and path.parent.parent.name.startswith("models--")
    return path.parent.parent.name.rpartition("--")[2] if is_cached else path.name

"""A SentencePiece `.model`."""

import re
from itertools import groupby
from typing import Any

from kotok.core.vocabulary import Vocabulary
from kotok.errors import KotokError, warn
from kotok.foreign.base import ForeignCodec, ForeignTokenizer
from kotok.foreign.tokenizer_file import TokenizerFile
from kotok.normalizers.base import Span

# A protobuf whose first field, a piece, starts with its own first field.
_START = re.compile(rb"\n.\n[\0-\x7f][^\n]{1,127}?\x15", re.DOTALL)


def load_if_recognized(file: TokenizerFile) -> "SentencePieceTokenizer | None":
    if not _START.match(file.data):
        return None
    if file.path.name == "tok.model" and file.path.with_name("tok.json").exists():
        warn(f"kortok runs MeCab before {file.path}; for kortok's ids, load its folder")
    return SentencePieceTokenizer(file.data, file.path.name)


def open_processor(data: bytes) -> Any:
    import sentencepiece

    try:
        return sentencepiece.SentencePieceProcessor(model_proto=data)
    except (RuntimeError, OSError, ValueError) as error:
        raise KotokError(
            f"sentencepiece cannot read it ({str(error).strip()}); copy it again from its source"
        ) from None


class SentencePieceTokenizer(ForeignTokenizer):
    def __init__(self, data: bytes, name: str) -> None:
        super().__init__(SentencePieceCodec(data, name), data, name)


class SentencePieceCodec(ForeignCodec):
    def __init__(self, data: bytes, name: str) -> None:
        processor = self._processor = open_processor(data)
        ids = range(processor.get_piece_size())
        pieces = [processor.id_to_piece(token_id) for token_id in ids]
        special = [pieces[i] for i in ids if processor.is_control(i) or processor.is_unknown(i)]
        has_bytes = any(map(processor.is_byte, ids))
        vocabulary = Vocabulary(pieces, special, processor.unk_id(), has_bytes)
        super().__init__(f"SentencePiece {name}", vocabulary)

    def _encode_checked(self, texts: tuple[str, ...], threads: int) -> list[list[int]]:
        if len(texts) == 1:
            return [self._processor.encode(texts[0])]
        return list(self._processor.encode(list(texts), num_threads=threads))

    def _encode_with_offsets(self, text: str) -> tuple[list[int], list[Span]]:
        encoded = self._processor.encode(text, return_type="offset_mapping")
        offsets = list(encoded["offsets"])
        # It gives a character's span only to the last of its byte pieces.
        for at in reversed(range(len(offsets) - 1)):
            if self._processor.is_byte(encoded["ids"][at]) and offsets[at][0] == offsets[at][1]:
                offsets[at] = offsets[at + 1]
        return encoded["ids"], offsets

    def decode(self, ids: list[int], keep_special: bool) -> str:
        if not (keep_special and ids):
            return self._processor.decode(ids) if ids else ""
        text = ""
        for is_control, group in groupby(ids, self._processor.is_control):
            run = list(group)
            pieces = self.pieces_of(run)
            space = " " * (bool(text) and pieces[0].startswith("▁"))
            text += "".join(pieces) if is_control else space + self._processor.decode(run)
        return text

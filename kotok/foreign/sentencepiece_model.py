"""Reads a SentencePiece `.model`, and runs it with sentencepiece."""

import re
from itertools import groupby
from typing import Any

from kotok.core.vocabulary import Vocabulary
from kotok.errors import KotokError, warn
from kotok.foreign import TokenizerFile
from kotok.foreign.base import ForeignCodec, ForeignTokenizer
from kotok.normalizers.base import Span

# A model is a protobuf that starts with its first piece: the piece's text, and then its score.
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
    """A SentencePiece tokenizer. `data` is the content of its `.model` file."""

    def __init__(self, data: bytes, name: str) -> None:
        super().__init__(SentencePieceCodec(data, name), data, name)


class SentencePieceCodec(ForeignCodec):
    """Runs the sentencepiece library."""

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
        ids, offsets = encoded["ids"], list(encoded["offsets"])
        # Of a character's byte pieces, the library gives the span only to the last one.
        for token in reversed(range(len(offsets) - 1)):
            if self._processor.is_byte(ids[token]) and offsets[token][0] == offsets[token][1]:
                offsets[token] = offsets[token + 1]
        return ids, offsets

    def decode(self, ids: list[int], keep_special: bool) -> str:
        if not keep_special:
            return self._processor.decode(ids) if ids else ""
        text = ""
        for is_control, group in groupby(ids, self._processor.is_control):
            run = list(group)
            pieces = self.pieces_of(run)
            # The library drops the space at the start of each run that it decodes.
            space = " " if text and pieces[0].startswith("▁") else ""
            text += "".join(pieces) if is_control else space + self._processor.decode(run)
        return text

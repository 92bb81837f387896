"""Streams kotok's own ids, each of which stands for fixed bytes."""

import codecs

from kotok.core.token_bytes import TokenBytes
from kotok.normalizers.decomposers import Decomposer, Jamo
from kotok.streaming.composing import JamoComposer, NfcComposer


class ByteDecoder:
    def __init__(
        self, token_bytes: TokenBytes, decomposer: Decomposer | None, keep_special: bool
    ) -> None:
        self._bytes = token_bytes.table(keep_special)
        self._drops_space = token_bytes.folds
        self._utf8 = codecs.getincrementaldecoder("utf-8")("replace")
        self._composer: JamoComposer | NfcComposer | None = None
        if decomposer:
            self._composer = JamoComposer() if isinstance(decomposer, Jamo) else NfcComposer()

    def push(self, token_id: int) -> str:
        data = self._bytes[token_id]
        if self._drops_space and data:
            data, self._drops_space = data.removeprefix(b" "), False
        return self._text(data, final=False)

    def finish(self) -> str:
        return self._text(b"", final=True)

    def _text(self, data: bytes, final: bool) -> str:
        spelled = self._utf8.decode(data, final)
        return self._composer.push(spelled, final) if self._composer else spelled

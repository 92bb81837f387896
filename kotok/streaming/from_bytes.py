"""The streaming decoder for kotok's own tokenizers, where each id stands for fixed bytes."""

import codecs

from kotok.core.token_bytes import TokenBytes
from kotok.normalizers.decomposers import Decomposer, Jamo
from kotok.streaming.composing import JamoComposer, NfcComposer, open_syllable_at_end


class ByteDecoder:
    """Turns each id into bytes, the bytes into characters, and any jamo into syllables."""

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
        return self._decode(data, final=False)

    def finish(self) -> str:
        return self._decode(b"", final=True)

    def is_idle(self) -> bool:
        return not (self._composer or self._drops_space or self._utf8.getstate()[0])

    def _decode(self, data: bytes, final: bool) -> str:
        text = self._utf8.decode(data, final)
        return self._composer.push(text, final) if self._composer else text


def whole_texts(token_bytes: TokenBytes) -> dict[int, str]:
    """Return the text of each id that is whole characters, which no later id can change."""
    texts = {}
    for token_id, data in enumerate(token_bytes.table(keep_special=False)):
        text = data.decode("utf-8", "replace")
        if text and "\ufffd" not in text and not open_syllable_at_end(text):
            texts[token_id] = text
    return texts

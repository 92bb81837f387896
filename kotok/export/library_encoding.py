"""Turns kotok's `Encoding` into that of the tokenizers library."""

import json
from typing import Any

from kotok._util import native_module
from kotok._util.extras import require
from kotok.core.alignment import Encoding

tokenizers = require("tokenizers", "an exported tokenizer")

_STATE = (
    b'{"ids":%b,"tokens":%b,"offsets":%b,"words":%b,"type_ids":%b,"special_tokens_mask":%b,'
    b'"attention_mask":%b,"overflowing":[],"sequence_ranges":{}}'
)

if native_module.is_built():
    from kotok._native import to_json
else:

    def to_json(value: object, /) -> bytes:
        return json.dumps(value).encode()


def library_encoding(aligned: Encoding, type_id: int) -> Any:
    """The only way to set the offsets and word ids of the result is through its pickled state."""
    count = len(aligned.ids)
    lists = map(to_json, (aligned.ids, aligned.pieces, aligned.offsets, aligned.word_ids))
    masks = _repeated(type_id, count), _repeated(0, count), _repeated(1, count)
    encoding = tokenizers.Encoding()
    encoding.__setstate__(_STATE % (*lists, *masks))
    return encoding


def _repeated(number: int, count: int) -> bytes:
    """Return the JSON of `[number] * count`."""
    return b"[%b]" % (b"%d," % number * count)[:-1]

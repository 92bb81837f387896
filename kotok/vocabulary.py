"""What each id means: the special tokens, then the 256 bytes, then the model's pieces."""

import operator
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from kotok.errors import KotokError
from kotok.texts import check_text

SPACE_MARK = "▁"
BYTE_PIECES = tuple(f"<0x{byte:02X}>" for byte in range(256))
DEFAULT_SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[BOS]", "[EOS]", "[CLS]", "[SEP]", "[MASK]")


class Vocabulary:
    def __init__(self, special_tokens: Sequence[str], model_pieces: Sequence[str]) -> None:
        self.special_tokens = tuple(special_tokens)
        self.model_pieces = model_pieces
        self.first_byte_id = len(special_tokens)
        shown = (piece.replace(" ", SPACE_MARK) for piece in model_pieces)
        self.pieces = (*special_tokens, *BYTE_PIECES, *shown)
        self.ids = dict(zip(self.pieces, range(len(self.pieces)), strict=True))
        if len(self.ids) < len(self.pieces):
            raise ValueError("two ids have the same piece")

    def __len__(self) -> int:
        return len(self.pieces)

    def special_id(self, token: str) -> int:
        if token not in self.special_tokens:
            raise KotokError(
                f"{token!r} is not a special token of this tokenizer; "
                f"give one of {list(self.special_tokens[:20])}"
            )
        return self.ids[token]

    def checked_id(self, value: Any, where: str = "") -> int:
        try:
            token_id = operator.index(value)
        except TypeError:
            raise KotokError(
                f"{reprlib.repr(value)}{where} is not an id; "
                "give whole numbers, for one text at a time"
            ) from None
        if not 0 <= token_id < len(self):
            raise KotokError(
                f"id {token_id}{where} is out of range: this tokenizer has ids 0 to "
                f"{len(self) - 1}; use the tokenizer that made the ids, and drop labels like -100"
            ) from None
        return token_id

    def decode(self, ids: Iterable[int], keep_special: bool) -> str:
        listed = _as_list(ids)
        table = self._bytes_with_special if keep_special else self._bytes
        try:
            if min(listed, default=0) < 0:
                raise IndexError
            data = b"".join([table[token_id] for token_id in listed])
        except (IndexError, TypeError, ValueError):
            for position, value in enumerate(listed):
                self.checked_id(value, f" at position {position}")
            raise
        return data.removeprefix(b" ").decode("utf-8", "replace")

    @cached_property
    def chars_started(self) -> list[int]:
        """For each id, how many characters start in it. A continuation byte starts none."""
        of_bytes = [0 if 0x80 <= byte < 0xC0 else 1 for byte in range(256)]
        return [0] * self.first_byte_id + of_bytes + [len(piece) for piece in self.model_pieces]

    @cached_property
    def _bytes(self) -> list[bytes]:
        of_bytes = [bytes([byte]) for byte in range(256)]
        return [b""] * self.first_byte_id + of_bytes + [p.encode() for p in self.model_pieces]

    @cached_property
    def _bytes_with_special(self) -> list[bytes]:
        spellings = [token.encode() for token in self.special_tokens]
        return spellings + self._bytes[self.first_byte_id :]


def _as_list(ids: Any) -> Sequence[int]:
    if hasattr(ids, "tolist"):  # arrays and tensors
        ids = ids.tolist()
    if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
        raise KotokError(f"decode takes a list of ids, not {reprlib.repr(ids)}; see encode")
    return ids if isinstance(ids, list) else list(ids)


def checked_special_tokens(tokens: Iterable[str]) -> tuple[str, ...]:
    # A set has no fixed order, so training would not repeat; a dict would give its keys.
    if isinstance(tokens, str | set | frozenset | Mapping) or not isinstance(tokens, Iterable):
        raise KotokError(
            f"special_tokens is {reprlib.repr(tokens)}; give a list, such as ['<s>', '</s>']"
        )
    checked: dict[str, None] = {}
    for token in tokens:
        check_text(token, "a special token")
        if token.split() != [token]:
            raise KotokError(f"special token {token!r} is empty or has white space; respell it")
        if token.startswith(SPACE_MARK) or token in BYTE_PIECES:
            raise KotokError(f"special token {token!r} looks like an ordinary piece; respell it")
        if token in checked:
            raise KotokError(f"special token {token!r} is given twice; give it once")
        checked[token] = None
    return tuple(checked)

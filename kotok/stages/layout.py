"""What a tokenizer does with spaces and with unknown text, and the ids that this takes."""

import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from kotok._util.arguments import check_flag, check_whole_number
from kotok._util.texts import check_text
from kotok.errors import KotokError

BYTE_PIECES = tuple(f"<0x{byte:02X}>" for byte in range(256))
DEFAULT_SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[BOS]", "[EOS]", "[CLS]", "[SEP]", "[MASK]")

# How a space is shown, for each value of `spaces`.
SPACE_MARKS = {"fold": "▁", "token": "▃"}

_UNKNOWN_TOKENS = ("[UNK]", "<unk>")
_MAX_RESERVED = 1_000_000


@dataclass(frozen=True)
class Layout:
    special_tokens: tuple[str, ...] = ()
    spaces: str = "fold"
    unknown_token: str | None = None
    """The special token for text that has no piece. None means byte fallback."""

    @property
    def folds(self) -> bool:
        return self.spaces == "fold"

    @property
    def space_mark(self) -> str:
        return SPACE_MARKS[self.spaces]

    @property
    def byte_fallback(self) -> bool:
        return self.unknown_token is None

    @property
    def unknown_id(self) -> int | None:
        if self.unknown_token is None:
            return None
        return self.special_tokens.index(self.unknown_token)

    @property
    def fixed_ids(self) -> int:
        """How many ids the special tokens and the bytes take."""
        return len(self.special_tokens) + len(BYTE_PIECES) * self.byte_fallback


def make_layout(
    special_tokens: Iterable[str], reserved: int, spaces: str, byte_fallback: bool
) -> Layout:
    """Check the arguments of `kotok.train`."""
    check_whole_number("reserved", reserved, 0, _MAX_RESERVED)
    if not isinstance(spaces, str) or spaces not in SPACE_MARKS:
        raise KotokError(f"spaces is {spaces!r}; choose from: {', '.join(SPACE_MARKS)}")
    check_flag("byte_fallback", byte_fallback)
    tokens = checked_special_tokens(special_tokens, spaces)
    unknown = None
    if not byte_fallback:
        unknown = next((token for token in _UNKNOWN_TOKENS if token in tokens), "<unk>")
        tokens += (unknown,) * (unknown not in tokens)
    tokens += tuple(f"[unused{number}]" for number in range(reserved))
    return Layout(checked_special_tokens(tokens, spaces), spaces, unknown)


def checked_special_tokens(tokens: Iterable[str], spaces: str) -> tuple[str, ...]:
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
        if token.startswith(SPACE_MARKS[spaces]) or token in BYTE_PIECES:
            raise KotokError(f"special token {token!r} looks like an ordinary piece; respell it")
        if token in checked:
            raise KotokError(f"special token {token!r} is given twice; give it once")
        checked[token] = None
    return tuple(checked)

"""A tokenizer's choices about special tokens, spaces and byte fallback."""

import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from kotok._util.arguments import check_choice, check_flag, check_whole_number
from kotok._util.texts import check_text
from kotok.errors import KotokError

BYTE_PIECES = tuple(f"<0x{byte:02X}>" for byte in range(256))
DEFAULT_SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[BOS]", "[EOS]", "[CLS]", "[SEP]", "[MASK]")

# How a space is shown, for each value of `spaces`.
SPACE_MARKS = {"fold": "▁", "token": "▃", "pattern": "▁"}
# Callers choose between these. "pattern" comes with the `gpt` pre-tokenizers.
SPACES_OPTIONS = ("fold", "token")


@dataclass(frozen=True)
class Layout:
    """A tokenizer's choices about special tokens, spaces and byte fallback.

    Attributes:
        special_tokens: The special tokens, in the order of their ids, which start at 0.
        spaces: "fold" if a space is part of the piece after it, or "token" if it is its own token.
            With `gpt` and `gpt-phrases` it is "pattern": their pattern places each space.
        unknown_token: The special token for text that has no piece. None means byte fallback.

    Example:
        >>> layout = kotok.learners.Constraints().layout
        >>> layout.spaces, layout.byte_fallback
        ('fold', True)
    """

    special_tokens: tuple[str, ...] = ()
    spaces: str = "fold"
    unknown_token: str | None = None

    @property
    def folds(self) -> bool:
        """Whether kotok joins a space to the piece after it, and puts a space before each text.

        Example:
            >>> kotok.learners.Constraints().layout.folds
            True
        """
        return self.spaces == "fold"

    @property
    def space_mark(self) -> str:
        """The character that shows a space in a piece: ▃ if each space is a token, and else ▁.

        Example:
            >>> kotok.learners.Constraints().layout.space_mark
            '▁'
        """
        return SPACE_MARKS[self.spaces]

    @property
    def byte_fallback(self) -> bool:
        """Whether a character that has no piece is encoded as its UTF-8 bytes.

        Example:
            >>> kotok.learners.Constraints().layout.byte_fallback
            True
        """
        return self.unknown_token is None

    @property
    def unknown_id(self) -> int | None:
        """The id of `unknown_token`, or None with byte fallback.

        Example:
            >>> kotok.learners.Constraints().layout.unknown_id is None
            True
        """
        if self.unknown_token is None:
            return None
        return self.special_tokens.index(self.unknown_token)

    @property
    def fixed_ids(self) -> int:
        """The number of ids that the special tokens and the byte pieces take.

        Example:
            >>> layout = kotok.learners.Constraints().layout
            >>> layout.fixed_ids - len(layout.special_tokens)
            256
        """
        byte_ids = len(BYTE_PIECES) if self.byte_fallback else 0
        return len(self.special_tokens) + byte_ids


def make_layout(
    special_tokens: Iterable[str], reserved: int, spaces: str, byte_fallback: bool
) -> Layout:
    """Check these arguments of `kotok.train`, and return their layout."""
    reserved = check_whole_number("reserved", reserved, 0, 1_000_000)
    check_choice("spaces option", spaces, SPACES_OPTIONS)
    check_flag("byte_fallback", byte_fallback)
    tokens = checked_special_tokens(special_tokens, spaces)
    unknown = None
    if not byte_fallback:
        unknown = "[UNK]" if "[UNK]" in tokens else "<unk>"
        if unknown not in tokens:
            tokens += (unknown,)
    tokens += tuple(f"[unused{number}]" for number in range(reserved))
    return Layout(checked_special_tokens(tokens, spaces), spaces, unknown)


def checked_special_tokens(tokens: Iterable[str], spaces: str) -> tuple[str, ...]:
    # A set has no fixed order, so the ids could differ between runs. A dict would give its keys.
    if isinstance(tokens, str | set | frozenset | Mapping) or not isinstance(tokens, Iterable):
        raise KotokError(
            f"special_tokens is {reprlib.repr(tokens)}; give a list, such as ['<s>', '</s>']"
        )
    checked: dict[str, None] = {}
    for token in tokens:
        check_text(token, "a special token")
        if token.split() != [token]:
            raise KotokError(f"special token {token!r} is empty or has white space; rename it")
        if token.startswith(SPACE_MARKS[spaces]) or token in BYTE_PIECES:
            raise KotokError(f"special token {token!r} looks like an ordinary piece; rename it")
        if token in checked:
            raise KotokError(f"special token {token!r} is given twice; give it once")
        checked[token] = None
    return tuple(checked)

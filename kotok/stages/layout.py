"""A tokenizer's choices about special tokens, spaces and byte fallback."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from kotok._util.arguments import check_choice, check_flag, check_whole_number
from kotok._util.texts import check_text
from kotok.errors import KotokError

BYTE_PIECES = tuple(f"<0x{byte:02X}>" for byte in range(256))
DEFAULT_SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[BOS]", "[EOS]", "[CLS]", "[SEP]", "[MASK]")

# How a space is shown, for each value of `spaces`.
SPACE_MARKS = {"fold": "▁", "token": "▃", "pattern": "▁"}
# Callers choose between these. "pattern" comes with the `gpt` pre-tokenizers.
SPACES_OPTIONS = ("fold", "token")

T = TypeVar("T")


@dataclass(frozen=True)
class Layout:
    """A tokenizer's choices about special tokens, spaces and byte fallback.

    Attributes:
        special_tokens: The special tokens, in the order of their ids. They have the first ids,
            except those that `kotok.extend` added.
        spaces: "fold" if a space is part of the piece after it, or "token" if it is its own token.
            With `gpt` and `gpt-phrases` it is "pattern": their pattern places each space.
        unknown_token: The special token for text that has no piece. None means byte fallback.
        added_special_ids: The ids of the last special tokens, which `kotok.extend` added. They lie
            among the ids of the pieces, and the pieces skip them.

    Example:
        >>> layout = kotok.learners.Constraints().layout
        >>> layout.spaces, layout.byte_fallback
        ('fold', True)
    """

    special_tokens: tuple[str, ...] = ()
    spaces: str = "fold"
    unknown_token: str | None = None
    added_special_ids: tuple[int, ...] = ()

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


def leading_special_tokens(layout: Layout) -> tuple[str, ...]:
    """Return the special tokens that have the first ids."""
    return layout.special_tokens[: len(layout.special_tokens) - len(layout.added_special_ids)]


def special_ids(layout: Layout) -> dict[str, int]:
    ids = (*range(len(leading_special_tokens(layout))), *layout.added_special_ids)
    return dict(zip(layout.special_tokens, ids, strict=True))


def first_piece_id(layout: Layout) -> int:
    """Return the id after the leading special tokens and the bytes."""
    return layout.fixed_ids - len(layout.added_special_ids)


def piece_ids(layout: Layout, piece_count: int) -> Sequence[int]:
    """Return the id of each piece of a model."""
    ids = range(first_piece_id(layout), layout.fixed_ids + piece_count)
    if skipped := set(layout.added_special_ids):
        return [token_id for token_id in ids if token_id not in skipped]
    return ids


def in_id_order(layout: Layout, special: Sequence[T], others: Iterable[T]) -> list[T]:
    """Join a value for each special token and a value for each other id into one table by id."""
    leading = len(leading_special_tokens(layout))
    table = [*special[:leading], *others]
    for token_id, value in zip(layout.added_special_ids, special[leading:], strict=True):
        table.insert(token_id, value)
    return table


def with_special_tokens(layout: Layout, tokens: Sequence[str], first_id: int) -> Layout:
    """Return the layout with more special tokens. `first_id` is the size of the vocabulary."""
    return replace(
        layout,
        special_tokens=(*layout.special_tokens, *tokens),
        added_special_ids=(*layout.added_special_ids, *range(first_id, first_id + len(tokens))),
    )


def shrunk_layout(layout: Layout, vocab_size: int) -> Layout:
    """Return the layout without the added special tokens whose ids are `vocab_size` or more."""
    kept_ids = tuple(token_id for token_id in layout.added_special_ids if token_id < vocab_size)
    count = len(leading_special_tokens(layout)) + len(kept_ids)
    return replace(layout, special_tokens=layout.special_tokens[:count], added_special_ids=kept_ids)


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

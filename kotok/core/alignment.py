"""Finds which part of the caller's string each token came from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from kotok.core.token_bytes import TokenBytes
from kotok.core.units import is_gap
from kotok.normalizers.base import Span
from kotok.text.chunks import FOLDED_WORD, WHITE_SPACE, WORD

Alignment = tuple[list[int], list[tuple[int, int]], list[int | None]]
"""The ids of one text, their offsets and their word ids."""


@dataclass(frozen=True)
class Encoding:
    """The tokens of one text, as four lists of equal length. `Tokenizer.align` returns it.

    Attributes:
        ids: The id of each token.
        pieces: The piece of each token, as `Tokenizer.tokenize` shows it.
        offsets: The start and the end of each token in the original string, in Python characters.
            A folded space belongs to the token after it.
        word_ids: The eojeol of each token, as an index into `text.split()`. It is None for a
            special token, and for a token of white space that is not a folded space.

    Example:
        >>> encoding = kotok.load("mecab+bpe-32k").align("학교에서 만났다")
        >>> encoding.pieces
        ['▁학교', '에서', '▁만났', '다']
        >>> encoding.offsets
        [(0, 2), (2, 4), (4, 7), (7, 8)]
        >>> encoding.word_ids, len(encoding)
        ([0, 0, 1, 1], 4)
    """

    ids: list[int]
    pieces: list[str]
    offsets: list[tuple[int, int]]
    word_ids: list[int | None]

    def __len__(self) -> int:
        return len(self.ids)

    def _repr_html_(self) -> str:
        from kotok.text.display import coloured_tokens

        return coloured_tokens(self.pieces, self.ids)


def with_special_ids(
    alignment: Alignment, text: str, bos_id: int | None, eos_id: int | None
) -> Alignment:
    """Put the special ids before and after the tokens of `text`, each with an empty span."""
    ids, offsets, word_ids = alignment
    if bos_id is not None:
        ids, offsets, word_ids = [bos_id, *ids], [(0, 0), *offsets], [None, *word_ids]
    if eos_id is not None:
        end = len(text)
        ids, offsets, word_ids = [*ids, eos_id], [*offsets, (end, end)], [*word_ids, None]
    return ids, offsets, word_ids


def token_extents(
    ids: list[int], token_bytes: TokenBytes, units: Sequence[str], unknown_is_unit: bool
) -> Iterator[tuple[int, int]]:
    """Yield the positions of each token's first and last character in the joined units.

    The tokens join to exactly the units, so the positions follow from the lengths of the tokens.
    """
    unit_lengths = {}
    if unknown_is_unit:
        start = 0
        for unit in units:
            unit_lengths[start] = 1 if is_gap(unit) else len(unit)
            start += len(unit)
    extents, unknown_id = token_bytes.extents, token_bytes.layout.unknown_id
    position = 0
    for token_id in ids:
        char_count, chars_back = extents[token_id]
        if token_id == unknown_id:
            char_count = unit_lengths.get(position, 1)
        yield position - chars_back, position + char_count - 1
        position += char_count


def source_positions(text: str, decomposed: str, spellings: Mapping[int, str]) -> list[int]:
    """Return, for each character of `decomposed`, the position in `text` that it came from."""
    sources: list[int] = []
    for position, char in enumerate(text):
        spelling = spellings.get(ord(char), char)
        # With jamo-content, some syllables stay whole.
        length = len(spelling) if decomposed.startswith(spelling, len(sources)) else 1
        sources += [position] * length
    return sources


def word_ids_of_characters(
    text: str, normalized: str, spans: list[Span], folds: bool
) -> list[int | None]:
    """Return the word id of each normalized character. If spaces fold, one space comes first."""
    padding = " " if folds else ""
    padded, shift = padding + text, len(padding)
    word_ids: list[int | None] = [None] * len(padded)
    for word_id, word in enumerate((FOLDED_WORD if folds else WORD).finditer(padded)):
        word_ids[word.start() : word.end()] = [word_id] * (word.end() - word.start())
    if normalized == text:
        return word_ids

    def word_id_of(char: str, span: Span) -> int | None:
        # An inserted character has an empty span, and belongs to the character before it.
        sources = range(span[0] + shift, span[1] + shift) or [max(0, span[0] + shift - 1)]
        same_kind = (i for i in sources if (padded[i] in WHITE_SPACE) == (char in WHITE_SPACE))
        return word_ids[next(same_kind, sources[0])]

    return word_ids[:shift] + list(map(word_id_of, normalized, spans))

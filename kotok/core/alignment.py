"""Where in the caller's string each token came from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from kotok.core.token_bytes import TokenBytes
from kotok.core.units import is_gap
from kotok.normalizers.base import Span
from kotok.text.chunks import FOLDED_WORD, WHITE_SPACE, WORD


@dataclass(frozen=True)
class Encoding:
    """The tokens of one text, as four lists of equal length."""

    ids: list[int]
    pieces: list[str]
    offsets: list[tuple[int, int]]
    """Spans of the caller's string, in Python characters."""
    word_ids: list[int | None]
    """Indexes into `text.split()`; None for white space of its own and for special tokens."""

    def __len__(self) -> int:
        return len(self.ids)

    def _repr_html_(self) -> str:
        from kotok.text.display import coloured_tokens

        return coloured_tokens(self.pieces, self.ids)


def token_extents(
    ids: list[int], token_bytes: TokenBytes, units: Sequence[str], unknown_is_unit: bool
) -> Iterator[tuple[int, int]]:
    """Yield each token's first and last character in the joined units.

    Tokens spell the units exactly, so their lengths tell the places.
    """
    unit_lengths = {}
    if unknown_is_unit:
        start = 0
        for unit in units:
            unit_lengths[start] = 1 if is_gap(unit) else len(unit)
            start += len(unit)
    extents, unknown_id = token_bytes.extents, token_bytes.layout.unknown_id
    started = 0
    for token_id in ids:
        count, continues = extents[token_id]
        if token_id == unknown_id:
            count = unit_lengths.get(started, 1)
        yield started - continues, started + count - 1
        started += count


def spelling_owners(text: str, spelled: str, spellings: Mapping[int, str]) -> list[int]:
    """Return, for each character of `spelled`, the position in `text` that it spells."""
    owners: list[int] = []
    for position, char in enumerate(text):
        spelling = spellings.get(ord(char), char)
        owners += [position] * (len(spelling) if spelled.startswith(spelling, len(owners)) else 1)
    return owners


def word_ids_of_characters(
    text: str, normalized: str, spans: list[Span], folds: bool
) -> list[int | None]:
    """Return the eojeol of `text` for each normalized character, and any space put before them."""
    shift = int(folds)
    padded = " " * shift + text
    words: list[int | None] = [None] * len(padded)
    for number, word in enumerate((FOLDED_WORD if folds else WORD).finditer(padded)):
        words[word.start() : word.end()] = [number] * (word.end() - word.start())
    if normalized == text:
        return words

    def word_of(char: str, span: Span) -> int | None:
        sources = range(span[0] + shift, span[1] + shift) or [max(0, span[0] + shift - 1)]
        alike = (at for at in sources if (padded[at] in WHITE_SPACE) == (char in WHITE_SPACE))
        return words[next(alike, sources[0])]

    return words[:shift] + list(map(word_of, normalized, spans))

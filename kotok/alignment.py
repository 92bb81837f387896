"""Where in the caller's string each token came from."""

from dataclasses import dataclass

from kotok.normalizers.base import Span
from kotok.pre_tokenizers.units import WORD
from kotok.vocabulary import Vocabulary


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


def align(
    ids: list[int], vocabulary: Vocabulary, normalized: str, source_spans: list[Span]
) -> Encoding:
    """Lay the tokens along the text. They spell it exactly, so their lengths tell the places."""
    # The space before the first word is not in the caller's string.
    spans = [(0, 0), *source_spans]
    word_of_char: list[int | None] = [None] * len(spans)
    for number, word in enumerate(WORD.finditer(" " + normalized)):
        word_of_char[word.start() : word.end()] = [number] * (word.end() - word.start())

    offsets: list[Span] = []
    word_ids: list[int | None] = []
    chars_started = vocabulary.chars_started
    first, last = 0, -1
    for token_id in ids:
        if token_id < vocabulary.first_byte_id:
            edge = offsets[-1][1] if offsets else 0
            offsets.append((edge, edge))
            word_ids.append(None)
            continue
        if count := chars_started[token_id]:
            first, last = last + 1, last + count
        offsets.append((spans[first][0], spans[last][1]))
        word_ids.append(word_of_char[last])
    return Encoding(ids, [vocabulary.pieces[token_id] for token_id in ids], offsets, word_ids)

"""Takes a sample of fragments that is small enough to learn merges from in limited memory."""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping

# sentencepiece needs as much memory for a row as for this many characters.
_ROW_CHARS = 3
# Counts are whole numbers, so they are scaled up to keep the precision of the threshold.
_SCALE = 16
_HASH_RANGE = 2**32


def sampling_threshold(fragments: Mapping[str, int], max_chars: int) -> float:
    """Return the threshold for a sample of about `max_chars`. It is 1 if all fragments fit."""
    chars_by_count: Counter[int] = Counter()
    for text, count in fragments.items():
        chars_by_count[count] += len(text) + _ROW_CHARS
    sizes = sorted(chars_by_count.items())
    threshold = 1.0
    while sum(chars * min(1, count / threshold) for count, chars in sizes) > max_chars:
        threshold *= 1.05
    return threshold


def sample_rows(fragments: Mapping[str, int], threshold: float) -> Iterator[tuple[str, int]]:
    """Yield a sample in which each string keeps its expected share of the counts.

    A fragment that is as frequent as the threshold is always taken. A rarer one is taken with the
    chance `count / threshold`, and then counts as the threshold. A hash decides, so that the order
    of the corpus does not matter.
    """
    for text, count in fragments.items():
        if zlib.crc32(text.encode()) * threshold < count * _HASH_RANGE:
            yield text, round(_SCALE * max(count, threshold))

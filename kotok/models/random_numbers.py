"""The SplitMix64 generator. Its twin, cpp/random.h, gives the same numbers for the same seed."""

from collections.abc import Iterator

_MASK = (1 << 64) - 1


def uniform_numbers(seed: int) -> Iterator[float]:
    """Yield numbers from 0 up to, but not including, 1."""
    while True:
        bits = seed = (seed + 0x9E3779B97F4A7C15) & _MASK
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
        yield ((bits ^ bits >> 31) >> 11) / (1 << 53)

"""The text that a language model is scored on. Its scores include what the tokenizer loses."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from kotok.compare.inputs.texts import Domain, all_lines
from kotok.compare.language_models.streams import Stream, characters_of, in_nfc
from kotok.compare.scores import Score, pool_texts, ratio
from kotok.tokenizer import Tokenizer, codec_of


class ScoredText:
    """The test domains, as one tokenizer encodes them.

    Text that a tokenizer drops, changes or calls unknown is not in its tokens, so it would cost no
    bits. Here each line pays for saying whether it is damaged, and a damaged line for its repair.
    """

    def __init__(self, tokenizer: Tokenizer, domains: Sequence[Domain], threads: int) -> None:
        lines = in_nfc(all_lines(domains))
        self.stream = Stream.of(tokenizer, lines, threads)
        self._domains = domains
        self._characters = characters_of(lines)

        codec = codec_of(tokenizer)
        decoded = in_nfc(codec.decode(ids, False) for ids in self.stream.rows())
        repairs = np.array([_bits_to_repair(*pair) for pair in zip(decoded, lines, strict=True)])
        damaged = repairs > 0
        self.damaged_share = float(damaged.mean())
        shares = np.where(damaged, self.damaged_share, 1 - self.damaged_share)
        self._extra_bits = repairs - np.log2(shares)

    def scores(self, measure: str, line_bits_by_seed: ArrayLike) -> list[Score]:
        """Return the bits a character of all domains together, and then of each domain."""
        bits = np.asarray(line_bits_by_seed) + self._extra_bits
        scores: list[Score] = []
        start = 0
        for domain in self._domains:
            part = slice(start, start + len(domain.lines))
            scores += ratio(measure, domain.name, bits[:, part], self._characters[part])
            start = part.stop
        return pool_texts(scores) + scores


def _bits_to_repair(decoded: str, line: str) -> float:
    """A repair names both ends of the wrong part, and spells the right part in UTF-8."""
    if decoded == line:
        return 0.0
    start = _common_start(decoded, line)
    end = len(line) - _common_start(decoded[start:][::-1], line[start:][::-1])
    # One more byte, 0xFF, which UTF-8 never uses, ends the spelling.
    return 2 * math.log2(len(decoded) + 1) + 8 * (len(line[start:end].encode()) + 1)


def _common_start(first: str, second: str) -> int:
    shorter = min(len(first), len(second))
    return next((place for place in range(shorter) if first[place] != second[place]), shorter)

"""Makes phrases fit a memory cap by cutting them into words, which repeat."""

import re
import zlib
from collections.abc import Iterator, Mapping

from kotok.pre_tokenizers import GptPhrases
from kotok.pre_tokenizers.phrases import PhrasePreTokenizer
from kotok.training.counting.table import CountTable, UnitCount
from kotok.training.counting.unit_counter import UnitCounter

_BEFORE_WORD = re.compile(r"(?<=\S)(?= \S)")
_HASH_RANGE = 2**32


def has_phrases(counter: UnitCounter) -> bool:
    return isinstance(counter.pre_tokenizer, PhrasePreTokenizer | GptPhrases)


def cut_phrases(table: CountTable, counter: UnitCounter, kept_share: float) -> None:
    """Cut the phrases of `table` at their spaces. Each occurrence has a chance to keep it whole."""
    user_words = set(map(counter.as_counted, counter.words))

    def rows(counts: Mapping[str, int]) -> Iterator[UnitCount]:
        for unit, count in counts.items():
            is_kept = zlib.crc32(unit.encode()) < count * kept_share * _HASH_RANGE
            if is_kept or unit.removeprefix(" ") in user_words:
                yield unit, count
            else:
                yield from ((word, count) for word in _BEFORE_WORD.split(unit))

    table.add(rows(table.store()), 1)

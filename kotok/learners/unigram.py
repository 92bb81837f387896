import heapq
import os
from collections import Counter
from collections.abc import Mapping

from kotok._util.atomic_write import temporary_folder
from kotok.learners.alphabet import without_rare
from kotok.learners.base import Constraints
from kotok.learners.sentencepiece_trainer import (
    count_rows,
    longer_pieces,
    train_sentencepiece,
)
from kotok.learners.subwords import SubwordLearner
from kotok.models import Unigram
from kotok.models.unigram import on_grid

# More seeds than this make training slower, and held-out text no shorter.
_SEEDS_PER_PIECE = 8
_MIN_SEEDS = 100_000


class UnigramLearner(SubwordLearner):
    """`unigram`: starts from all frequent substrings, and drops the least useful ones."""

    name = "unigram"

    def _learn(
        self, fragments: Mapping[str, int], alphabet: list[str], room: int, constraints: Constraints
    ) -> Unigram:
        max_chars = constraints.max_piece_chars
        # Left alone, sentencepiece picks its seeds as if each unit occurred once, and so misses
        # short, common morphemes such as ▁있.
        with temporary_folder() as folder:
            seeds = folder / "seeds.tsv"
            limit = max(_MIN_SEEDS, _SEEDS_PER_PIECE * room)
            rows = count_rows(_frequent_substrings(fragments, limit, max_chars, self.min_count))
            seeds.write_bytes("".join(f"{row}\n" for row in rows).encode())
            learned = train_sentencepiece(
                "unigram",
                fragments,
                room,
                max_chars,
                constraints.mix_scripts,
                # sentencepiece encodes it as UTF-8, whatever the locale.
                seed_sentencepieces_file=os.fsencode(seeds).decode(errors="replace"),
            )

        lowest = min(learned.values(), default=-1.0)
        # With one score for all white space, a run takes the fewest pieces.
        scores = dict.fromkeys(constraints.white_space_pieces, min(learned.get(" ", lowest), -1.0))
        longer = without_rare(longer_pieces(learned, room), fragments, self.min_count)
        for piece in (*alphabet, *longer):
            scores[piece] = learned.get(piece, lowest)
        return Unigram(list(scores), list(map(on_grid, scores.values())))


def _frequent_substrings(
    fragments: Mapping[str, int], limit: int, max_chars: int, min_count: int
) -> dict[str, int]:
    """Count substrings that occur at least twice; of more than `limit`, keep the most frequent."""
    seeds: dict[str, int] = {}
    min_count = max(2, min_count)
    remaining = list(fragments.items())
    for length in range(2, max_chars + 1):
        remaining = [item for item in remaining if len(item[0]) >= length]
        counts: Counter[str] = Counter()
        for text, count in remaining:
            for start in range(len(text) - length + 1):
                # A substring is no more frequent than its prefix, which spares most of the memory.
                if length == 2 or text[start : start + length - 1] in seeds:
                    counts[text[start : start + length]] += count
        seeds.update(item for item in counts.items() if item[1] >= min_count)
        if len(seeds) > limit:
            min_count = heapq.nlargest(limit + 1, seeds.values())[-1] + 1
            seeds = {text: count for text, count in seeds.items() if count >= min_count}
    return seeds

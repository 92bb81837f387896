"""Learns a Unigram model, with sentencepiece."""

import heapq
import os
from collections import Counter
from collections.abc import Mapping

from kotok._util.atomic_write import temporary_folder
from kotok.learners.base import Constraints
from kotok.learners.fragments import drop_rare
from kotok.learners.piece_rules import PieceRules, rules_of
from kotok.learners.sentencepiece_trainer import longer_pieces, train_sentencepiece
from kotok.learners.subwords import SubwordLearner
from kotok.models import Unigram
from kotok.models.unigram import round_score

# Seeds are the substrings that training starts from. With more seeds than this, training was slower
# and held-out text was no shorter.
_SEEDS_PER_PIECE = 8
_MIN_SEEDS = 100_000


class UnigramLearner(SubwordLearner):
    """`unigram`: starts from all frequent substrings, and drops the least useful ones.

    It is several times slower than `BpeLearner`.

    Args:
        vocab_size: The number of ids in the tokenizer, including special tokens and bytes.
        min_count: A piece must occur at least this many times. Even with 1, no piece of two
            characters or more is learned from a string seen once.
        character_coverage: The share of the corpus's characters that have a piece, from 0.5 to 1.
            None means 0.9995, and also keeps rare jamo and, from 16,000 ids on, everyday Hangul.

    Raises:
        KotokError: An argument has the wrong type, or is out of range.

    Example:
        >>> counts = {" 학교": 9, " 학교는": 1, " 학교도": 1}
        >>> kotok.learners.UnigramLearner(400).learn(counts).segment(" 학교도")
        [' 학교', '도']
    """

    name = "unigram"

    def _learn(
        self, fragments: Mapping[str, int], alphabet: list[str], room: int, constraints: Constraints
    ) -> Unigram:
        max_chars = constraints.max_piece_chars
        rules = rules_of(constraints, self.min_count)
        # By default, sentencepiece picks its seeds as if each unit occurred once, and so it misses
        # short, common morphemes such as ▁있.
        limit = max(_MIN_SEEDS, _SEEDS_PER_PIECE * room)
        with temporary_folder() as folder:
            seed_file = folder / "seeds.tsv"
            seeds = _frequent_substrings(fragments, limit, max_chars, rules)
            rows = (f"{seed.replace(' ', '▁')}\t{seeds[seed]}\n" for seed in sorted(seeds))
            seed_file.write_bytes("".join(rows).encode())
            seeds.clear()  # leave the memory to sentencepiece
            learned = train_sentencepiece(
                "unigram",
                fragments,
                room,
                max_chars,
                constraints.mix_scripts,
                # sentencepiece encodes the path as UTF-8, whatever the locale.
                seed_sentencepieces_file=os.fsencode(seed_file).decode(errors="replace"),
            )

        lowest = min(learned.values(), default=-1.0)
        # All white space gets the same score, so that a run of it takes the fewest pieces.
        scores = dict.fromkeys(constraints.white_space_pieces, min(learned.get(" ", lowest), -1.0))
        longer = drop_rare(longer_pieces(learned, room), fragments, rules)
        for piece in (*alphabet, *longer):
            scores[piece] = learned.get(piece, lowest)
        return Unigram(list(scores), list(map(round_score, scores.values())))


def _frequent_substrings(
    fragments: Mapping[str, int], limit: int, max_chars: int, rules: PieceRules
) -> dict[str, int]:
    """Count the substrings that may become pieces. Keep at most `limit`, the most frequent."""
    seeds: dict[str, int] = {}
    min_count = rules.lowest_count
    remaining = list(fragments.items())
    for length in range(2, max_chars + 1):
        remaining = [item for item in remaining if len(item[0]) >= length]
        counts: Counter[str] = Counter()
        for text, count in remaining:
            for start in range(len(text) - length + 1):
                # A substring is no more frequent than its prefix. This check saves most memory.
                if length == 2 or text[start : start + length - 1] in seeds:
                    counts[text[start : start + length]] += count
        frequent = (text for text, count in counts.items() if count >= min_count)
        seeds.update((text, counts[text]) for text in filter(rules.allows, frequent))
        if len(seeds) > limit:
            min_count = heapq.nlargest(limit + 1, seeds.values())[-1] + 1
            seeds = {text: count for text, count in seeds.items() if count >= min_count}
    return {text: count for text, count in seeds.items() if rules.is_frequent(count)}

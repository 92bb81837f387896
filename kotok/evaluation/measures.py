"""The measures of docs/benchmarks.md."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from kotok.errors import KotokError
from kotok.evaluation.gold import GoldSentence
from kotok.tokenizer import Tokenizer
from kotok.vocabulary import BYTE_PIECES


class LengthScores(NamedTuple):
    tokens_per_line: float
    tokens_per_eojeol: float
    oov_percent: float


class BoundaryScores(NamedTuple):
    f1: float
    noun_edges: float


def length_scores(tokenizer: Tokenizer, lines: Sequence[str]) -> LengthScores:
    """`lines` has at least one eojeol."""
    byte_ids = [tokenizer.piece_to_id(piece) for piece in BYTE_PIECES]
    continuing = set(byte_ids[0x80:0xC0])
    starting = set(byte_ids) - continuing

    tokens = unknown_chars = continuation_bytes = 0
    for ids in tokenizer.encode_batch(lines):
        tokens += len(ids)
        unknown_chars += sum(map(starting.__contains__, ids))
        continuation_bytes += sum(map(continuing.__contains__, ids))
    # With byte fallback off, each unknown character would be one token.
    tokens_without_fallback = tokens - continuation_bytes
    return LengthScores(
        tokens / len(lines),
        tokens / sum(len(line.split()) for line in lines),
        100 * unknown_chars / tokens_without_fallback,
    )


def boundary_scores(
    token_ends: Callable[[str], Iterable[int]], gold: Iterable[GoldSentence]
) -> BoundaryScores:
    """Score a tokenizer, given as a function from a text to where its tokens end."""
    predicted = expected = correct = edges = kept_edges = 0
    for sentence in gold:
        cuts = sentence.judged.intersection(token_ends(sentence.text))
        predicted += len(cuts)
        expected += len(sentence.cuts)
        correct += len(cuts & sentence.cuts)
        edges += len(sentence.noun_edges)
        kept_edges += len(cuts & sentence.noun_edges)
    if not edges:
        raise KotokError("the gold has no noun before a particle; give Sejong or KAIST tags")
    return BoundaryScores(2 * correct / (predicted + expected), kept_edges / edges)

"""The measures that need only plain text."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from kotok.compare.inputs.texts import Domain
from kotok.compare.measures.base import Candidate, Job, Measure, ScoreFormat
from kotok.compare.scores import ALL, Score, pool_texts, ratio
from kotok.core.own_codec import OwnCodec
from kotok.core.vocabulary import Vocabulary
from kotok.models import WholeUnits
from kotok.own_tokenizer import OwnTokenizer
from kotok.stages.layout import BYTE_PIECES, Layout
from kotok.tokenizer import Tokenizer, codec_of

_RARE_BELOW = 10
_RENYI_ORDER = 2.5  # Zouhar et al. 2023

Integers = NDArray[np.int64]


class _Tokens:
    """The ids of many lines as one array, and the length of each line."""

    def __init__(self, rows: list[list[int]]) -> None:
        self.lengths = np.fromiter(map(len, rows), np.int64, len(rows))
        self.ids = np.fromiter(chain.from_iterable(rows), np.int64, self.lengths.sum())
        self._line_numbers = np.repeat(np.arange(len(rows)), self.lengths)

    def count_per_line(self, ids: Sequence[int]) -> Integers:
        """Count the tokens of each line that are among `ids`."""
        return np.bincount(self._line_numbers[np.isin(self.ids, ids)], minlength=len(self.lengths))


def text_scores(
    tokenizer: Tokenizer, domains: Sequence[Domain], context: int, price: float, threads: int
) -> list[Score]:
    """Score each domain, and all of them together."""
    scores: list[Score] = []
    lengths: list[Integers] = []
    counts = np.zeros(tokenizer.vocab_size, np.int64)
    for domain in domains:
        name = domain.name
        rows = tokenizer.encode_batch(domain.lines, threads)
        tokens = _Tokens(rows)
        domain_counts = np.bincount(tokens.ids, minlength=tokenizer.vocab_size)
        used_ids = np.flatnonzero(domain_counts).tolist()
        byte_tokens = tokens.count_per_line(_byte_ids(tokenizer, used_ids))
        unknown, oov_totals = _unknown_tokens(tokenizer, domain.lines, tokens, threads)
        kept = [round_trips(tokenizer, *pair) for pair in zip(rows, domain.lines, strict=True)]
        scores += [
            *ratio("tokens_per_line", name, tokens.lengths, 1),
            *ratio("over_context_percent", name, 100 * (tokens.lengths > context), 1),
            *ratio("tokens_per_eojeol", name, tokens.lengths, domain.eojeols),
            *ratio("bytes_per_token", name, domain.bytes, tokens.lengths),
            *ratio("cost", name, price * tokens.lengths, domain.characters),
            *ratio("oov_percent", name, 100 * unknown, oov_totals),
            *ratio("byte_percent", name, 100 * byte_tokens, tokens.lengths),
            *ratio("round_trip_percent", name, np.multiply(100, kept), 1),
            *_distribution_scores(name, tokens.lengths, domain_counts),
        ]
        lengths.append(tokens.lengths)
        counts += domain_counts
    return pool_texts(scores) + _distribution_scores(ALL, np.concatenate(lengths), counts) + scores


def round_trips(tokenizer: Tokenizer, ids: list[int], line: str) -> bool:
    """Return whether the ids decode to the line. A change by NFC does not count as a loss."""
    decoded = codec_of(tokenizer).decode(ids, False)
    return decoded == line or normalize("NFC", decoded) == normalize("NFC", line)


def _distribution_scores(name: str, lengths: Integers, counts: Integers) -> list[Score]:
    used = counts[counts > 0]
    values: Mapping[str, float] = {
        "tokens_p95": np.percentile(lengths, 95, method="inverted_cdf"),
        "used_percent": 100 * len(used) / len(counts),
        "rare_percent": 100 * (used < _RARE_BELOW).sum() / len(counts),
        "renyi_efficiency": _renyi_entropy(used) / math.log(max(2, len(counts))),
    }
    return [Score(measure, name, float(value)) for measure, value in values.items()]


def _renyi_entropy(counts: Integers) -> float:
    if len(counts) < 2:
        return 0.0
    return math.log(((counts / counts.sum()) ** _RENYI_ORDER).sum()) / (1 - _RENYI_ORDER)


def _fallback_bytes(vocabulary: Vocabulary) -> dict[int, int]:
    """Return the byte that each byte fallback id stands for."""
    ids = vocabulary.ids if vocabulary.byte_fallback else {}
    return {ids[piece]: byte for byte, piece in enumerate(BYTE_PIECES) if piece in ids}


def _byte_ids(tokenizer: Tokenizer, used: list[int]) -> list[int]:
    """Return the ids that stand for bytes, or for only a part of a character."""
    codec = codec_of(tokenizer)
    if fallback := _fallback_bytes(codec.vocabulary):
        return list(fallback)
    # A piece of a byte-level model that holds part of a character decodes to U+FFFD.
    return [
        token_id
        for token_id in used
        if token_id != codec.vocabulary.unknown_id and "\ufffd" in codec.decode([token_id], False)
    ]


def _unknown_tokens(
    tokenizer: Tokenizer, lines: Sequence[str], tokens: _Tokens, threads: int
) -> tuple[Integers, Integers]:
    """Count each line's unknown tokens and all its tokens, as if byte fallback were off."""
    codec = codec_of(tokenizer)
    fallback = _fallback_bytes(codec.vocabulary)
    if fallback and isinstance(codec, OwnCodec) and isinstance(codec.parts.model, WholeUnits):
        # A whole unit would be one unknown token. NUL can name that token, as no piece has a NUL.
        layout = Layout(("\0",), codec.parts.layout.spaces, "\0")
        no_fallback = OwnTokenizer(codec.parts._replace(layout=layout), codec.pre_tokenizer_engine)
        tokens = _Tokens(no_fallback.encode_batch(lines, threads))
        return tokens.count_per_line([0]), tokens.lengths
    # Count an unknown character once, by its first byte in UTF-8.
    continuing = [token_id for token_id, byte in fallback.items() if 0x80 <= byte < 0xC0]
    unknown = [token_id for token_id in fallback if token_id not in continuing]
    if codec.vocabulary.unknown_id is not None:
        unknown.append(codec.vocabulary.unknown_id)
    return tokens.count_per_line(unknown), tokens.lengths - tokens.count_per_line(continuing)


def _jobs(candidate: Candidate) -> Iterator[Job]:
    setup, size = candidate.setup, candidate.tokenizer.vocab_size
    context, price = setup.options.context, setup.options.price
    yield lambda: [
        Score("vocab_size", ALL, size),
        Score("embedding_parameters", ALL, size * setup.options.width),
    ]
    key = [setup.records_of("test"), (context, price)]
    yield candidate.stored_job(key, text_scores, setup.texts.domains, context, price, setup.threads)


MEASURE = Measure(
    {
        "vocab_size": ScoreFormat("Ids", 0),
        "embedding_parameters": ScoreFormat("Embedding parameters", 0),
        "tokens_per_line": ScoreFormat("Tokens/line", 2),
        "tokens_p95": ScoreFormat("95th percentile", 0),
        "over_context_percent": ScoreFormat("Over context %", 2),
        "length_ratio": ScoreFormat("Length ratio", 3),
        "tokens_per_eojeol": ScoreFormat("Tokens/eojeol", 3),
        "bytes_per_token": ScoreFormat("Bytes/token", 2),
        "cost": ScoreFormat("Cost/1M characters", 3),
        "oov_percent": ScoreFormat("OOV %", 3),
        "byte_percent": ScoreFormat("Bytes %", 2),
        "round_trip_percent": ScoreFormat("Round trip %", 2),
        "renyi_efficiency": ScoreFormat("Rényi efficiency", 3),
        "used_percent": ScoreFormat("Used %", 1),
        "rare_percent": ScoreFormat("Rare %", 1),
    },
    _jobs,
)

"""Which models the experiment trains, in which order, and which pairs it compares."""

import functools
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import kotok
from kotok._util.extras import require
from kotok._util.store import digest
from kotok.training.review.pieces import list_pieces

LEFT_OUT = ("chat", "literature", "news")
"""No tokenizer and no model learns from these domains."""
NOT_KOREAN = ("english",)

PLAIN, MORPHEMES, NOUNS = "eojeol+bpe", "mecab+bpe", "mecab-nouns+bpe"
WORDS, PHRASES, NO_PENALTY = "gpt+morphbpe", "gpt-phrases+morphbpe", "gpt+morphbpe-penalty-0"


class Row(NamedTuple):
    """A tokenizer, and what its embeddings are tied by."""

    tokenizer: str
    tying: Literal["untied", "morphemes", "syllables"] = "untied"

    def __str__(self) -> str:
        return self.tokenizer if self.tying == "untied" else f"{self.tokenizer}, by {self.tying}"


BASELINE = Row(PLAIN)
_PLAIN_TIED, _NOUNS_TIED = Row(PLAIN, "morphemes"), Row(NOUNS, "morphemes")
_NOUNS_BY_SYLLABLES = Row(NOUNS, "syllables")

ROWS = [
    *(
        Row(tokenizer, tying)
        for tokenizer in (PLAIN, NOUNS)
        for tying in ("untied", "morphemes", "syllables")
    ),
    *(
        Row(tokenizer, tying)
        for tokenizer in (MORPHEMES, NO_PENALTY, WORDS, PHRASES)
        for tying in ("untied", "morphemes")
    ),
]

CONTRASTS = {
    "Tying, with the short vocabulary": (_NOUNS_TIED, Row(NOUNS)),
    "The short vocabulary, when both are tied": (_NOUNS_TIED, _PLAIN_TIED),
    "Short and tied, against long and untied": (_NOUNS_TIED, Row(MORPHEMES)),
    "Morphemes as parts, against syllables": (_NOUNS_TIED, _NOUNS_BY_SYLLABLES),
    "The same, with plain BPE": (_PLAIN_TIED, Row(PLAIN, "syllables")),
    "The penalty of morphbpe": (Row(WORDS), Row(NO_PENALTY)),
    "The same, when both are tied": (Row(WORDS, "morphemes"), Row(NO_PENALTY, "morphemes")),
    "Phrases in morphbpe": (Row(PHRASES), Row(WORDS)),
    "Phrases, when both are tied": (Row(PHRASES, "morphemes"), Row(WORDS, "morphemes")),
}


def runs_in_order() -> list[tuple[Row, int]]:
    """Return each row with each of its seeds. The runs that tell the most come first."""
    runs = [
        *_runs([BASELINE, _NOUNS_TIED, _PLAIN_TIED], [0]),
        *_runs([BASELINE, _NOUNS_TIED], [1, 2]),
        *_runs([Row(MORPHEMES), _NOUNS_BY_SYLLABLES, Row(NOUNS)], [0]),
        *_runs([_PLAIN_TIED], [1, 2]),
        *_runs([Row(NO_PENALTY), Row(WORDS), *ROWS], [0]),
        *_runs([Row(MORPHEMES), Row(NO_PENALTY), Row(WORDS)], [1, 2]),
    ]
    return list(dict.fromkeys(runs))


def _runs(rows: Sequence[Row], seeds: Sequence[int]) -> Iterator[tuple[Row, int]]:
    return ((row, seed) for row in rows for seed in seeds)


def train_tokenizer(name: str, lines: Iterator[str], size: int, threads: int) -> kotok.Tokenizer:
    if name == NO_PENALTY:
        learner = kotok.learners.MorphBpeLearner(size, penalty=0)
        pipeline = kotok.Pipeline([], kotok.pre_tokenizers.Gpt(), learner)
        return pipeline.train(lines, threads=threads, progress=False)
    return kotok.train(lines, f"{name}-{size}", threads=threads, progress=False)


def syllable_parts(tokenizer: kotok.Tokenizer) -> list[tuple[int, ...]]:
    """Return the first and the last character of each piece: parts that need no analyzer."""
    parts: list[tuple[int, ...]] = [()] * tokenizer.vocab_size
    for piece in list_pieces(tokenizer):
        text = piece.string_to_forbid  # it is empty unless the piece is whole characters
        ends = text[0] + text[-1] if len(text) > 1 else text
        parts[piece.id] = tuple(map(ord, ends))
    return parts


@functools.cache
def tying_fingerprint() -> str:
    """Return a name for how `MorphemeEmbedding` ties now. It changes only if the rows do."""
    torch = require("torch", "the experiment")
    tokenizer = kotok.load("eojeol+bpe-32k")
    embedding = kotok.MorphemeEmbedding(tokenizer, 1).double().requires_grad_(False)
    for weight in embedding.parameters():
        weight.copy_(torch.arange(weight.numel()).view_as(weight) % 7)
    ids = torch.arange(tokenizer.vocab_size)
    sums = [rows.square().sum().item() for rows in (embedding(ids), embedding.output_rows(ids))]
    return digest([f"{total:.5g}" for total in sums])[:6]

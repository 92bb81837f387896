"""Learns further pieces for a model that exists, by merging the tokens that it gives."""

from collections import Counter
from collections.abc import Mapping

from kotok.learners.alphabet import (
    by_frequency,
    choose_alphabet,
    count_characters,
    learnable_fragments,
    split_scripts,
)
from kotok.learners.base import Constraints
from kotok.learners.sentencepiece_trainer import longer_pieces, train_sentencepiece
from kotok.models import ByteBpe, Model, WholeUnits, editing
from kotok.models.byte_bpe import as_characters, spell

# The rest is for longer pieces, which save more.
_MAX_ALPHABET_SHARE = 0.25
# sentencepiece learns on text, so a private character stands in for each token.
_STAND_INS = range(0xF0000, 0x10FFFE)


def continued(
    model: Model, counts: Mapping[str, int], room: int, constraints: Constraints
) -> Model:
    """Return `model` with up to `room` more pieces after its own."""
    characters = count_characters(counts, constraints)
    if isinstance(model, ByteBpe):
        fragments = _fragments(counts, list(characters), constraints)
        as_bytes = {as_characters(text): n for text, n in fragments.items()}
        merged = _merged(model.over_bytes, as_bytes, room, 3 * constraints.max_piece_chars)
        return ByteBpe([*model.pieces, *(spell(piece.encode("latin-1")) for piece in merged)])
    if isinstance(model, WholeUnits):
        return editing.add_pieces(model, _best_units(model, counts, constraints)[:room])

    covered = choose_alphabet(characters, None, len(model.pieces), constraints.decomposed)
    letters = [char for char in editing.missing_pieces(model, covered) if characters[char] > 1]
    letters = letters[: int(room * _MAX_ALPHABET_SHARE)]
    model = editing.add_pieces(model, letters)
    fragments = _fragments(counts, [c for c in characters if c in model.index], constraints)
    return editing.add_pieces(
        model, _merged(model, fragments, room - len(letters), constraints.max_piece_chars)
    )


def _fragments(
    counts: Mapping[str, int], alphabet: list[str], constraints: Constraints
) -> Mapping[str, int]:
    return split_scripts(learnable_fragments(counts, alphabet, constraints), constraints)


def learn_merges(
    rows: Mapping[tuple[str, ...], int], asked: int, max_tokens: int
) -> list[tuple[str, ...]]:
    """Run BPE on rows of tokens, and return up to `asked` runs that it joins, the first first."""
    rows = {parts: number for parts, number in rows.items() if len(parts) > 1}
    uses: Counter[str] = Counter()
    for parts, number in rows.items():
        uses.update(dict.fromkeys(parts, number))
    tokens = [token for token, _ in by_frequency(uses)]
    letter_of = dict(zip(tokens, map(chr, _STAND_INS), strict=False))
    token_of = {letter: token for token, letter in letter_of.items()}
    spelled = {
        "".join(map(letter_of.__getitem__, parts)): number
        for parts, number in rows.items()
        if all(map(letter_of.__contains__, parts))
    }
    learned = longer_pieces(train_sentencepiece("bpe", spelled, asked, max_tokens, True), asked)
    return [tuple(map(token_of.__getitem__, piece)) for piece in learned]


def _merged(model: Model, fragments: Mapping[str, int], room: int, max_chars: int) -> list[str]:
    rows: Counter[tuple[str, ...]] = Counter()
    for text, number in fragments.items():
        if " " not in text[1:]:
            rows[tuple(model.segment(text))] += number
    # Some merges spell a piece that exists, or one that is too long.
    pieces = map("".join, learn_merges(rows, 2 * room + 100, max_chars))
    return editing.missing_pieces(model, [piece for piece in pieces if len(piece) <= max_chars])[
        :room
    ]


def _best_units(model: Model, counts: Mapping[str, int], constraints: Constraints) -> list[str]:
    """Return the units that the model lacks, by the tokens that they would save."""
    savings = {
        unit: counts[unit] * max(1, len(model.segment(unit)) - 1)
        for unit in constraints.allowed_pieces(editing.missing_pieces(model, list(counts)))
    }
    return [unit for unit, _ in by_frequency(savings)]

"""Learns more pieces for an existing model, by merging the tokens that the model gives."""

from collections import Counter
from collections.abc import Mapping

from kotok.learners.alphabet import by_frequency, choose_alphabet, count_characters
from kotok.learners.base import Constraints
from kotok.learners.byte_bpe import BYTES_PER_SYLLABLE
from kotok.learners.fragments import count_fragments, split_scripts
from kotok.learners.morph_bpe import extend_morph_bpe
from kotok.learners.sentencepiece_trainer import longer_pieces, train_sentencepiece
from kotok.models import ByteBpe, Model, MorphBpe, WholeUnits
from kotok.models.byte_bpe import as_characters, spell
from kotok.models.editing import add_pieces, missing_pieces

# The other new ids are kept for longer pieces, which save more tokens.
_MAX_ALPHABET_SHARE = 0.25
# sentencepiece learns on text, so a private-use character stands in for each token.
_STAND_INS = range(0xF0000, 0x10FFFE)


def extend_model(
    model: Model, counts: Mapping[str, int], room: int, constraints: Constraints
) -> Model:
    """Return `model` with up to `room` more pieces after its own."""
    if isinstance(model, WholeUnits):
        return add_pieces(model, _rank_new_units(model, counts, constraints)[:room])
    if isinstance(model, MorphBpe):
        return extend_morph_bpe(model, counts, room, constraints)
    char_counts = count_characters(counts, constraints)
    max_chars = constraints.max_piece_chars
    if isinstance(model, ByteBpe):
        fragments = split_scripts(count_fragments(counts, char_counts, constraints), constraints)
        as_bytes = {as_characters(text): count for text, count in fragments.items()}
        pieces = _learn_pieces(model.over_bytes, as_bytes, room, BYTES_PER_SYLLABLE * max_chars)
        return ByteBpe([*model.pieces, *(spell(piece.encode("latin-1")) for piece in pieces)])

    covered = choose_alphabet(char_counts, None, len(model.pieces), constraints.decomposed)
    new_chars = [char for char in missing_pieces(model, covered) if char_counts[char] > 1]
    new_chars = new_chars[: int(room * _MAX_ALPHABET_SHARE)]
    model = add_pieces(model, new_chars)
    alphabet = [char for char in char_counts if char in model.index]
    fragments = split_scripts(count_fragments(counts, alphabet, constraints), constraints)
    return add_pieces(model, _learn_pieces(model, fragments, room - len(new_chars), max_chars))


def learn_merges(
    rows: Mapping[tuple[str, ...], int], limit: int, max_tokens: int
) -> list[tuple[str, ...]]:
    """Run BPE on counted rows of tokens. Return up to `limit` merged runs, in the order learned."""
    rows = {row: count for row, count in rows.items() if len(row) > 1}
    uses: Counter[str] = Counter()
    for row, count in rows.items():
        uses.update(dict.fromkeys(row, count))
    tokens = [token for token, _ in by_frequency(uses)]
    letter_of = dict(zip(tokens, map(chr, _STAND_INS), strict=False))
    token_of = {letter: token for token, letter in letter_of.items()}
    as_letters = {
        "".join([letter_of[token] for token in row]): count
        for row, count in rows.items()
        if all(token in letter_of for token in row)
    }
    scores = train_sentencepiece("bpe", as_letters, limit, max_tokens, mix_scripts=True)
    return [tuple(token_of[letter] for letter in piece) for piece in longer_pieces(scores, limit)]


def _learn_pieces(model: Model, counts: Mapping[str, int], room: int, max_chars: int) -> list[str]:
    rows: Counter[tuple[str, ...]] = Counter()
    for fragment, count in counts.items():
        if " " not in fragment[1:]:
            rows[tuple(model.segment(fragment))] += count
    # Ask for extra merges, because some make a piece that exists or is too long.
    pieces = ["".join(tokens) for tokens in learn_merges(rows, 2 * room + 100, max_chars)]
    return missing_pieces(model, [piece for piece in pieces if len(piece) <= max_chars])[:room]


def _rank_new_units(model: Model, counts: Mapping[str, int], constraints: Constraints) -> list[str]:
    """Return the units that have no piece, sorted by how many tokens a piece would save."""
    savings = {
        unit: counts[unit] * max(1, len(model.segment(unit)) - 1)
        for unit in constraints.allowed_pieces(missing_pieces(model, list(counts)))
    }
    return [unit for unit, _ in by_frequency(savings)]

"""Learns more pieces for an existing model, by merging the tokens that the model gives."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

from kotok.learners.alphabet import by_frequency, choose_alphabet, count_characters
from kotok.learners.base import Constraints
from kotok.learners.byte_bpe import BYTES_PER_SYLLABLE
from kotok.learners.compounds import learn_compounds
from kotok.learners.fragments import count_fragments, split_scripts
from kotok.learners.frequent_merges import learn_frequent_merges
from kotok.learners.morph_bpe import extend_morph_bpe
from kotok.learners.piece_rules import PieceRules, rules_of
from kotok.learners.pruning import prune
from kotok.models import ByteBpe, Model, MorphBpe, WholeUnits
from kotok.models.byte_bpe import as_characters, spell
from kotok.models.editing import add_pieces, missing_pieces
from kotok.text.compounds import count_units

Segmenter = Callable[[Model], Callable[[str], list[str]]]
"""Returns a function that does what a model's `segment` does, but may be faster."""

# The other new ids are kept for longer pieces, which save more tokens.
_MAX_ALPHABET_SHARE = 0.25
# With eight, held-out text was no shorter.
_CANDIDATES_PER_PHRASE = 4
_MIN_CANDIDATES = 1000
# sentencepiece learns on text, so a private-use character stands in for each token.
_STAND_INS = range(0xF0000, 0x10FFFE)


def extend_model(
    model: Model,
    counts: Mapping[str, int],
    room: int,
    constraints: Constraints,
    segmenter: Segmenter,
) -> Model:
    """Return `model` with up to `room` more pieces after its own."""
    size = len(model.pieces) + room
    model = _add_characters(model, counts, room, constraints)
    return _add_longer_pieces(model, counts, size - len(model.pieces), constraints, segmenter)


def extend_with_compounds(
    model: Model,
    compounds_from: int,
    run_counts: Mapping[str, int],
    room: int,
    constraints: Constraints,
    segmenter: Segmenter,
) -> Model:
    """The same, for counts that have a mark between the morphemes of each run of nouns.

    The pieces from the position `compounds_from` on may be compounds.
    """
    size = len(model.pieces) + room
    counts = count_units(run_counts)
    model = _add_characters(model, counts, room, constraints)
    alphabet = _usable_characters(model, counts, constraints)
    ranked = learn_compounds(
        model, model.pieces[compounds_from:], run_counts, alphabet, constraints
    )
    model = add_pieces(model, list(islice(ranked, size - len(model.pieces))))
    # Parts of morphemes save less than whole ones, so they get only the ids that are left.
    return _add_longer_pieces(model, counts, size - len(model.pieces), constraints, segmenter)


def _add_characters(
    model: Model, counts: Mapping[str, int], room: int, constraints: Constraints
) -> Model:
    if not _has_alphabet(model):
        return model
    char_counts, rules = count_characters(counts, constraints), rules_of(constraints)
    covered = choose_alphabet(char_counts, None, len(model.pieces), constraints.decomposed)
    chars = [
        char for char in missing_pieces(model, covered) if rules.is_frequent(char_counts[char])
    ]
    return add_pieces(model, chars[: int(room * _MAX_ALPHABET_SHARE)])


def _has_alphabet(model: Model) -> bool:
    return not isinstance(model, ByteBpe | WholeUnits)


def _usable_characters(
    model: Model, counts: Mapping[str, int], constraints: Constraints
) -> list[str]:
    chars = count_characters(counts, constraints)
    return [char for char in chars if char in model.index] if _has_alphabet(model) else list(chars)


def _add_longer_pieces(
    model: Model,
    counts: Mapping[str, int],
    room: int,
    constraints: Constraints,
    segmenter: Segmenter,
) -> Model:
    if not room:
        return model
    if isinstance(model, WholeUnits):
        return add_pieces(model, _rank_new_units(model, counts, constraints)[:room])
    if isinstance(model, MorphBpe):
        return extend_morph_bpe(model, counts, room, constraints)
    fragments = count_fragments(counts, _usable_characters(model, counts, constraints), constraints)
    if constraints.spans_spaces:
        return add_pieces(model, _learn_phrases(model, fragments, room, constraints, segmenter))

    runs = split_scripts(fragments, constraints)
    words = {text: count for text, count in runs.items() if " " not in text[1:]}
    rules, max_chars = rules_of(constraints), constraints.max_piece_chars
    if isinstance(model, ByteBpe):
        return _add_byte_merges(model, words, room, rules, max_chars)
    merges = _learn_merges(model, segmenter(model), words, room, rules, max_chars, rules.allows)
    return add_pieces(model, merges)


def _add_byte_merges(
    model: ByteBpe, words: Mapping[str, int], room: int, rules: PieceRules, max_chars: int
) -> ByteBpe:
    def allows(piece: str) -> bool:
        return rules.allows_bytes(piece.encode("latin-1"))

    plain, max_bytes = model.over_bytes, BYTES_PER_SYLLABLE * max_chars
    as_bytes = {as_characters(text): count for text, count in words.items()}
    merges = _learn_merges(plain, plain.segment, as_bytes, room, rules, max_bytes, allows)
    return ByteBpe([*model.pieces, *(spell(piece.encode("latin-1")) for piece in merges)])


def _learn_phrases(
    model: Model,
    fragments: Mapping[str, int],
    room: int,
    constraints: Constraints,
    segmenter: Segmenter,
) -> list[str]:
    """Return the pieces that save the most tokens, for a model that takes the fewest pieces."""
    rules, max_chars = rules_of(constraints), constraints.max_piece_chars

    def allows(piece: str) -> bool:
        return not piece.endswith(" ") and rules.allows(piece)  # a space goes with the next word

    limit = max(_CANDIDATES_PER_PHRASE * room, _MIN_CANDIDATES)
    candidates = _learn_merges(model, segmenter(model), fragments, limit, rules, max_chars, allows)
    return list(prune(model.pieces, candidates, room, fragments))[len(model.pieces) :]


def _learn_merges(
    model: Model,
    segment: Callable[[str], list[str]],
    counts: Mapping[str, int],
    room: int,
    rules: PieceRules,
    max_chars: int,
    allows: Callable[[str], bool],
) -> list[str]:
    """Run BPE on the model's tokens. Return up to `room` new pieces, in the order learned."""
    rows = [(tokens, counts[text]) for text in counts if len(tokens := segment(text)) > 1]
    letter_of = dict(zip(_tokens_by_frequency(rows), map(chr, _STAND_INS), strict=False))
    as_letters = {
        "".join([letter_of[token] for token in tokens]): count
        for tokens, count in rows
        if all(token in letter_of for token in tokens)
    }
    del rows
    to_text = {ord(letter): token for token, letter in letter_of.items()}

    def allows_letters(letters: str) -> bool:
        piece = letters.translate(to_text)
        return len(piece) <= max_chars and allows(piece)

    # Ask for extra merges, because some make a piece that exists.
    limit = room + room // 4 + 100
    merges = learn_frequent_merges(as_letters, limit, max_chars, True, rules, allows_letters)
    return missing_pieces(model, [letters.translate(to_text) for letters in merges])[:room]


def _tokens_by_frequency(rows: Iterable[tuple[Sequence[str], int]]) -> list[str]:
    uses: Counter[str] = Counter()
    for tokens, count in rows:
        for token in tokens:
            uses[token] += count
    return [token for token, _ in by_frequency(uses)]


def _rank_new_units(model: Model, counts: Mapping[str, int], constraints: Constraints) -> list[str]:
    """Return the frequent units that have no piece, sorted by the tokens that a piece saves."""
    rules = rules_of(constraints)
    frequent = [unit for unit, count in counts.items() if rules.is_frequent(count)]
    savings = {
        unit: counts[unit] * max(1, len(model.segment(unit)) - 1)
        for unit in constraints.allowed_pieces(missing_pieces(model, frequent))
    }
    return [unit for unit, _ in by_frequency(savings)]

"""Makes a standalone form: a Unigram of the same pieces, scored by their counts in training."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from kotok.core import engines
from kotok.core.file_format import PIECE_COUNTS, Parts
from kotok.core.user_word_pieces import word_units
from kotok.errors import KotokError
from kotok.models import ByteBpe, Unigram, editing
from kotok.models.unigram import log_shares
from kotok.pre_tokenizers.characters import Standalone
from kotok.stages.layout import piece_ids
from kotok.text.compounds import count_units

_BATCH = 100_000
# Without a bonus for each token, Viterbi joins what the analyzer would cut. With this value, a
# standalone form agrees best with its parent.
_TOKEN_BONUS = 0.5


def needs_analyzer(parts: Parts) -> bool:
    """User words need an analyzer with any pre-tokenizer: MeCab-ko decides where they match."""
    return parts.pre_tokenizer.needs_analyzer or bool(parts.user_words)


def standalone_parts(parts: Parts, name: str) -> Parts:
    normalizer, model, layout = parts.normalizer, parts.model, parts.layout
    if isinstance(model, ByteBpe):
        raise KotokError(
            f"{name} has pieces that end inside a character, so it has no standalone form; "
            f"use bpe in place of {model.name}"
        )
    if normalizer.decomposer and normalizer.decomposer.content_only:
        raise KotokError(
            f"{name} needs parts of speech to decompose text, so it has no standalone form; "
            "use jamo in place of jamo-content"
        )
    if PIECE_COUNTS not in parts.training:
        raise KotokError(f"{name} has no record of how often it used each piece; train it again")
    scores = [score + _TOKEN_BONUS for score in log_shares(parts.training[PIECE_COUNTS])]
    units = word_units(parts.user_words, normalizer, layout)
    whole_words = [unit for unit in units if unit in model.index]
    unigram = editing.add_pieces(Unigram(model.pieces, scores), whole_words)
    return Parts(normalizer, Standalone(), unigram, layout, {"parent": name})


def record_piece_counts(
    parts: Parts, unit_counts: Mapping[str, int], base: Parts | None = None
) -> Parts:
    """Record how often each piece occurs in the units, if a standalone form will need that.

    `base` is the tokenizer that was shrunk or extended to make `parts`. Its counts are included.
    """
    model, layout = parts.model, parts.layout
    if not needs_analyzer(parts) or isinstance(model, ByteBpe):
        return parts
    if parts.compounds_from is not None:
        unit_counts = count_units(unit_counts, model.pieces[parts.compounds_from :])
    id_of_piece = piece_ids(layout, len(model.pieces))
    uses: Counter[int] = Counter()
    units_by_count = defaultdict(list)
    for unit, count in unit_counts.items():
        units_by_count[count].append(unit)
    if base:
        for index, count in enumerate(base.training.get(PIECE_COUNTS, ())):
            if index < len(model.pieces):
                uses[id_of_piece[index]] = count
            else:  # the count of a dropped piece goes to the pieces that replace it
                units_by_count[count].append(base.model.pieces[index])

    engine = engines.for_model(model, layout)
    for count, units in units_by_count.items():
        for start in range(0, len(units), _BATCH):
            ids = engine.encode(tuple(units[start : start + _BATCH]))
            for token_id, times in Counter(ids).items():
                uses[token_id] += count * times
    counts = [uses[token_id] for token_id in id_of_piece]
    return parts._replace(training={**parts.training, PIECE_COUNTS: counts})

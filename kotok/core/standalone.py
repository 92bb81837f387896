"""A tokenizer's standalone form: its pieces, chosen by how often it used them in training."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain

from kotok.core import engines
from kotok.core.file_format import PIECE_COUNTS, Parts
from kotok.core.user_words.pieces import word_units
from kotok.errors import KotokError
from kotok.models import ByteBpe, Unigram, editing
from kotok.models.unigram import log_shares
from kotok.pre_tokenizers.characters import Standalone

_BATCH = 100_000
# Left alone, Viterbi joins what the analyzer would cut. This brings it closest to its parent.
_TOKEN_BONUS = 0.5


def needs_analyzer(parts: Parts) -> bool:
    """MeCab-ko judges where a user word stands alone, whatever the pre-tokenizer."""
    return parts.pre_tokenizer.needs_analyzer or bool(parts.user_words)


def standalone_parts(parts: Parts, name: str) -> Parts:
    normalizer, _, model, layout, training, words = parts
    if isinstance(model, ByteBpe):
        raise KotokError(
            f"{name} has pieces that end inside a character, so it has no standalone form; "
            "use bpe in place of bbpe"
        )
    if normalizer.decomposer and normalizer.decomposer.content_only:
        raise KotokError(
            f"{name} needs parts of speech to spell a text, so it has no standalone form; "
            "use jamo in place of jamo-content"
        )
    if PIECE_COUNTS not in training:
        raise KotokError(f"{name} does not say how often it used each piece; train it again")
    scores = [score + _TOKEN_BONUS for score in log_shares(training[PIECE_COUNTS])]
    scored = Unigram(model.pieces, scores)
    whole = [unit for unit in word_units(words, normalizer, layout) if unit in model.index]
    return Parts(
        normalizer, Standalone(), editing.add_pieces(scored, whole), layout, {"parent": name}
    )


def with_piece_counts(
    parts: Parts, unit_counts: Mapping[str, int], base: Parts | None = None
) -> Parts:
    """Record how often each piece occurs in the units, where a standalone form will need that.

    `base` is the tokenizer that `parts` was cut from or adds to. Its counts carry over.
    """
    model, layout = parts.model, parts.layout
    if not needs_analyzer(parts) or isinstance(model, ByteBpe):
        return parts
    size, earlier = len(model.pieces), base.training.get(PIECE_COUNTS, ()) if base else ()
    dropped = zip(base.model.pieces[size:], earlier[size:], strict=False) if base else ()
    engine = engines.for_model(model, layout)
    uses = [0] * layout.fixed_ids + [*earlier[:size]] + [0] * (size - len(earlier))
    alike = defaultdict(list)
    for unit, count in chain(unit_counts.items(), dropped):
        alike[count].append(unit)
    for count, units in alike.items():
        for start in range(0, len(units), _BATCH):
            ids = engine.encode(tuple(units[start : start + _BATCH]))
            for token_id, times in Counter(ids).items():
                uses[token_id] += count * times
    return parts._replace(training={**parts.training, PIECE_COUNTS: uses[layout.fixed_ids :]})

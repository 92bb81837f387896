"""`kotok.extend` for a tokenizer that kotok trained."""

from collections.abc import Callable, Mapping
from typing import Any

from kotok._util.progress import stopwatch
from kotok.core import engines
from kotok.core.file_format import Parts
from kotok.core.own_codec import unit_rules
from kotok.core.standalone import record_piece_counts
from kotok.core.user_word_pieces import word_units
from kotok.corpus import Reader
from kotok.errors import KotokError
from kotok.learners import Constraints
from kotok.learners.continuation import extend_model, extend_with_compounds
from kotok.models import Model, MorphBpe, editing
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.pre_tokenizers import Byte, GptPhrases
from kotok.pre_tokenizers.characters import Standalone
from kotok.stages.layout import Layout
from kotok.training.compounds import needs_compounds
from kotok.training.counting.learner_input import count_for_learner
from kotok.training.counting.resources import Resources
from kotok.training.counting.unit_counter import UnitCounter
from kotok.training.held_out import Sizes, report_saving
from kotok.training.steering import (
    Steering,
    check_user_words,
    piece_texts,
    rules_record,
    warn_of_kept_pieces,
)
from kotok.training.swallowed_particles import with_particles_apart
from kotok.training.trainer import constraints_for, learner_memory_factor
from kotok.user_words.argument import GivenWords, checked_words

# Each run of nouns is held as its morphemes too, and as each candidate in it.
_COMPOUND_MEMORY_FACTOR = 2


def extend_own(
    base: OwnTokenizer,
    reader: Reader,
    add: int,
    user_words: GivenWords | None,
    split_user_words: bool,
    compounds: bool,
    resources: Resources,
    steering: Steering,
) -> OwnTokenizer:
    old = parts_of(base)
    _check_can_learn(old)
    normalizer, pre_tokenizer, layout = old.normalizer, old.pre_tokenizer, old.layout
    is_morphbpe, spans = isinstance(old.model, MorphBpe), spans_spaces(old)
    rules = steering.rules(normalizer, reader, old.training)
    constraints = constraints_for(normalizer, pre_tokenizer, layout, spans, rules)
    new_words = checked_words(user_words, normalizer.normalize, constraints.reserved_spellings)
    check_user_words(rules, new_words, normalizer)
    warn_of_kept_pieces(rules, piece_texts(old.model), "old pieces")
    warn_of_kept_pieces(rules, layout.special_tokens, "special tokens")

    start = _with_words(old, new_words, split_user_words, add)
    if compounds and needs_compounds(pre_tokenizer, is_morphbpe) and old.compounds_from is None:
        start = start._replace(compounds_from=len(start.model.pieces))
    size = len(old.model.pieces) + add

    has_compounds = start.compounds_from is not None
    counter = UnitCounter(normalizer, pre_tokenizer, start.user_words, is_morphbpe, has_compounds)
    factor = learner_memory_factor(normalizer, old.model.name, spans)
    if has_compounds:
        factor *= _COMPOUND_MEMORY_FACTOR
    counts, record = count_for_learner(reader, counter, resources, layout, factor, new_words, spans)
    with stopwatch(f"Learning from {len(counts):,} distinct units", resources.progress):
        model = _learn(start, counts, size, constraints)
    training = _with_step(old.training, {"from": base.vocab_size, **rules_record(rules), **record})
    parts = record_piece_counts(start._replace(model=model, training=training), counts, old)

    def count(texts: list[str]) -> Mapping[str, int]:
        return counter.as_the_model_sees(counter(texts), layout, spans)

    def learn_again(other_counts: Mapping[str, int]) -> Sizes:
        trial = _learn(start, other_counts, size, constraints)

        def with_only(added: int) -> OwnTokenizer:
            kept = max(len(old.model.pieces) + added, len(start.model.pieces))
            return OwnTokenizer(start._replace(model=editing.truncate(trial, kept)))

        return with_only

    report_saving(reader, base, add, counts, count, learn_again)
    return OwnTokenizer(parts)


def spans_spaces(parts: Parts) -> bool:
    """Whether a piece of this tokenizer may hold several eojeols."""
    if isinstance(parts.model, MorphBpe):
        return isinstance(parts.pre_tokenizer, GptPhrases)
    return unit_rules(parts).spans_spaces


def _check_can_learn(parts: Parts) -> None:
    if isinstance(parts.pre_tokenizer, Byte):
        raise KotokError("byte makes each byte a token, so it has nothing to learn; use bbpe")
    if isinstance(parts.pre_tokenizer, Standalone):
        raise KotokError(
            "a standalone form cannot be extended; extend its parent, then call standalone() again"
        )


def _with_words(parts: Parts, words: Mapping[str, str], splits_words: bool, add: int) -> Parts:
    """Return `parts` with more user words, and with their pieces unless they may be split."""
    units = [] if splits_words else word_units(words, parts.normalizer, parts.layout)
    if (needed := len(editing.missing_pieces(parts.model, units))) > add:
        raise KotokError(
            f"the user words take {needed:,} ids, up to two each; add at least that many, "
            "or allow splitting them with split_user_words=True (--split-user-words)"
        )
    all_words = dict(sorted({**parts.user_words, **words}.items()))
    return parts._replace(model=editing.add_pieces(parts.model, units), user_words=all_words)


def _learn(parts: Parts, counts: Mapping[str, int], size: int, constraints: Constraints) -> Model:
    """Return the model of `parts` with new pieces, up to `size` pieces in all."""
    model, room = parts.model, size - len(parts.model.pieces)
    counts = with_particles_apart(counts, parts)
    if parts.compounds_from is None:
        return extend_model(model, counts, room, constraints, _segmenter)
    return extend_with_compounds(model, parts.compounds_from, counts, room, constraints, _segmenter)


def _segmenter(model: Model) -> Callable[[str], list[str]]:
    """Segment in the native module if it can. Each character of a text must be a piece."""
    layout = Layout()
    encode, pieces, first_id = (
        engines.for_model(model, layout).encode,
        model.pieces,
        layout.fixed_ids,
    )
    return lambda text: [pieces[token_id - first_id] for token_id in encode((text,))]


def _with_step(training: Mapping[str, Any], step: dict[str, Any]) -> dict[str, Any]:
    saved_steps = training.get("extended")
    steps = saved_steps if isinstance(saved_steps, list) else []
    return {**training, "extended": [*steps, step]}

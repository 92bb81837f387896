"""`kotok.extend`: adapts a tokenizer to a domain or to Korean. Old ids keep their meaning."""

import os
from collections.abc import Iterable

from kotok._util.arguments import check_flag, check_whole_number
from kotok._util.progress import stopwatch
from kotok.core.standalone import record_piece_counts
from kotok.core.user_word_pieces import word_units
from kotok.corpus import Reader, Source
from kotok.errors import KotokError, warn
from kotok.learners.base import MAX_VOCAB_SIZE
from kotok.learners.continuation import extend_model
from kotok.models import MorphBpe, editing
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.pre_tokenizers import Byte, GptPhrases
from kotok.pre_tokenizers.characters import Standalone
from kotok.tokenizer import Tokenizer, inputs_of, remember_inputs
from kotok.training.counting.learner_input import count_for_learner
from kotok.training.counting.resources import Resources, checked_resources
from kotok.training.counting.unit_counter import UnitCounter
from kotok.training.inputs import reusable_words, user_words_input
from kotok.training.llm.tokenizer_argument import (
    GivenTokenizer,
    as_tokenizer,
    warn_if_only_tokenizer_json,
)
from kotok.training.special_tokens import add_special_tokens
from kotok.training.trainer import constraints_for, learner_memory_factor
from kotok.user_words.argument import GivenWords, checked_words


def extend(
    base: GivenTokenizer,
    corpus: Source,
    add: int,
    *,
    user_words: GivenWords | None = None,
    split_user_words: bool = False,
    phrases: bool = False,
    special_tokens: Iterable[str] = (),
    column: str | int | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    ray: str | None = None,
    progress: bool = True,
) -> Tokenizer:
    """Add pieces for a corpus to a tokenizer. Every old id keeps its meaning.

    The new ids follow the old ids. The user words get ids first, and the corpus gets the rest. Give
    a model the rows for the new ids with `kotok.resize_embeddings`.

    Args:
        base: A tokenizer that kotok trained, or its name or path. Or a Hugging Face BPE, as a
            folder, a tokenizer.json, or an object of transformers or tokenizers. Or a tiktoken
            file, which becomes a Hugging Face BPE; if it needs a pattern, open it with `kotok.load`
            first. A Hugging Face base gets new tokens only for Hangul.
        corpus: The text to learn the new pieces from, as in `kotok.train`.
        add: How many ids to add.
        user_words, split_user_words: Words that are never cut, as in `kotok.train`.
        phrases: Whether a new token of a Hugging Face base may span spaces between Hangul. This
            changes the base's split pattern, which llama.cpp cannot follow.
        special_tokens: Special tokens to add. They get the first new ids, and count towards `add`.
            One that the base has already keeps its id.
        column, encoding: How to read the corpus, as in `kotok.train`.
        threads, memory, checkpoint, ray, progress: How to run, as in `kotok.train`.

    Returns:
        A new tokenizer; `base` does not change. For a Hugging Face base, its `save` writes a
        folder. If the corpus has fewer than `add` new pieces, there is a `KotokWarning`.

    Raises:
        KotokError: If an argument is not valid, the corpus is empty or cannot be read, the user
            words need more than `add` ids, or this kind of base cannot be extended.

    Example:
        >>> base = kotok.load("mecab+bpe-8k")
        >>> tok = kotok.extend(base, ["메트포르민을 먹는다"], 2, user_words=["메트포르민"])
        >>> tok.vocab_size
        8002
        >>> tok.tokenize("메트포르민을")
        ['▁메트포르민', '을']
        >>> tok.encode("학교에서") == base.encode("학교에서")
        True
    """
    add = check_whole_number("add", add, 1, MAX_VOCAB_SIZE)
    check_flag("split_user_words", split_user_words)
    check_flag("phrases", phrases)
    resources = checked_resources(threads, memory, checkpoint, ray, progress)
    tokenizer = as_tokenizer(base, "base")
    reader = Reader(corpus, column, encoding)
    user_words = reusable_words(user_words)
    start = add_special_tokens(tokenizer, special_tokens, add)
    room = add - (start.vocab_size - tokenizer.vocab_size)
    if isinstance(start, OwnTokenizer):
        if phrases and not isinstance(parts_of(start).pre_tokenizer, GptPhrases):
            raise KotokError(
                "phrases is for a Hugging Face base, since kotok's own tokenizers keep their "
                "pre-tokenizer; leave it out, or start from gpt-phrases+morphbpe"
            )
        extended = _extend_own(start, reader, room, user_words, split_user_words, resources)
    else:
        from kotok.training.llm.extension import extend_hugging_face

        warn_if_only_tokenizer_json(base)
        extended = extend_hugging_face(
            start, reader, room, user_words, split_user_words, phrases, resources
        )
    if (added := extended.vocab_size - tokenizer.vocab_size) < add:
        warn(f"the corpus has only {added:,} new pieces to give; add text, or ask for fewer ids")
    remember_inputs(extended, [reader.input, user_words_input(user_words), *inputs_of(tokenizer)])
    return extended


def _extend_own(
    tokenizer: OwnTokenizer,
    reader: Reader,
    add: int,
    user_words: GivenWords | None,
    split_user_words: bool,
    resources: Resources,
) -> Tokenizer:
    parts = parts_of(tokenizer)
    normalizer, pre_tokenizer, model, layout, training, old_words = parts
    if isinstance(pre_tokenizer, Byte):
        raise KotokError("byte makes each byte a token, so it has nothing to learn; use bbpe")
    if isinstance(pre_tokenizer, Standalone):
        raise KotokError(
            "a standalone form cannot be extended; extend its parent, then call standalone() again"
        )
    is_morphbpe = isinstance(model, MorphBpe)
    spans = is_morphbpe and isinstance(pre_tokenizer, GptPhrases)
    constraints = constraints_for(normalizer, pre_tokenizer, layout, spans)

    new_words = checked_words(user_words, normalizer.normalize, constraints.reserved_spellings)
    words = dict(sorted({**old_words, **new_words}.items()))
    units = [] if split_user_words else word_units(new_words, normalizer, layout)
    ids_for_words = len(editing.missing_pieces(model, units))
    if ids_for_words > add:
        raise KotokError(
            f"the user words take {ids_for_words:,} ids, up to two each; add at least that many, "
            "or allow splitting them with split_user_words=True (--split-user-words)"
        )

    counter = UnitCounter(normalizer, pre_tokenizer, words, is_morphbpe)
    factor = learner_memory_factor(normalizer, model.name)
    counts, record = count_for_learner(reader, counter, resources, layout, factor, new_words)
    with stopwatch(f"Learning from {len(counts):,} distinct units", resources.progress):
        model = editing.add_pieces(model, units)
        model = extend_model(model, counts, add - ids_for_words, constraints)

    saved_steps = training.get("extended")
    steps = saved_steps if isinstance(saved_steps, list) else []
    training = {**training, "extended": [*steps, {"from": tokenizer.vocab_size, **record}]}
    new_parts = parts._replace(model=model, training=training, user_words=words)
    return OwnTokenizer(record_piece_counts(new_parts, counts, parts))

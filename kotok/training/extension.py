"""Adapts a tokenizer to a domain or to Korean, with every old id keeping its meaning."""

import os

from kotok._util.arguments import check_flag, check_whole_number
from kotok._util.progress import stopwatch
from kotok.core.standalone import with_piece_counts
from kotok.core.user_words.pieces import word_units
from kotok.corpus import Reader, Source
from kotok.errors import KotokError, warn
from kotok.learners.base import MAX_VOCAB_SIZE
from kotok.learners.continuation import continued
from kotok.models import editing
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.pre_tokenizers import Byte
from kotok.pre_tokenizers.characters import Standalone
from kotok.tokenizer import Tokenizer
from kotok.training.counting.learnable import learnable_counts
from kotok.training.counting.resources import Resources, checked_resources
from kotok.training.counting.run import count_corpus
from kotok.training.counting.unit_counter import UnitCounter
from kotok.training.given_words import GivenWords, checked_words
from kotok.training.llm.given import GivenTokenizer, as_tokenizer, warn_of_lone_file
from kotok.training.trainer import constraints_for, growth_for


def extend(
    base: GivenTokenizer,
    corpus: Source,
    add: int,
    *,
    user_words: GivenWords | None = None,
    split_user_words: bool = False,
    column: str | int | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    ray: str | None = None,
    progress: bool = True,
) -> Tokenizer:
    """Return `base` with `add` more ids after its own, for user words and then for the corpus.

    `base` is a tokenizer that kotok trained or a Hugging Face BPE, or its name or path. The latter
    gains tokens for Hangul only, and is saved as a folder. The options are as in `train`.
    """
    check_whole_number("add", add, 1, MAX_VOCAB_SIZE)
    check_flag("split_user_words", split_user_words)
    resources = checked_resources(threads, memory, checkpoint, ray, progress)
    tokenizer = as_tokenizer(base, "base")
    arguments = Reader(corpus, column, encoding), add, user_words, split_user_words, resources
    extended: Tokenizer
    if isinstance(tokenizer, OwnTokenizer):
        extended = _extend_own(tokenizer, *arguments)
    else:
        from kotok.training.llm.extension import extend_hugging_face

        warn_of_lone_file(base)
        extended = extend_hugging_face(tokenizer, *arguments)
    if (added := extended.vocab_size - tokenizer.vocab_size) < add:
        warn(f"the corpus has only {added:,} new pieces to give; add text, or ask for fewer")
    return extended


def _extend_own(
    tokenizer: OwnTokenizer,
    reader: Reader,
    add: int,
    user_words: GivenWords | None,
    split_user_words: bool,
    resources: Resources,
) -> OwnTokenizer:
    normalizer, pre_tokenizer, model, layout, training, old_words = parts = parts_of(tokenizer)
    if isinstance(pre_tokenizer, Byte):
        raise KotokError("byte makes each byte a token, so it has nothing to learn; use bbpe")
    if isinstance(pre_tokenizer, Standalone):
        raise KotokError(
            "a standalone form cannot be extended; extend its parent, and make it anew"
        )
    constraints = constraints_for(normalizer, pre_tokenizer, layout)

    new_words = checked_words(user_words, normalizer.normalize, constraints.reserved_spellings)
    words = dict(sorted({**old_words, **new_words}.items()))
    units = [] if split_user_words else word_units(new_words, normalizer, layout)
    room = add - len(editing.missing_pieces(model, units))
    if room < 0:
        raise KotokError(
            f"the user words take {add - room:,} ids, up to two each; add at least that many, or "
            "let them be split into pieces"
        )

    counter = UnitCounter(normalizer, pre_tokenizer, words)
    table = count_corpus(reader, counter, resources)
    growth = growth_for(normalizer, model.name)
    counts, record = learnable_counts(table, counter, layout, resources.memory, growth, new_words)
    with stopwatch(f"Learning from {len(counts):,} distinct units", resources.progress):
        model = continued(editing.add_pieces(model, units), counts, room, constraints)

    earlier = training.get("extended")
    steps = [
        *(earlier if isinstance(earlier, list) else ()),
        {"from": tokenizer.vocab_size, **record},
    ]
    training = {**training, "extended": steps}
    grown = parts._replace(model=model, training=training, user_words=words)
    return OwnTokenizer(with_piece_counts(grown, counts, parts))

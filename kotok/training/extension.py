"""`kotok.extend`: adapts a tokenizer to a domain or to Korean. Old ids keep their meaning."""

import os
from collections.abc import Iterable

from kotok._util.arguments import check_flag, check_whole_number
from kotok._util.progress import is_heard
from kotok.corpus import Reader, Source
from kotok.errors import KotokError, warn
from kotok.learners.base import MAX_VOCAB_SIZE
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.pre_tokenizers import GptPhrases
from kotok.tokenizer import Tokenizer, inputs_of, remember_inputs
from kotok.training.counting.resources import checked_resources
from kotok.training.inputs import reusable_words, user_words_input
from kotok.training.llm.tokenizer_argument import (
    GivenTokenizer,
    as_tokenizer,
    warn_if_only_tokenizer_json,
)
from kotok.training.own_extension import extend_own, spans_spaces
from kotok.training.sampling_reader import SamplingReader
from kotok.training.special_tokens import add_special_tokens
from kotok.training.steering import GivenStrings, Steering, checked_steering
from kotok.user_words.argument import GivenWords


def extend(
    base: GivenTokenizer,
    corpus: Source,
    add: int,
    *,
    user_words: GivenWords | None = None,
    split_user_words: bool = False,
    compounds: bool = False,
    phrases: bool = False,
    min_count: int | None = None,
    forbid: GivenStrings | None = None,
    digits: int | None = None,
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

    The new ids follow the old ids. The special tokens get ids first, then the user words, and the
    corpus gets the rest. Give a model the rows for the new ids with `kotok.resize_embeddings`.

    Args:
        base: A tokenizer that kotok trained, or its name or path. Or a Hugging Face BPE, as a
            folder, a tokenizer.json, or an object of transformers or tokenizers. Or a tiktoken
            file, which becomes a Hugging Face BPE; if it needs a pattern, open it with `kotok.load`
            first. A Hugging Face base gets new tokens only for Hangul.
        corpus: The text to learn the new pieces from, as in `kotok.train`.
        add: How many ids to add.
        user_words, split_user_words: Words that are never cut, as in `kotok.train`.
        compounds: Whether a new piece may join neighbouring nouns, prefixes and noun suffixes
            within a word, such as 손해+배상+청구+권. It is for `mecab`, `mecab-stock` and `kiwi`.
            With `mecab-nouns`, `gpt+morphbpe` or a Hugging Face base, pieces do that anyway.
        phrases: Whether a new token of a Hugging Face base may span spaces between Hangul. This
            changes the base's split pattern, which llama.cpp cannot follow.
        min_count, forbid, digits: What a new piece must satisfy, as in `kotok.train`. The base's
            own `forbid` and `digits` still hold.
        special_tokens: Special tokens to add. They count towards `add`. One that the base has
            already keeps its id.
        column, encoding: How to read the corpus, as in `kotok.train`.
        threads, memory, checkpoint, ray: How to run, as in `kotok.train`.
        progress: Whether to show progress when standard error is a terminal, and then how many
            tokens the new pieces save on held-out texts.

    Returns:
        A new tokenizer; `base` does not change. For a Hugging Face base, its `save` writes a
        folder. No piece is learned from a string seen once. So a small corpus may give fewer than
        `add` new ids, with a `KotokWarning`.

    Raises:
        KotokError: If an argument is not valid, the corpus is empty or cannot be read, the user
            words and special tokens need more than `add` ids, or this kind of base cannot be
            extended.

    Example:
        >>> base = kotok.load("mecab+bpe-8k")
        >>> tok = kotok.extend(base, ["메트포르민을 먹는다"], 2, user_words=["메트포르민"])
        >>> tok.vocab_size
        8002
        >>> tok.tokenize("메트포르민을")
        ['▁메트포르민', '을']
        >>> tok.encode("학교에서") == base.encode("학교에서")
        True
        >>> tok = kotok.extend(base, ["손해배상청구권은", "손해배상청구권을"], 1, compounds=True)
        >>> tok.tokenize("손해배상청구권이")
        ['▁손해배상청구권', '이']
    """
    add = check_whole_number("add", add, 1, MAX_VOCAB_SIZE)
    check_flag("split_user_words", split_user_words)
    check_flag("compounds", compounds)
    check_flag("phrases", phrases)
    steering = checked_steering(min_count, forbid, digits)
    resources = checked_resources(threads, memory, checkpoint, ray, progress)
    old = as_tokenizer(base, "base")
    start = add_special_tokens(old, special_tokens, add)
    room = add - (start.vocab_size - old.vocab_size)
    reader = (SamplingReader if is_heard(progress) else Reader)(corpus, column, encoding)
    user_words = reusable_words(user_words)
    extended: Tokenizer
    if isinstance(start, OwnTokenizer):
        if phrases:
            _check_has_phrases(start)
        extended = extend_own(
            start, reader, room, user_words, split_user_words, compounds, resources, steering
        )
    else:
        from kotok.training.llm.extension import extend_hugging_face

        warn_if_only_tokenizer_json(base)
        extended = extend_hugging_face(
            start, reader, room, user_words, split_user_words, phrases, resources, steering
        )
    if extended.vocab_size < old.vocab_size + add:
        warn(_why_fewer(extended.vocab_size - start.vocab_size, room, steering))
    inputs = [reader.input, user_words_input(user_words), steering.input, *inputs_of(old)]
    remember_inputs(extended, inputs)
    return extended


def _check_has_phrases(base: OwnTokenizer) -> None:
    parts = parts_of(base)
    if not (spans_spaces(parts) or isinstance(parts.pre_tokenizer, GptPhrases)):
        raise KotokError(
            "phrases is for a Hugging Face base, since kotok's own tokenizers keep their "
            "pre-tokenizer; leave it out, or start from mecab-nouns+bpe or gpt-phrases+morphbpe"
        )


def _why_fewer(added: int, asked: int, steering: Steering) -> str:
    fixes, rare = ["add text"], "once"
    if steering.min_count > 2:
        fixes.append("lower min_count")
        rare = f"fewer than {steering.min_count:,} times"
    if steering.forbid or steering.digits:
        fixes.append("loosen forbid or digits")
    return (
        f"the corpus has only {added:,} new pieces to give, not {asked:,}: no piece is learned "
        f"from a string seen {rare}; {', '.join(fixes)}, or ask for fewer ids"
    )

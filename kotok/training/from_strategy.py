"""Training and counting by a strategy's name."""

import os
import re
from collections.abc import Iterable

from kotok._util.atomic_write import check_writable
from kotok.corpus import Reader, Source
from kotok.stages.layout import DEFAULT_SPECIAL_TOKENS, Layout
from kotok.strategies.parsing import parse_strategy
from kotok.tokenizer import Tokenizer
from kotok.training.counting.counts_file import write_counts
from kotok.training.counting.resources import checked_resources
from kotok.training.counting.run import count_corpus
from kotok.training.given_words import GivenWords
from kotok.training.pipeline import Pipeline
from kotok.training.trainer import Trainer


def train(
    corpus: Source,
    strategy: str,
    *,
    user_words: GivenWords | None = None,
    split_user_words: bool = False,
    special_tokens: Iterable[str] = DEFAULT_SPECIAL_TOKENS,
    reserved: int = 0,
    spaces: str = "fold",
    byte_fallback: bool = True,
    min_count: int | None = None,
    character_coverage: float | None = None,
    pattern: str | None = None,
    digits: int | None = None,
    dictionary: str | os.PathLike[str] | None = None,
    column: str | int | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    ray: str | None = None,
    progress: bool = True,
) -> Tokenizer:
    """Learn a tokenizer. The same corpus and settings always give the same one.

    Args:
        corpus: A path, a list of `Path`s, an iterable of texts, or one or more `kotok.Corpus`.
        strategy: A name such as `"mecab+bpe-16k"`, where the size counts all ids.
        user_words: Words or `(word, tag)` pairs, or the path of a list. Each is one token.
        split_user_words: If True, each is one unit, which the model may split like any other.
        special_tokens: These get the first ids, in place of the default ones.
        reserved: How many spare special tokens follow them, from `[unused0]` on.
        spaces: `"fold"` joins a space to the piece after it; `"token"` makes each a `▃`.
        byte_fallback: If False, text with no piece becomes `[UNK]` or `<unk>`, and is lost.
        min_count: No piece occurs fewer times than this in the corpus.
        character_coverage: The share of the corpus's characters that get pieces.
        pattern: For `regex`, in place of its GPT-style pattern.
        digits: For that default pattern: 1 or 3 digits at a time.
        dictionary: For `mecab-stock`: the folder of a compiled dictionary.
        column: The text column of a table, or the path to the text field of JSON.
        encoding: Of the files. By default UTF-8, UTF-16, UTF-32 and CP949 are told apart.
        threads: For analyzing the corpus; None means all cores.
        memory: A cap, such as `"4GB"`. Past it, counts go to disk, and rare units are not learned.
        checkpoint: A folder for finished counts, from which a killed run goes on.
        ray: `"local"` or the address of a Ray cluster, to analyze the corpus there.
        progress: Whether to show progress when standard error is a terminal.
    """
    stages = parse_strategy(
        strategy,
        {"pattern": pattern, "digits": digits, "dictionary": dictionary},
        {"min_count": min_count, "character_coverage": character_coverage},
    )
    return Pipeline(*stages).train(
        corpus,
        user_words=user_words,
        split_user_words=split_user_words,
        special_tokens=special_tokens,
        reserved=reserved,
        spaces=spaces,
        byte_fallback=byte_fallback,
        column=column,
        encoding=encoding,
        threads=threads,
        memory=memory,
        checkpoint=checkpoint,
        ray=ray,
        progress=progress,
    )


def count(
    corpus: Source,
    strategy: str,
    path: str | os.PathLike[str],
    *,
    user_words: GivenWords | None = None,
    pattern: str | None = None,
    digits: int | None = None,
    dictionary: str | os.PathLike[str] | None = None,
    column: str | int | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    ray: str | None = None,
    progress: bool = True,
) -> None:
    """Save how often each unit occurs. `train` and `count` read that file like a corpus.

    `strategy` needs no model or size, as in `"mecab"`. The options are those of `train`.
    """
    check_writable(path)
    if isinstance(strategy, str) and not re.search(r"-[0-9]+[kK]?\s*$", strategy):
        strategy = f"{strategy.strip()}-32k"
    options = {"pattern": pattern, "digits": digits, "dictionary": dictionary}
    counter = Trainer.for_stages(parse_strategy(strategy, options), Layout()).unit_counter(
        user_words
    )
    resources = checked_resources(threads, memory, checkpoint, ray, progress)
    table = count_corpus(Reader(corpus, column, encoding), counter, resources)
    write_counts(path, counter, table.sorted_items())
    table.close()

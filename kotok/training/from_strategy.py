"""`kotok.train` and `kotok.count`, which take their stages from the name of a strategy."""

import os
import re
from collections.abc import Iterable

from kotok._util.arguments import check_flag
from kotok._util.atomic_write import check_writable
from kotok._util.overwriting import check_outputs
from kotok.corpus import Reader, Source
from kotok.errors import warn
from kotok.pre_tokenizers import Regex
from kotok.stages.layout import DEFAULT_SPECIAL_TOKENS, Layout
from kotok.strategies.parsing import parse_strategy, split_strategy
from kotok.tokenizer import Tokenizer
from kotok.training.counting.counts_file import write_counts
from kotok.training.counting.resources import checked_resources
from kotok.training.counting.run import count_corpus
from kotok.training.inputs import dictionary_input, reusable_words, user_words_input
from kotok.training.pipeline import Pipeline
from kotok.training.steering import GivenStrings, checked_steering
from kotok.training.trainer import Trainer
from kotok.user_words.argument import GivenWords


def train(
    corpus: Source,
    strategy: str,
    *,
    user_words: GivenWords | None = None,
    split_user_words: bool = False,
    compounds: bool = False,
    special_tokens: Iterable[str] = DEFAULT_SPECIAL_TOKENS,
    reserved: int = 0,
    spaces: str = "fold",
    byte_fallback: bool = True,
    min_count: int | None = None,
    forbid: GivenStrings | None = None,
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
    """Learn a tokenizer. The same corpus and settings always give the same tokenizer.

    Args:
        corpus: A path, a list of `Path`s, an iterable of texts, or one or more `kotok.Corpus`. A
            path may also be a file from `kotok.count`.
        strategy: A name such as `"mecab+bpe-16k"`. The size counts all ids, including the special
            tokens and the bytes.
        user_words: Words, `(word, tag)` pairs, or the path of a word list. Each word becomes one
            token.
        split_user_words: If True, each user word is one unit, which the model may split into
            pieces like any other unit.
        compounds: Whether a piece may join neighbouring nouns, prefixes and noun suffixes within a
            word, such as 손해+배상+청구+권. It is for `mecab`, `mecab-stock` and `kiwi`.
        special_tokens: The special tokens, in place of the default ones. They get the first ids.
        reserved: How many spare special tokens to add after those, named from `[unused0]` on.
        spaces: `"fold"` joins a space to the piece after it. `"token"` makes each space a token,
            shown as `▃`.
        byte_fallback: If False, text with no piece becomes `[UNK]` or `<unk>`, and is lost.
        min_count: How often a piece must occur in the corpus to be learned. In any case, no piece
            of two characters or more is learned from a string seen once.
        forbid: Strings that no piece may hold, or the path of a list or a reviewed table of them.
            A space or `▁` at either end is ignored. The file records the strings only as hashes.
        character_coverage: The share of the corpus's characters that get pieces.
        pattern: For `regex`: a pattern to use in place of its GPT-style pattern.
        digits: The most digits in a piece. With 1 or 3, the default pattern of `regex` also cuts
            numbers into units of that length.
        dictionary: For `mecab-stock`: the folder of a compiled dictionary.
        column: The text column of a table, or the path to the text field of JSON.
        encoding: The encoding of the files. By default, kotok detects UTF-8, UTF-16, UTF-32 and
            CP949.
        threads: How many cores analyze the corpus. None means all cores.
        memory: A memory cap, in bytes or as a string such as `"4GB"`. To stay within it, counts go
            to disk, and rare units may be cut or left out of training, with a warning.
        checkpoint: A folder for finished counts, from which a stopped run resumes.
        ray: `"local"` or the address of a Ray cluster, to analyze the corpus there.
        progress: Whether to show progress when standard error is a terminal.

    Returns:
        The tokenizer. If the corpus is too small to fill the size, the tokenizer has fewer ids, and
        there is a `KotokWarning`.

    Raises:
        KotokError: If an argument is not valid, the corpus is empty or cannot be read, or the size
            is too small for the corpus's characters and the user words.

    Example:
        >>> tok = kotok.train(["학교에서 만났다", "학교에 갔다"] * 2, "mecab+bpe-300")
        >>> tok.vocab_size
        300
        >>> tok.tokenize("학교에서 만났다")
        ['▁학교', '에서', '▁만났', '다']
    """
    pre_tokenizer_options = _pre_tokenizer_options(strategy, pattern, digits, dictionary)
    learner_options = {"min_count": min_count, "character_coverage": character_coverage}
    stages = parse_strategy(strategy, pre_tokenizer_options, learner_options)
    return Pipeline(*stages).train(
        corpus,
        user_words=user_words,
        split_user_words=split_user_words,
        compounds=compounds,
        special_tokens=special_tokens,
        reserved=reserved,
        spaces=spaces,
        byte_fallback=byte_fallback,
        forbid=forbid,
        digits=digits,
        column=column,
        encoding=encoding,
        threads=threads,
        memory=memory,
        checkpoint=checkpoint,
        ray=ray,
        progress=progress,
    )


def _pre_tokenizer_options(
    strategy: str, pattern: str | None, digits: int | None, dictionary: object
) -> dict[str, object]:
    options = {"pattern": pattern, "dictionary": dictionary}
    has_default_pattern = split_strategy(strategy)[1] == Regex.name and pattern is None
    if has_default_pattern and checked_steering(digits=digits).digits in (1, 3):
        options["digits"] = digits
    return options


def count(
    corpus: Source,
    strategy: str,
    path: str | os.PathLike[str],
    *,
    user_words: GivenWords | None = None,
    compounds: bool = False,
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
    """Save how often each unit of a corpus occurs.

    Analyzing takes most of the time of training. `train`, `extend` and `count` read the saved file
    like a corpus, so you can try many models and sizes and analyze the text only once.

    Args:
        corpus: A corpus as in `kotok.train`. Give several counts files to merge them.
        strategy: A name that needs no model or size, such as `"mecab"`. A run that reads the file
            must have the same pre-tokenizer, user words and normalizers, but it may add `jamo`.
        path: The file to write. It must not be an input, or be inside a folder of the corpus.
        user_words: Words that are each counted as one unit, as in `kotok.train`.
        compounds: Whether the counts are for a run with `compounds=True`.
        pattern, dictionary: The settings of the pre-tokenizer, as in `kotok.train`.
        digits: For the default pattern of `regex`: the most digits in one unit, 1 or 3.
        column, encoding: How to read the corpus, as in `kotok.train`.
        threads, memory, checkpoint, ray, progress: How to run, as in `kotok.train`.

    Raises:
        KotokError: If an argument is not valid, the corpus is empty or cannot be read, or the file
            cannot be written.

    Example:
        >>> kotok.count(["학교에서 만났다", "학교에 갔다"] * 2, "mecab", "school.counts")
        >>> kotok.train("school.counts", "mecab+bpe-300").tokenize("학교에서")
        ['▁학교', '에서']
    """
    check_writable(path)
    if isinstance(strategy, str) and not re.search(r"-[0-9]+[kK]?\s*$", strategy):
        strategy = f"{strategy.strip()}-32k"  # the parser needs a size, and any size will do
    options = {"pattern": pattern, "digits": digits, "dictionary": dictionary}
    check_flag("compounds", compounds)
    trainer = Trainer.for_stages(parse_strategy(strategy, options), Layout(), compounds)
    user_words = reusable_words(user_words)
    counter = trainer.unit_counter(user_words)
    resources = checked_resources(threads, memory, checkpoint, ray, progress)
    reader = Reader(corpus, column, encoding)
    check_outputs(
        [path], [reader.input, user_words_input(user_words), dictionary_input(dictionary)]
    )
    table = count_corpus(reader, counter, resources)
    write_counts(path, counter, table.sorted_items())
    table.close()
    if any(part.corpus.weight > 1 for part in reader.parts):
        warn(
            f"{path} does not keep its weights, so a string seen once looks frequent in it and may "
            "become a piece; count each part without a weight, and give the weights to train"
        )

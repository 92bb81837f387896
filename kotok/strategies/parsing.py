"""Parses strategy names: `[normalizer+]pre-tokenizer[+model]-size`."""

import inspect
import re
from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import Any, NamedTuple

from kotok import learners, normalizers, pre_tokenizers
from kotok.errors import KotokError, nearest, unknown_choice

_FORM = "write [normalizer+]pre-tokenizer[+model]-size, such as mecab+bpe-16k"
_SIZE = "[0-9]{1,9}k?"


class Stages(NamedTuple):
    """The stages that a strategy names, before training."""

    normalizers: list[normalizers.Normalizer]
    pre_tokenizer: pre_tokenizers.PreTokenizer
    learner: learners.Learner


def parse_strategy(
    name: str,
    pre_tokenizer_options: Mapping[str, Any] | None = None,
    learner_options: Mapping[str, Any] | None = None,
) -> Stages:
    """Make the stages of a strategy. Options that are None are left out."""
    chain, pre_tokenizer, model, size = split_strategy(name)
    return Stages(
        [_build("normalizer", word, None) for word in chain],
        _build("pre-tokenizer", pre_tokenizer, pre_tokenizer_options),
        _build("model", model, learner_options, size),
    )


def split_strategy(name: str) -> tuple[list[str], str, str | None, int]:
    """Return the names of the normalizers, the pre-tokenizer and any model, and the size."""
    if not isinstance(name, str):
        raise KotokError(f"the strategy is {name!r}, not a name; {_FORM}")
    parsed = re.fullmatch(f"(.+)-({_SIZE})", name.strip().lower())
    if not parsed:
        raise KotokError(f"strategy {name!r} does not end in a size; {_FORM}")
    words, size = parsed[1].split("+"), parse_size(parsed[2])
    known_normalizers = _known_stages()["normalizer"]
    chain = list(takewhile(lambda word: word in known_normalizers, words))
    match words[len(chain) :]:
        case [] if chain[-1] == "jamo":  # jamo-500 is short for jamo+syllable-500
            return chain, "syllable", None, size
        case [word] if word in pre_tokenizers.BY_NAME:
            return chain, word, None, size
        case [word, model] if word in pre_tokenizers.BY_NAME and model in learners.BY_NAME:
            return chain, word, model, size
    raise KotokError(f"strategy {name!r} has {_describe_mistake(words)}")


def parse_size(word: str) -> int:
    if not re.fullmatch(_SIZE, word):
        raise KotokError(f"{word!r} is not a size; write a number of ids, such as 500 or 32k")
    return int(word.replace("k", "000"))


def _known_stages() -> dict[str, Mapping[str, Callable[..., Any]]]:
    """Return the stages of each kind by name, including those that users have registered."""
    shortcuts = {"jamo-content": lambda: normalizers.Jamo(content_only=True)}
    return {
        "normalizer": {**normalizers.BY_NAME, **shortcuts},
        "pre-tokenizer": pre_tokenizers.BY_NAME,
        "model": learners.BY_NAME,
    }


def _build(kind: str, word: str | None, options: Mapping[str, Any] | None, *arguments: int) -> Any:
    """Make the stage that `word` names. Only a model may have no word."""
    stages = _known_stages()[kind]
    make = stages[word] if word else learners.WholeUnitLearner
    title = word or "a whole-unit vocabulary"
    options = {key: value for key, value in (options or {}).items() if value is not None}
    for key in options:
        if key not in inspect.signature(make).parameters:
            others = [name for name in stages if key in inspect.signature(stages[name]).parameters]
            raise KotokError(f"{title} takes no {key}; leave it out, or use: {', '.join(others)}")
    try:
        inspect.signature(make).bind(*arguments, **options)
    except TypeError as error:
        raise KotokError(
            f"{title} cannot be made from its name alone ({error}); pass it to kotok.Pipeline"
        ) from None
    return make(*arguments, **options)


def _describe_mistake(words: list[str]) -> str:
    """Say why `words` make no strategy, to complete the sentence `the strategy has ...`."""
    known = _known_stages()
    by_kind = {kind: [word for word in words if word in known[kind]] for kind in known}
    for position, word in enumerate(words):
        if not any(word in stages for stages in known.values()):
            kind = _guess_kind(words, position)
            return f"an {unknown_choice(kind, word, known[kind])}"
    if not by_kind["pre-tokenizer"]:
        return f"no pre-tokenizer; choose one of: {', '.join(known['pre-tokenizer'])}"
    for kind in ("pre-tokenizer", "model"):
        if len(by_kind[kind]) > 1:
            named, choices = ", ".join(by_kind[kind]), ", ".join(known[kind])
            return f"more than one {kind} ({named}); choose one of: {choices}"
    order = "+".join(word for kind in known for word in by_kind[kind])
    return f"its stages out of order; normalizers come first and the model last, as in {order}"


def _guess_kind(words: list[str], position: int) -> str:
    """Guess which kind of stage the unknown word at `position` was meant to name."""
    known = _known_stages()
    for other_position, word in enumerate(words):
        if word in known["pre-tokenizer"]:
            return "normalizer" if position < other_position else "model"
    similar = nearest(words[position], [*known["normalizer"], *known["pre-tokenizer"]])
    if similar and similar[0] in known["normalizer"] and position < len(words) - 1:
        return "normalizer"
    return "pre-tokenizer"

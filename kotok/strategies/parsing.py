"""Strategy names: `[normalizer+]pre-tokenizer[+model]-size`."""

import inspect
import re
from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import Any, NamedTuple, NoReturn, TypeVar

from kotok import learners, normalizers, pre_tokenizers
from kotok.errors import KotokError, nearest, unknown_choice

_FORM = "write [normalizer+]pre-tokenizer[+model]-size, such as mecab+bpe-16k"
_SIZE = "[0-9]{1,9}k?"
_PARTS = ("normalizer", "pre-tokenizer", "model")

T = TypeVar("T")


class Stages(NamedTuple):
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
    first, known_pre_tokenizers, last = _normalizers(), pre_tokenizers.BY_NAME, learners.BY_NAME
    learner = last[model] if model else learners.WholeUnitLearner
    return Stages(
        [_build(word, first[word], {}, {}) for word in chain],
        _build(
            pre_tokenizer,
            known_pre_tokenizers[pre_tokenizer],
            pre_tokenizer_options or {},
            known_pre_tokenizers,
        ),
        _build(model or "a whole-unit vocabulary", learner, learner_options or {}, last, size),
    )


def split_strategy(name: str) -> tuple[list[str], str, str | None, int]:
    """Return the names of the normalizers, the pre-tokenizer and any model, and the size."""
    if not isinstance(name, str):
        raise KotokError(f"the strategy is {name!r}, not a name; {_FORM}")
    match = re.fullmatch(f"(.+)-({_SIZE})", name.strip().lower())
    if not match:
        raise KotokError(f"strategy {name!r} does not end in a size; {_FORM}")
    words = match[1].split("+")
    first, known_pre_tokenizers, last = tables = (
        _normalizers(),
        pre_tokenizers.BY_NAME,
        learners.BY_NAME,
    )
    if words[-1] == "jamo" and all(word in first for word in words):
        words.append("syllable")

    chain = list(takewhile(first.__contains__, words))
    rest = words[len(chain) :]
    if not (
        1 <= len(rest) <= 2 and rest[0] in known_pre_tokenizers and set(rest[1:]) <= last.keys()
    ):
        _explain(name, words, tables)
    return chain, rest[0], rest[1] if rest[1:] else None, parse_size(match[2])


def parse_size(word: str) -> int:
    if not re.fullmatch(_SIZE, word):
        raise KotokError(f"{word!r} is not a size; write a number of ids, such as 500 or 32k")
    return int(word.replace("k", "000"))


def _normalizers() -> dict[str, Callable[..., normalizers.Normalizer]]:
    return {**normalizers.BY_NAME, "jamo-content": lambda: normalizers.Jamo(content_only=True)}


def _build(
    word: str,
    make: Callable[..., T],
    options: Mapping[str, Any],
    others: Mapping[str, Callable[..., Any]],
    *arguments: int,
) -> T:
    given = {key: value for key, value in options.items() if value is not None}
    for key in given:
        if key not in inspect.signature(make).parameters:
            takers = [name for name in others if key in inspect.signature(others[name]).parameters]
            raise KotokError(f"{word} takes no {key}; leave it out, or use: {', '.join(takers)}")
    try:
        inspect.signature(make).bind(*arguments, **given)
    except TypeError as error:
        raise KotokError(
            f"{word} cannot be made from its name alone ({error}); pass it to kotok.Pipeline"
        ) from None
    return make(*arguments, **given)


def _explain(name: str, words: list[str], tables: tuple[Mapping[str, Any], ...]) -> NoReturn:
    """Raise the error for words that make no strategy."""
    kinds = [next((n for n, table in enumerate(tables) if word in table), None) for word in words]
    for place, (word, kind) in enumerate(zip(words, kinds, strict=True)):
        if kind is None:
            if 1 in kinds:
                kind = 0 if place < kinds.index(1) else 2
            else:
                close = nearest(word, [*tables[0], *tables[1]])
                kind = 0 if close and close[0] in tables[0] and place < len(words) - 1 else 1
            raise KotokError(
                f"strategy {name!r} has an {unknown_choice(_PARTS[kind], word, tables[kind])}"
            )
    for kind in (1, 2):
        found = [word for word, its_kind in zip(words, kinds, strict=True) if its_kind == kind]
        if len(found) > 1 or (kind == 1 and not found):
            problem = f"more than one {_PARTS[kind]} ({', '.join(found)})"
            raise KotokError(
                f"strategy {name!r} has {problem if found else 'no pre-tokenizer'}; "
                f"choose one of: {', '.join(tables[kind])}"
            )
    order = "+".join(word for kind in range(3) for word in words if word in tables[kind])
    raise KotokError(
        f"strategy {name!r} has its parts out of order; normalizers come first and the model "
        f"last, as in {order}"
    )

"""Strategy names: `[normalizer+]pre-tokenizer+model-size`."""

import re
from collections.abc import Mapping
from typing import TypeVar

from kotok import learners, normalizers, pre_tokenizers
from kotok.errors import KotokError, nearest

_DEFAULT_NORMALIZER = "nfc"
_FORM = "write [normalizer+]pre-tokenizer+model-size, such as mecab+bpe-16k"

T = TypeVar("T")


def parse_strategy(
    name: str,
) -> tuple[normalizers.Normalizer, pre_tokenizers.PreTokenizer, learners.Learner]:
    if not isinstance(name, str):
        raise KotokError(f"the strategy is {name!r}, not a name; {_FORM}")
    match = re.fullmatch(r"(.+)-([0-9]{1,9})(k?)", name.strip().lower())
    if not match:
        raise KotokError(f"strategy {name!r} does not end in a size; {_FORM}")
    words = match[1].split("+")
    size = int(match[2]) * (1000 if match[3] else 1)
    if len(words) == 2 and words[0] not in normalizers.BY_NAME:
        words.insert(0, _DEFAULT_NORMALIZER)
    if len(words) != 3:
        raise KotokError(
            f"strategy {name!r} needs one pre-tokenizer ({', '.join(pre_tokenizers.BY_NAME)}) "
            f"and one model ({', '.join(learners.BY_NAME)}); {_FORM}"
        )
    return (
        _choose(name, "normalizer", words[0], normalizers.BY_NAME)(),
        _choose(name, "pre-tokenizer", words[1], pre_tokenizers.BY_NAME)(),
        _choose(name, "model", words[2], learners.BY_NAME)(size),
    )


def strategy_name(normalizer: str, pre_tokenizer: str, model: str, size: int) -> str:
    prefix = "" if normalizer == _DEFAULT_NORMALIZER else f"{normalizer}+"
    size_word = f"{size // 1000}k" if size % 1000 == 0 else str(size)
    return f"{prefix}{pre_tokenizer}+{model}-{size_word}"


def _choose(strategy: str, part: str, word: str, choices: Mapping[str, T]) -> T:
    if word not in choices:
        close = nearest(word, choices)
        hint = f" (did you mean {close[0]!r}?)" if close else ""
        raise KotokError(
            f"strategy {strategy!r} has an unknown {part} {word!r}{hint}; "
            f"choose from: {', '.join(choices)}"
        )
    return choices[word]

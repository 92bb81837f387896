"""The error and the warning of kotok, and helpers that build their messages."""

import contextlib
import difflib
import inspect
import warnings
from collections.abc import Iterable, Iterator


class KotokError(Exception):
    """The base of every error that a user can cause. The message gives the cause and the fix.

    Example:
        >>> try:
        ...     kotok.load("mecab+bpe-8k").encode(b"text")
        ... except kotok.KotokError as error:
        ...     print(error)
        the text is b'text' (bytes), not a str; decode it first
    """

    __module__ = "kotok"


class KotokWarning(UserWarning):
    """A warning that kotok continues, but cannot do exactly what was asked.

    Example:
        >>> import warnings
        >>> with warnings.catch_warnings(record=True) as caught:
        ...     warnings.simplefilter("always", kotok.KotokWarning)
        ...     tok = kotok.train(["학교에 간다"], "eojeol+bpe-1k")
        >>> print(caught[0].message)
        the corpus is too small...
    """

    __module__ = "kotok"


def warn(message: str) -> None:
    """Give a KotokWarning that points to the line where the user's code called kotok."""
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "kotok":
        level += 1
        frame = frame.f_back
    warnings.warn(message, KotokWarning, stacklevel=level)


def nearest(name: str, choices: Iterable[str]) -> list[str]:
    """Return up to three of `choices` that look like `name`, the closest first."""
    return difflib.get_close_matches(name.lower(), list(choices), n=3, cutoff=0.5)


def unknown_choice(part: str, word: object, choices: Iterable[str]) -> str:
    """Return a message that `word` is not a known `part`, with a suggestion and the choices."""
    choices = list(choices)
    similar = nearest(str(word), choices)
    hint = f" (did you mean {similar[0]!r}?)" if similar else ""
    return f"unknown {part} {word!r}{hint}; choose from: {', '.join(choices)}"


def one_line(error: BaseException) -> str:
    """Return the start of another library's message, to quote in a message of kotok."""
    return " ".join(str(error).split())[:300]


@contextlib.contextmanager
def explain_os_errors(problem: str, fix: str) -> Iterator[None]:
    """Turn an OSError into a KotokError that reads `problem: the system's reason; fix`."""
    try:
        yield
    except OSError as error:
        raise KotokError(f"{problem}: {describe(error)}; {fix}") from None


def describe(error: OSError) -> str:
    """Return the system's reason without the error number and the path."""
    return (error.strerror or str(error)).lower()

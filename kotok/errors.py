"""The error and the warning of kotok, and helpers that build their messages."""

import contextlib
import difflib
import inspect
import re
import warnings
from collections.abc import Iterable, Iterator

CONTROLS = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
"""The pattern of a character that a terminal obeys, or that breaks or reverses a line."""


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

    def __str__(self) -> str:
        return escape_controls(super().__str__())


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


def escape_controls(text: str, keep: str = "") -> str:
    """Write each of `CONTROLS` like `<U+001B>`. A file name or a piece may hold any of them."""
    return re.sub(
        CONTROLS, lambda char: char[0] if char[0] in keep else f"<U+{ord(char[0]):04X}>", text
    )


def warn(message: str) -> None:
    """Give a KotokWarning that points to the line where the user's code called kotok."""
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "kotok":
        level += 1
        frame = frame.f_back
    warnings.warn(escape_controls(message), KotokWarning, stacklevel=level)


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

"""What kotok raises and warns with."""

import contextlib
import difflib
import sys
import warnings
from collections.abc import Iterable, Iterator
from types import FrameType


class KotokError(Exception):
    """Base of every error that a user can cause. The message gives the cause and the cure."""

    __module__ = "kotok"


class KotokWarning(UserWarning):
    """The work goes on, but not quite as asked."""

    __module__ = "kotok"


def warn(message: str) -> None:
    """Warn from the line of the user's code that called into kotok."""
    level = 1
    frame: FrameType | None = sys._getframe()  # noqa: SLF001
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "kotok":
        level += 1
        frame = frame.f_back
    warnings.warn(message, KotokWarning, stacklevel=level)


def nearest(name: str, choices: Iterable[str]) -> list[str]:
    """Return up to three of `choices` that look like `name`, the closest first."""
    return difflib.get_close_matches(name.lower(), list(choices), n=3, cutoff=0.5)


def unknown_choice(part: str, word: object, choices: Iterable[str]) -> str:
    """Return the end of a message about a `word` that names no `part`."""
    choices = list(choices)
    close = nearest(str(word), choices)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    return f"unknown {part} {word!r}{hint}; choose from: {', '.join(choices)}"


def one_line(error: BaseException) -> str:
    """Return the start of another library's message, to quote in one of ours."""
    return " ".join(str(error).split())[:300]


@contextlib.contextmanager
def explain_os_errors(problem: str, cure: str) -> Iterator[None]:
    """Turn an OSError into a KotokError that reads `problem: the system's reason; cure`."""
    try:
        yield
    except OSError as error:
        raise KotokError(f"{problem}: {describe(error)}; {cure}") from None


def describe(error: OSError) -> str:
    """Return the system's reason without the error number and the path."""
    return (error.strerror or str(error)).lower()

"""Checks the flags, numbers, choices and paths that callers pass."""

import os
import reprlib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, TypeVar, cast

from kotok.errors import KotokError, unknown_choice

T = TypeVar("T")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise KotokError(unknown_choice(name, value, choices))


def check_flag(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise KotokError(f"{name} is {reprlib.repr(value)}; give True or False")


def plain_number(value: T) -> T:
    """Turn a number of NumPy or PyTorch into Python's, so that files and pickles are the same."""
    number: Any = value
    if getattr(number, "shape", None) != () or not hasattr(number, "item"):
        return value
    if getattr(number.dtype, "kind", None) == "f":
        return cast(T, float(str(number)))  # item() would turn float32's 0.1 into 0.100000001
    return cast(T, number.item())


def check_whole_number(name: str, value: object, lowest: int, highest: int) -> int:
    """Return the value as a plain int. Use that from then on, since `value` may be NumPy's."""
    value = plain_number(value)
    if not isinstance(value, int) or isinstance(value, bool) or not lowest <= value <= highest:
        raise KotokError(
            f"{name} is {reprlib.repr(value)}; give a whole number from {lowest} up to {highest:,}"
        )
    return value


def check_number(name: str, value: object, lowest: float, highest: float) -> float:
    """Return the value as a plain number. Use that from then on, since `value` may be NumPy's."""
    value = plain_number(value)
    if (
        not isinstance(value, int | float)
        or isinstance(value, bool)
        or not lowest <= value <= highest
    ):
        raise KotokError(
            f"{name} is {reprlib.repr(value)}; give a number from {lowest} to {highest}"
        )
    return value


def checked_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value):
        raise KotokError(f"{name} is {reprlib.repr(value)}, which is not a path; give a path")
    return Path(value)


def thread_count(threads: int | None) -> int:
    """Return how many threads to use. None means every core that this process may run on."""
    if threads is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    threads = plain_number(threads)
    if not isinstance(threads, int) or threads < 1:
        raise KotokError(f"threads is {threads!r}; give 1 or more, or leave it out for all cores")
    return min(threads, 1024)


def list_or_path(name: str, value: object, items: str, file_items: str) -> Iterable[Any]:
    """Check an argument that is a list or a file's path. A path becomes a list of one `Path`.

    `items` and `file_items` say in messages what the list and the file hold, such as "words".
    """
    if isinstance(value, str) and not os.path.exists(value):
        raise KotokError(
            f"there is no file of {file_items} {reprlib.repr(value)}; check the path "
            f"(in Python, {items} go in a list)"
        )
    if isinstance(value, str | os.PathLike):
        return [Path(value)]
    if isinstance(value, bytes) or not isinstance(value, Iterable) or hasattr(value, "columns"):
        raise KotokError(f"{name} is {reprlib.repr(value)}; give a list of {items}, or a path")
    return value

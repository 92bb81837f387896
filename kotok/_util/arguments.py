"""Checks the flags, numbers, choices and paths that callers pass."""

import os
import reprlib
from collections.abc import Collection
from pathlib import Path

from kotok.errors import KotokError, unknown_choice


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise KotokError(unknown_choice(name, value, choices))


def check_flag(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise KotokError(f"{name} is {reprlib.repr(value)}; give True or False")


def check_whole_number(name: str, value: object, lowest: int, highest: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or not lowest <= value <= highest:
        raise KotokError(
            f"{name} is {reprlib.repr(value)}; give a whole number from {lowest} up to {highest:,}"
        )


def check_number(name: str, value: object, lowest: float, highest: float) -> None:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if not (is_number and lowest <= value <= highest):  # type: ignore[operator]
        raise KotokError(
            f"{name} is {reprlib.repr(value)}; give a number from {lowest} to {highest}"
        )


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
    if not isinstance(threads, int) or threads < 1:
        raise KotokError(f"threads is {threads!r}; give 1 or more, or leave it out for all cores")
    return min(threads, 1024)

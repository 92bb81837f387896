"""Runs a job on each batch of texts: in threads, in processes or on Ray."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

Job = Callable[[list[str]], T]
Submit = Callable[[list[str]], Callable[[], T]]
"""Starts the job on a batch, and returns a function that waits for the result."""


def in_order(started: Iterable[Callable[[], T]], ahead: int) -> Iterator[T]:
    """Yield the results in order. At most `ahead` batches run at once, which limits memory use."""
    waiting: deque[Callable[[], T]] = deque()
    for wait in started:
        waiting.append(wait)
        if len(waiting) >= ahead:
            yield waiting.popleft()()
    while waiting:
        yield waiting.popleft()()

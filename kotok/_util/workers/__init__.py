"""Runs a job on each batch of texts: in threads, in processes or on Ray."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from kotok.errors import KotokError

T = TypeVar("T")
Tag = TypeVar("Tag")

Job = Callable[[list[str]], T]
Submit = Callable[[list[str]], Callable[[], T]]
"""Starts the job on a batch, and returns a function that waits for the result."""


def check_ray_address(ray: object) -> None:
    if not isinstance(ray, str | None):
        raise KotokError(f"ray is {ray!r}; give 'local', 'auto' or the address of a cluster")


def run_in_order(
    submit: Submit[T], batches: Iterable[tuple[Tag, list[str]]], ahead: int
) -> Iterator[tuple[Tag, T]]:
    """Yield each batch's tag with its result. At most `ahead` batches run, which limits memory."""
    running: deque[tuple[Tag, Callable[[], T]]] = deque()
    for tag, texts in batches:
        running.append((tag, submit(texts)))
        if len(running) >= ahead:
            oldest_tag, wait = running.popleft()
            yield oldest_tag, wait()
    for tag, wait in running:
        yield tag, wait()

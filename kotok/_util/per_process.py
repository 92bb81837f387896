"""A library object that is costly to make, and safe in only one thread at a time."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class PerProcess(Generic[T]):
    """Made on first use, and unless shared, again in a forked child. It lasts as long as Python."""

    def __init__(self, make: Callable[[], T], *, shared_with_children: bool = False) -> None:
        self._make = make
        self._shared = shared_with_children
        self._lock = threading.Lock()
        self._value: T | None = None
        # A parent's object stays referenced in its child, where freeing it could hang.
        self._inherited: list[T | None] = []
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._start_over)

    @contextlib.contextmanager
    def use(self) -> Iterator[T]:
        with self._lock:
            if self._value is None:
                self._value = self._make()
            yield self._value

    def _start_over(self) -> None:
        self._lock = threading.Lock()
        if not self._shared:
            self._inherited.append(self._value)
            self._value = None

"""Holds a library's object that is slow to create, and that only one thread at a time may use."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class PerProcess(Generic[T]):
    """Creates the object on first use, and keeps it until Python exits.

    A forked child creates its own object, unless `shared_with_children` is set.
    """

    def __init__(self, make: Callable[[], T], *, shared_with_children: bool = False) -> None:
        self._make = make
        self._shared = shared_with_children
        self._lock = threading.Lock()
        self._value: T | None = None
        # A child keeps a reference to its parent's object, because freeing the object could hang.
        self._inherited: list[T | None] = []
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset_after_fork)

    @contextlib.contextmanager
    def use(self) -> Iterator[T]:
        """Yield the object. Other threads wait until the `with` block ends."""
        with self._lock:
            if self._value is None:
                self._value = self._make()
            yield self._value

    def _reset_after_fork(self) -> None:
        self._lock = threading.Lock()
        if not self._shared:
            self._inherited.append(self._value)
            self._value = None

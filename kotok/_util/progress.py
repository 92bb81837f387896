"""Shows progress on standard error, but only on a terminal, and only after a second of work."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar

from kotok.errors import escape_controls

Advance = Callable[[int], object]

_DELAY_SECONDS = 1.0
_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def no_advance(amount: int) -> None:
    """Do nothing. This is the `Advance` for work that shows no progress."""


@contextlib.contextmanager
def progress_bar(label: str, total: int | None, unit: str, enabled: bool) -> Iterator[Advance]:
    """Yield a function to call with each amount of work done."""
    if not (enabled and _on_terminal()):
        yield no_advance
        return
    from tqdm import tqdm

    with tqdm(
        desc=label, total=total, unit=unit, unit_scale=True, delay=_DELAY_SECONDS, leave=False
    ) as bar:
        yield bar.update


@contextlib.contextmanager
def stopwatch(label: str, enabled: bool) -> Iterator[None]:
    """Show the elapsed time, for work whose progress cannot be measured."""
    if not (enabled and _on_terminal()):
        yield
        return
    from tqdm import tqdm

    done = threading.Event()

    def tick() -> None:
        with tqdm(bar_format=label + ": {elapsed}", delay=_DELAY_SECONDS, leave=False) as bar:
            while not done.wait(0.5):
                bar.update()

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()


def tell(message: str, enabled: bool) -> None:
    """Pass `message` to the listener, if there is one. Otherwise print it, on a terminal only."""
    if enabled and (listener := _listener.get()):
        listener(message)
    elif enabled and _on_terminal():
        print(escape_controls(message), file=sys.stderr)


def is_heard(enabled: bool) -> bool:
    """Whether a message of `tell` would reach anyone."""
    return enabled and (_listener.get() is not None or _on_terminal())


@contextlib.contextmanager
def send_messages_to(listener: Callable[[str], None]) -> Iterator[None]:
    """Send the messages of `tell` to `listener` inside the `with` block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def _on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()

"""Progress on standard error. It shows only on a terminal, and only once work has run a second."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator

Advance = Callable[[int], object]

_DELAY_SECONDS = 1.0


def no_advance(amount: int) -> None:
    pass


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
    """Show the time taken, for work that cannot tell how far it is."""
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


def _on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()

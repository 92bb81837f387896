"""Lets an older kotok take turns with this one, from a process of its own."""

import contextlib
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import kotok
from timing.processes import start_child
from timing.race import Contestant


@contextlib.contextmanager
def older_contestant(
    name: str, source: str, folder: Path, ours: kotok.Tokenizer
) -> Iterator[Contestant]:
    """`folder` holds the package, as after `pip install --target`. `ours` checks its ids."""
    with start_child("time_on_request", source, older=folder) as child:

        def ask(request: str, texts: list[str]) -> Any:
            assert child.stdin
            assert child.stdout
            try:
                child.stdin.write(pickle.dumps((request, texts)))
                child.stdin.flush()
                return pickle.load(child.stdout)
            except (EOFError, BrokenPipeError):
                raise kotok.KotokError(f"the kotok in {folder} failed; see its error") from None

        yield Contestant(
            name,
            lambda texts: ask("ids", texts),
            ours.decode,
            time_elsewhere=lambda texts: float(ask("seconds", texts)),
        )

"""What a run may use: cores, memory, a folder for checkpoints, a cluster."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from kotok._util.arguments import thread_count
from kotok.errors import KotokError

MEGABYTE = 10**6

_MIN_MEMORY = 400 * MEGABYTE
_SIZE = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?) *([mgt])(i?)b?")


@dataclass(frozen=True)
class Resources:
    threads: int
    memory: int | None = None
    """In bytes, for this process and its workers together."""
    checkpoint: Path | None = None
    ray: str | None = None
    progress: bool = False


def checked_resources(
    threads: int | None,
    memory: int | str | None,
    checkpoint: str | os.PathLike[str] | None,
    ray: str | None,
    progress: bool,
) -> Resources:
    """Check the arguments of `kotok.train`."""
    if not isinstance(checkpoint, str | os.PathLike | None):
        raise KotokError(f"checkpoint is {checkpoint!r}; give the path of a folder")
    if not isinstance(ray, str | None):
        raise KotokError(f"ray is {ray!r}; give 'local', 'auto' or the address of a cluster")
    folder = None if checkpoint is None else Path(checkpoint)
    return Resources(thread_count(threads), _bytes(memory), folder, ray, progress)


def _bytes(memory: int | str | None) -> int | None:
    if memory is None:
        return None
    size = memory if isinstance(memory, int) else 0
    if isinstance(memory, str) and (found := _SIZE.fullmatch(memory.strip().lower())):
        size = int(float(found[1]) * (1024 if found[3] else 1000) ** (2 + "mgt".index(found[2])))
    if size < _MIN_MEMORY:
        raise KotokError(f"memory is {memory!r}; give 400MB or more, such as 800MB or 4GB")
    return size

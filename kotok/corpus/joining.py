"""Joins lines into longer texts: one for each paragraph, or one for each file."""

from collections.abc import Iterable, Iterator

from kotok.corpus import limits
from kotok.corpus.batches import in_batches
from kotok.corpus.reading import SKIPPED
from kotok.errors import KotokError

JOINS = ("paragraph", "file")


def join_lines(batches: Iterator[list[str]], join: str | None, source: str) -> Iterator[list[str]]:
    """Join lines as `join` says. `batches` must be all the lines of one source."""
    if join is None:
        return batches
    lines = (line for batch in batches for line in batch if line is not SKIPPED)
    return in_batches(_join(lines, join == "paragraph", source))


def _join(lines: Iterable[str], ends_at_blank: bool, source: str) -> Iterator[str]:
    held: list[str] = []
    size = 0
    for line in lines:
        if ends_at_blank and not line.strip():
            if held:
                yield "\n".join(held)
            held, size = [], 0
            continue
        held.append(line)
        size += len(line) + 1
        if size > limits.MAX_TEXT_CHARS:
            raise KotokError(
                f"{source}: joined lines make a text of over {limits.MAX_TEXT_CHARS:,} characters; "
                "split that text, or do not join lines"
            )
    if held:
        yield "\n".join(held)

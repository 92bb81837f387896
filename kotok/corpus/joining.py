"""Makes texts of several lines."""

from collections.abc import Iterable, Iterator

from kotok.corpus import limits
from kotok.corpus.formats import in_batches
from kotok.corpus.tally import SKIPPED
from kotok.errors import KotokError

JOINS = ("paragraph", "file")


def joined(batches: Iterator[list[str]], join: str | None, source: str) -> Iterator[list[str]]:
    """`batches` are all the lines of one source."""
    if join is None:
        return batches
    lines = (line for batch in batches for line in batch if line is not SKIPPED)
    return in_batches(_texts(lines, join == "paragraph", source))


def _texts(lines: Iterable[str], ends_at_blank: bool, source: str) -> Iterator[str]:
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
                "break it up, or do not join them"
            )
    if held:
        yield "\n".join(held)

from typing import NamedTuple


class Cell(NamedTuple):
    """A tokenizer that is to be trained."""

    name: str
    family: str
    """What it has in common with its other sizes."""
    strategy: str
    size: int
    spaces: str = "fold"
    byte_fallback: bool = True
    character_coverage: float | None = None

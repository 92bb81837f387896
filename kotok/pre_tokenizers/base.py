from abc import abstractmethod
from collections.abc import Iterable

from kotok.stage import Stage


class PreTokenizer(Stage):
    @abstractmethod
    def cuts(self, chunk: str) -> Iterable[int]:
        """Return the positions in `chunk` where a unit starts, in any order.

        A chunk is part of one line and has at most `units.CHUNK_CHARS` characters. It has no NUL,
        no white space but U+0020, and none at either end. White space always cuts, so those
        positions may be left out.
        """

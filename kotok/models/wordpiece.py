"""The WordPiece model."""

from kotok.models.base import Model


class WordPiece(Model):
    """Takes the longest piece that matches, from left to right.

    Args:
        pieces: The pieces, in the order of their ids. Unlike BERT's, they have no `##`: a leading
            space marks the start of a word. See `Model`.

    Example:
        >>> kotok.models.WordPiece(["대", "학", "교", "학교", "대학"]).segment("대학교")
        ['대학', '교']
    """

    name = "wordpiece"

    def segment(self, unit: str) -> list[str]:
        parts = []
        start = 0
        while start < len(unit):
            ends = range(min(start + self.longest, len(unit)), start, -1)
            end = next((end for end in ends if unit[start:end] in self.index), start + 1)
            parts.append(unit[start:end])
            start = end
        return parts

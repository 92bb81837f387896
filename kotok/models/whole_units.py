"""The model of a strategy that names no model, such as `mecab-32k`."""

from kotok.models.base import Model


class WholeUnits(Model):
    """Keeps a unit whole if it is a piece, and splits any other unit into its characters.

    In a tokenizer without byte fallback, such a unit becomes one unknown token instead.

    Args:
        pieces: The pieces, in the order of their ids. See `Model`.

    Example:
        >>> model = kotok.models.WholeUnits(["학교", "대학"])
        >>> model.segment("학교"), model.segment("대학교")
        (['학교'], ['대', '학', '교'])
    """

    name = "whole"

    def segment(self, unit: str) -> list[str]:
        if unit in self.index:
            return [unit]
        if unit[0] == " " and unit[:2] in self.index:
            return [unit[:2], *unit[2:]]
        return list(unit)

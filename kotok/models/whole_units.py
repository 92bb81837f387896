from kotok.models.base import Model


class WholeUnits(Model):
    """A unit is one piece. Any other falls back to its characters, or is one unknown token."""

    name = "whole"

    def segment(self, unit: str) -> list[str]:
        if unit in self.index:
            return [unit]
        first = 2 if unit[0] == " " and unit[:2] in self.index else 1
        return [unit[:first], *unit[first:]]

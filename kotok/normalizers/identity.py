"""The normalizer that changes nothing."""

from kotok.normalizers.base import Normalizer, Span, own_spans


class Identity(Normalizer):
    """`none`: does not change the text, so that every string decodes to itself.

    Use it to turn off NFC, which is the default.

    Example:
        >>> kotok.normalizers.Identity().normalize("e\\u0301") == "e\\u0301"
        True
    """

    name = "none"
    lossy = False

    def normalize(self, text: str) -> str:
        return text

    def source_spans(self, text: str) -> list[Span]:
        return own_spans(0, len(text))

"""The normalizer for lower case."""

from kotok.normalizers.base import Normalizer, Span, own_spans


class Lower(Normalizer):
    """`lower`: converts the text to lower case. Hangul and accents do not change.

    Example:
        >>> kotok.normalizers.Lower().normalize("CAFÉ 라떼")
        'café 라떼'
    """

    name = "lower"

    def normalize(self, text: str) -> str:
        return text.lower()

    def source_spans(self, text: str) -> list[Span]:
        if len(text.lower()) == len(text):
            return own_spans(0, len(text))
        # İ becomes two characters.
        return [(start, start + 1) for start, char in enumerate(text) for _ in char.lower()]

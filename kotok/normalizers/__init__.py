"""Normalizers, the first stage. They rewrite a text, and know where each character came from.

Example:
    >>> kotok.normalizers.NFKC().normalize("㈜ＡＢ")
    '(주)AB'
"""

from kotok.normalizers.base import Normalizer
from kotok.normalizers.decomposers import NFD, Jamo
from kotok.normalizers.identity import Identity
from kotok.normalizers.lower import Lower
from kotok.normalizers.repeats import ShortenRepeats
from kotok.normalizers.unicode_forms import NFC, NFKC
from kotok.stages.base import exported_stages

# Listing a stage here registers it under its `name`. Messages list stages in this order.
__all__ = ["Normalizer", "NFC", "Identity", "NFD", "Jamo", "NFKC", "Lower", "ShortenRepeats"]
BY_NAME: dict[str, type[Normalizer]] = exported_stages(globals(), Normalizer)

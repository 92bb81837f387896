"""Stage 1: rewrite the text, and remember where each character came from."""

from kotok.normalizers.base import Normalizer
from kotok.normalizers.identity import Identity
from kotok.normalizers.nfc import NFC

__all__ = ["NFC", "Identity", "Normalizer"]

BY_NAME: dict[str, type[Normalizer]] = {stage.name: stage for stage in (NFC, Identity)}

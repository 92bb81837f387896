"""Limits that keep a damaged file or a compression bomb from filling memory.

They are far above what real files need.
"""

from kotok.errors import KotokError

MAX_TEXT_CHARS = 64_000_000
MAX_JSON_DEPTH = 200
MAX_NESTED_ARCHIVES = 8
MAX_WORKBOOK_BYTES = 4_000_000_000


def too_long(where: str) -> KotokError:
    return KotokError(
        f"{where}: a line or field has over {MAX_TEXT_CHARS:,} characters; "
        "break it into paragraphs, or leave the file out"
    )


def too_deep(where: str) -> KotokError:
    return KotokError(
        f"{where}: the JSON is nested over {MAX_JSON_DEPTH} deep; flatten it, or leave the file out"
    )

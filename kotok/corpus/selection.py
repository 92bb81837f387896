"""Samples and de-duplicates texts. Both use a text's hash, so its position does not matter."""

import hashlib

from kotok.errors import KotokError

_CACHE_KILOBYTES = 32_000


def text_hash(text: str) -> int:
    """Return a 63-bit hash of the words of `text`, whatever white space is between them."""
    data = " ".join(text.split()).encode()
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), "big") >> 1


def is_in_sample(hashed: int, share: float) -> bool:
    return hashed < share * 2**63


class SeenTexts:
    """The hashes seen so far, in a temporary file. A billion hashes would not fit in memory."""

    def __init__(self) -> None:
        import sqlite3

        self._error = sqlite3.Error
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -{_CACHE_KILOBYTES};"
            "CREATE TABLE seen (hash INTEGER PRIMARY KEY)"
        )

    def is_new(self, hashed: int) -> bool:
        try:
            added = self._database.execute("INSERT OR IGNORE INTO seen VALUES (?)", (hashed,))
        except self._error as error:
            raise KotokError(f"cannot de-duplicate: {error}; set TMPDIR to a larger disk") from None
        return added.rowcount == 1

    def close(self) -> None:
        self._database.close()

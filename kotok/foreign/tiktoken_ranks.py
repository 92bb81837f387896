"""Reads a tiktoken file of ranks, and runs it with tiktoken."""

import base64
import hashlib
import os
import re
import types
from pathlib import Path
from typing import Any

from kotok._util.extras import require
from kotok.core.vocabulary import Vocabulary
from kotok.errors import KotokError
from kotok.foreign import TokenizerFile, read_file
from kotok.foreign.base import MAX_ID, ForeignCodec, ForeignTokenizer
from kotok.foreign.tiktoken_pattern import resolve_pattern
from kotok.models.byte_bpe import spell
from kotok.normalizers.base import Span

_START = re.compile(rb"(\xef\xbb\xbf)?\s*[A-Za-z0-9+/]+=*[ \t]+[0-9]+[ \t]*[\r\n]")


def load_if_recognized(file: TokenizerFile) -> "TiktokenTokenizer | None":
    if _START.match(file.data):
        return TiktokenTokenizer(file.data, file.path.name, file.pattern)
    if file.pattern is not None:
        raise KotokError("only a tiktoken file takes a pattern; leave it out")
    return None


def needs_pattern(source: str) -> bool:
    """Whether `source` is the path of a tiktoken file that is not one of OpenAI's."""
    if not os.path.isfile(source):
        return False
    try:
        data = read_file(Path(source))
        if not _START.match(data):
            return False
        return not _encodings_with(_read_ranks(data), _published_encodings())
    except KotokError:  # loading the file reports this
        return False


class TiktokenTokenizer(ForeignTokenizer):
    """A tiktoken encoding. `data` is the content of its file of ranks."""

    def __init__(self, data: bytes, name: str, pattern: str | None) -> None:
        super().__init__(TiktokenCodec(data, name, pattern), data, name, pattern)


class TiktokenCodec(ForeignCodec):
    """Runs the tiktoken library."""

    def __init__(self, data: bytes, name: str, pattern: str | None) -> None:
        tiktoken = require("tiktoken", "a tiktoken encoding")
        ranks = _read_ranks(data)
        pattern, special = _find_pattern_and_special_tokens(tiktoken, ranks, name, pattern)
        self._encoding = tiktoken.Encoding(
            name, pat_str=pattern, mergeable_ranks=ranks, special_tokens=special
        )
        self.source_name, self.ranks, self.pattern, self.special = name, ranks, pattern, special
        self._special_ids = set(special.values())
        piece_by_id = {rank: _piece_of(token) for token, rank in ranks.items()}
        piece_by_id |= {token_id: token for token, token_id in special.items()}
        pieces = [piece_by_id.get(token_id) for token_id in range(max(piece_by_id) + 1)]
        special_tokens = sorted(special, key=lambda token: special[token])
        super().__init__(f"tiktoken {name}", Vocabulary(pieces, special_tokens))

    def _encode_checked(self, texts: tuple[str, ...], threads: int) -> list[list[int]]:
        # tiktoken's batch call sends each text to a thread, which costs more than a sentence takes.
        # Its `encode` raises in cases where `encode_ordinary` would panic.
        try:
            return [self._encoding.encode(text, disallowed_special=()) for text in texts]
        except ValueError as error:
            raise KotokError(f"tiktoken cannot encode a text ({error}); shorten it") from None
        except BaseException as error:
            if type(error).__name__ != "PanicException":  # pyo3 does not export the class
                raise
            raise KotokError(
                f"tiktoken failed on a text ({error}); "
                "check that its pattern can never match the empty string"
            ) from None

    def _encode_with_offsets(self, text: str) -> tuple[list[int], list[Span]]:
        (ids,) = self._encode_checked((text,), 1)
        data = text.encode()
        char_of_byte = [position for position, char in enumerate(text) for _ in char.encode()]
        offsets = []
        end = 0
        for token in self._encoding.decode_tokens_bytes(ids):
            start = data.index(token, end)  # a user's pattern may skip text
            end = start + len(token)
            offsets.append((char_of_byte[start], char_of_byte[end - 1] + 1))
        return ids, offsets

    def decode(self, ids: list[int], keep_special: bool) -> str:
        kept = [token_id for token_id in ids if keep_special or token_id not in self._special_ids]
        for token_id in set(kept):
            self.piece(token_id)  # raises for an id that is not in use
        return str(self._encoding.decode(kept))


def _read_ranks(data: bytes) -> dict[bytes, int]:
    # tiktoken's own reader could return an older copy of the file from its cache.
    ranks = {}
    for number, line in enumerate(data.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        try:
            if line.strip():
                token, rank = line.split()
                ranks[base64.b64decode(token)] = int(rank)
        except ValueError:
            raise KotokError(
                f"line {number} is not a base64 token and its rank; copy it again from its source"
            ) from None
    ids = set(ranks.values())
    if len(ids) < len(ranks) or min(ids) < 0 or max(ids) > MAX_ID:
        raise KotokError("a rank is repeated or out of range; copy it again from its source")
    if not all(bytes([byte]) in ranks for byte in range(256)):
        raise KotokError("some bytes have no rank; copy it again from its source")
    return ranks


def _find_pattern_and_special_tokens(
    tiktoken: Any, ranks: dict[bytes, int], file_name: str, pattern: str | None
) -> tuple[str, dict[str, int]]:
    """A file of ranks holds neither. For OpenAI's files, tiktoken's own definitions have both."""
    published = _published_encodings()
    # Several encodings can share one file. Prefer the one that the pattern or the file names.
    matching = _encodings_with(ranks, published)
    preferred = [name for name in matching if name in (pattern, file_name.partition(".")[0])]
    definition = published[(preferred or matching)[0]] if matching else {}
    special = definition.get("special_tokens", {})
    if pattern is not None:
        return resolve_pattern(tiktoken, pattern, published), special
    if not matching:
        raise KotokError(
            "it is not one of OpenAI's encodings, and a file of ranks does not say how to split "
            "text; give its pattern, with --pattern or kotok.load(path, pattern=...), as a regular "
            f"expression or one of: {', '.join(published)}"
        )
    return definition["pat_str"], special


def _encodings_with(ranks: dict[bytes, int], published: dict[str, dict[str, Any]]) -> list[str]:
    lines = (b"%s %d\n" % (base64.b64encode(token), ranks[token]) for token in ranks)
    digest = hashlib.sha256(b"".join(lines)).hexdigest()
    return [name for name in published if published[name]["mergeable_ranks"] == digest]


def _published_encodings() -> dict[str, dict[str, Any]]:
    """Return tiktoken's own definitions, with the SHA-256 of each file in place of its ranks."""
    module = require("tiktoken_ext.openai_public", "a tiktoken encoding")
    # Each definition is a function that downloads its file. Run copies that cannot download.
    scope = dict(vars(module))
    scope["load_tiktoken_bpe"] = lambda url, expected_hash: expected_hash
    scope["data_gym_to_mergeable_bpe_ranks"] = lambda **files: None
    for name, function in module.ENCODING_CONSTRUCTORS.items():
        scope[name] = types.FunctionType(function.__code__, scope)
    return {name: scope[name]() for name in module.ENCODING_CONSTRUCTORS}


def _piece_of(token: bytes) -> str:
    return spell(token).replace("▁", "<0xE2><0x96><0x81>").replace(" ", "▁")

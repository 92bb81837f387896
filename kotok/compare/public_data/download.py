"""Downloads data sets. A file is saved only when it is complete and its checksum is right."""

import email.utils
import hashlib
import http.client
import math
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kotok._util.atomic_write import make_folder, write_atomically
from kotok._util.progress import progress_bar, tell
from kotok.compare.public_data.catalog import Checksum, DataSet
from kotok.errors import KotokError, explain_os_errors

_TRIES = 3
_PAUSE_SECONDS = 1  # after the first failure; each later pause is twice as long
_MAX_PAUSE_SECONDS = 120
_TIMEOUT_SECONDS = 30
_BLOCK_BYTES = 1 << 16


def fetch(data_set: DataSet, folder: Path, host: str, progress: bool) -> Iterator[Path]:
    """Yield the path of each file in `folder`. A file that is already there is only checked."""
    make_folder(folder)
    for path, expected in data_set.files.items():
        target = folder / path.rpartition("/")[2]
        if not target.exists():
            url = f"{host.rstrip('/')}/{data_set.commit}/{path}"
            write_atomically(target, _download(url, expected, progress))
        elif not _is_published_file(target, expected):
            raise KotokError(f"{target} is not the published file; move it away, and fetch again")
        yield target


def _is_published_file(path: Path, expected: Checksum) -> bool:
    with explain_os_errors(f"cannot read {path}", "move it away"):
        return path.stat().st_size == expected.size and _matches(path.read_bytes(), expected)


def _download(url: str, expected: Checksum, progress: bool) -> bytes:
    fix = "check the network and any proxy"
    for attempt in range(_TRIES):
        pause = _PAUSE_SECONDS * 2**attempt
        try:
            data = _read(url, expected.size, progress)
        except urllib.error.HTTPError as error:
            problem = f"the server answered {error.code}"
            if error.code < 500 and error.code not in (408, 429):  # it would answer the same again
                break
            pause = max(pause, _seconds_to_wait(error.headers.get("Retry-After", "")))
        except (OSError, http.client.HTTPException, ValueError) as error:
            problem = f"the connection failed ({getattr(error, 'reason', error)})"
        else:
            if _matches(data, expected):
                return data
            problem = "its checksum is wrong" if len(data) >= expected.size else "it was cut off"
        if pause > _MAX_PAUSE_SECONDS:
            fix = f"try again in {pause:,} seconds, as the server asks"
            break
        if attempt + 1 < _TRIES:
            tell(f"Cannot download {url}: {problem}. Trying again in {pause} s", progress)
            time.sleep(pause)
    raise KotokError(
        f"cannot download {url}: {problem}, and nothing was saved; {fix}, or give --mirror"
    )


def _seconds_to_wait(retry_after: str) -> int:
    """Read a Retry-After header, which is a number of seconds or a date. Return 0 for any other."""
    try:
        if retry_after.strip().isdecimal():
            return int(retry_after)
        return math.ceil(email.utils.parsedate_to_datetime(retry_after).timestamp() - time.time())
    except (ValueError, OverflowError):
        return 0


class _RedirectHandler(urllib.request.HTTPRedirectHandler):
    """Python 3.10 does not follow status 308. For one download, it means the same as 307."""

    def http_error_308(self, request: Any, response: Any, code: int, *rest: Any) -> Any:
        return self.http_error_307(request, response, 307, *rest)


def _read(url: str, size: int, progress: bool) -> bytes:
    """Stop soon after `size` bytes, so that a wrong server cannot fill the memory."""
    data = bytearray()
    with (
        urllib.request.build_opener(_RedirectHandler).open(
            url, timeout=_TIMEOUT_SECONDS
        ) as response,
        progress_bar(url.rpartition("/")[2], size, "B", progress) as advance,
    ):
        while len(data) <= size and (block := response.read(_BLOCK_BYTES)):
            data += block
            advance(len(block))
    return bytes(data)


def _matches(data: bytes, expected: Checksum) -> bool:
    return hashlib.sha256(data).hexdigest() == expected.sha256

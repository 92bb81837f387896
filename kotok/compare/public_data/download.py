"""Saves a file only once all of it has arrived and its checksum is right."""

import hashlib
import http.client
import urllib.error
import urllib.request
from pathlib import Path

from kotok._util.atomic_write import make_folder, write_atomically
from kotok._util.progress import progress_bar
from kotok.compare.public_data.catalog import PublicFile
from kotok.errors import KotokError, describe

_TRIES = 3
_TIMEOUT_SECONDS = 30
_BLOCK_BYTES = 1 << 16


class _Interrupted(Exception):
    """Another try may work."""


def fetch(file: PublicFile, folder: Path, host: str, progress: bool) -> Path:
    """Return the path of `file` in `folder`, and download it unless it is there."""
    target = folder / file.path.rpartition("/")[2]
    make_folder(folder)
    if not target.exists():
        url = f"{host.rstrip('/')}/{file.commit}/{file.path}"
        write_atomically(target, _download(url, file, progress))
        return target
    try:
        if target.stat().st_size == file.size and _matches(target.read_bytes(), file):
            return target
    except OSError as error:
        raise KotokError(f"cannot read {target}: {describe(error)}; move it away") from None
    raise KotokError(f"{target} is not the published file; move it away, and fetch again")


def _download(url: str, file: PublicFile, progress: bool) -> bytes:
    for _ in range(_TRIES):
        try:
            data = _read(url, file.size, progress)
        except _Interrupted as error:
            problem = str(error)
            continue
        if _matches(data, file):
            return data
        problem = "its checksum is wrong" if len(data) >= file.size else "it was cut off"
    raise KotokError(
        f"cannot download {url}: {problem}, and nothing was saved; check the network and any "
        "proxy, or give --mirror"
    )


def _read(url: str, size: int, progress: bool) -> bytes:
    data = bytearray()
    try:
        with (
            urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response,
            progress_bar(url.rpartition("/")[2], size, "B", progress) as advance,
        ):
            while len(data) <= size and (block := response.read(_BLOCK_BYTES)):
                data += block
                advance(len(block))
    except urllib.error.HTTPError as error:
        raise _Interrupted(f"the server answered {error.code}") from None
    except (OSError, http.client.HTTPException, ValueError) as error:
        raise _Interrupted(f"the connection failed ({getattr(error, 'reason', error)})") from None
    return bytes(data)


def _matches(data: bytes, file: PublicFile) -> bool:
    return hashlib.sha256(data).hexdigest() == file.sha256

"""Opens a file or a pipe, and unpacks it until only documents are left."""

import contextlib
import importlib
import io
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, NamedTuple, cast

from kotok._util.progress import Advance, no_advance
from kotok.corpus import limits
from kotok.corpus.paths import STANDARD_INPUT, is_hidden, source_name
from kotok.errors import KotokError, describe, explain_os_errors, one_line

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

BLOCK_BYTES = 1 << 20

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
# Each library is imported only when needed, because some Pythons are built without bz2 or lzma.
_COMPRESSIONS = {
    rb"\x1f\x8b\x08": "gzip",
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": "bz2",
    rb"\xfd7zXZ\0": "lzma",
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _ZSTD,
}
_COMPRESSION_SUFFIX = re.compile(r"(\.(gz|bz2|xz|zst|zstd))+$")
_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an HWP file, or an old or locked Office file",
    rb"%PDF-": "a PDF file",
    rb"7z\xbc\xaf|Rar!\x1a|EGGA\0|ALZ\x01": "an archive other than zip",
    rb"(?s)(?=[^\0]{0,256}\0).{257}ustar": "a tar archive",
    rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....(WAVE|WEBP|AVI )|ID3[\2-\4]": "a media file",
}
_UTF8_NAME_FLAG = 0x800
_ENCRYPTED_FLAG = 0x1


class BadDocument(KotokError):
    """The rest of this document cannot be read, but later documents may be readable."""


class Document(NamedTuple):
    """An open file, pipe or member of an archive, after any decompression."""

    name: str
    stream: io.BufferedReader
    binary_format: str | None
    """`parquet` or `xlsx`, or None for text. The stream of a binary format can seek."""
    on_read: Callable[[], None]
    """Updates the progress bar. Call it after reading from the stream."""

    @property
    def suffix(self) -> str:
        return PurePosixPath(_COMPRESSION_SUFFIX.sub("", self.name.lower())).suffix

    def blocks(self) -> Iterator[bytes]:
        """Yield the content. From a pipe, yield what has arrived as soon as it ends a line."""
        block = b""
        while True:
            with explain_read_errors(self.name):
                more = self.stream.read1(BLOCK_BYTES)
            block += more
            if not more or b"\n" in more or len(block) >= BLOCK_BYTES:
                yield block
                block = b""
                self.on_read()
            if not more:
                return


OnBad = Callable[[BadDocument], None]


def _stop(error: BadDocument) -> None:
    raise error


def open_documents(
    path: Path, advance: Advance = no_advance, on_bad: OnBad = _stop
) -> Iterator[Document]:
    """Yield the file, or each file of an archive. Asking for a document closes the previous one."""
    name = source_name(path)
    with contextlib.ExitStack() as stack:
        try:
            with explain_read_errors(name):
                is_input = path == STANDARD_INPUT
                stored = sys.stdin.buffer if is_input else stack.enter_context(open(path, "rb"))
        except BadDocument as error:
            on_bad(error)
            return
        reported = stored.tell() if stored.seekable() else None

        def on_read() -> None:
            nonlocal reported
            if reported is None:  # a pipe has no position
                advance(BLOCK_BYTES)
            else:
                position = max(reported, stored.tell())
                advance(position - reported)
                reported = position

        document = Document(name, cast(io.BufferedReader, stored), None, on_read)
        yield from _unpack(document, on_bad, 0)


def _unpack(document: Document, on_bad: OnBad, depth: int) -> Iterator[Document]:
    name, stream = document.name, document.stream
    if depth > limits.MAX_NESTED_ARCHIVES:
        raise KotokError(f"{name} has over {limits.MAX_NESTED_ARCHIVES} nested archives; unpack it")
    try:
        with contextlib.ExitStack() as stack:
            with explain_read_errors(name):
                head = stream.peek(512)
            if library := _match_signature(_COMPRESSIONS, head):
                inner = stack.enter_context(_decompress(stream, library, name))
                yield from _unpack(document._replace(stream=inner), on_bad, depth + 1)
            elif head.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PAR1\x15")):
                if depth or not stream.seekable():
                    copy = stack.enter_context(_copy_to_disk(document))
                    document = document._replace(stream=copy)
                if head.startswith(b"PAR1"):
                    yield document._replace(binary_format="parquet")
                else:
                    yield from _unzip(document, on_bad, depth)
            elif kind := _match_signature(_OTHER_FORMATS, head):
                raise BadDocument(f"{name} is {kind}, not text; unpack it or export it as text")
            else:
                yield document
    except BadDocument as error:
        on_bad(error)


def _match_signature(names: dict[bytes, str], head: bytes) -> str | None:
    return next((name for pattern, name in names.items() if re.match(pattern, head)), None)


def _unzip(document: Document, on_bad: OnBad, depth: int) -> Iterator[Document]:
    import zipfile

    with explain_read_errors(document.name):
        archive = zipfile.ZipFile(document.stream)
    names = set(archive.namelist())
    if "xl/workbook.xml" in names:
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_WORKBOOK_BYTES:
            raise KotokError(
                f"{document.name} unpacks to over {limits.MAX_WORKBOOK_BYTES:,} bytes; "
                "export it as CSV"
            )
        yield document._replace(binary_format="xlsx")
        return
    if names & {"[Content_Types].xml", "mimetype"}:
        raise BadDocument(f"{document.name} is an Office or HWP file, not text; export it as text")
    members = [(_decode_member_name(member), member) for member in archive.infolist()]
    for member_name, member in sorted(members, key=lambda pair: pair[0].parts):
        if member.is_dir() or is_hidden(member_name):
            continue
        name = f"{document.name}/{member_name}"
        try:
            content = _open_member(archive, member, name)
        except BadDocument as error:
            on_bad(error)
            continue
        with content:
            yield from _unpack(document._replace(name=name, stream=content), on_bad, depth + 1)


def _open_member(archive: "ZipFile", member: "ZipInfo", name: str) -> io.BufferedReader:
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise BadDocument(f"{name} has a password; unpack the archive first")
    with explain_read_errors(name):
        try:
            return _add_buffer(archive.open(member))
        except NotImplementedError:
            raise BadDocument(f"{name} has an unsupported compression; unpack it first") from None


def _decode_member_name(member: "ZipInfo") -> PurePosixPath:
    """Korean Windows writes names in CP949 and macOS in UTF-8, and neither marks the encoding."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME_FLAG:
        for encoding in ("utf-8", "cp949"):
            with contextlib.suppress(UnicodeError):
                name = member.filename.encode("cp437").decode(encoding)
                break
    return PurePosixPath(name.replace("\\", "/"))


def _decompress(stream: IO[bytes], library: str, name: str) -> io.BufferedReader:
    try:
        module = importlib.import_module(library)
    except ImportError:
        raise KotokError(f"{name} needs {library}, which is missing; unpack it first") from None
    if library == _ZSTD:  # `zstd --long=31` needs a larger window than the default
        options = {module.DecompressionParameter.window_log_max: 31}
        return _add_buffer(module.open(stream, options=options))
    return _add_buffer(module.open(stream))


def _add_buffer(stream: IO[bytes]) -> io.BufferedReader:
    return io.BufferedReader(cast(io.RawIOBase, stream), BLOCK_BYTES)


@contextlib.contextmanager
def _copy_to_disk(document: Document) -> Iterator[io.BufferedReader]:
    """Yield a copy that can seek, because zip and Parquet files keep their index at the end."""
    import tempfile

    with tempfile.TemporaryFile() as copy:
        with explain_os_errors(f"cannot unpack {document.name}", "set TMPDIR to a larger disk"):
            copy.writelines(document.blocks())
            copy.seek(0)
        yield cast(io.BufferedReader, copy)


@contextlib.contextmanager
def explain_read_errors(name: str) -> Iterator[None]:
    """Turn an error from reading, unpacking or parsing the file `name` into a `BadDocument`."""
    try:
        yield
    except (KotokError, MemoryError):
        raise
    except Exception as error:  # each library has its own exception classes
        if isinstance(error, OSError) and error.errno:
            problem = f"{describe(error)}; give the path of a readable text file"
        else:
            problem = f"it is cut short or damaged ({one_line(error)}); copy or create it again"
        raise BadDocument(f"cannot read {name}: {problem}") from None

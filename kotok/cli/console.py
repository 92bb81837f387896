"""What commands write: results to standard output, and one line for each error or warning."""

import argparse
import contextlib
import json
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from kotok._util.pipes import closed_pipe_as_broken
from kotok.errors import CONTROLS, KotokError, KotokWarning, describe, escape_controls
from kotok.text.chunks import WHITE
from kotok.tokenizer import Tokenizer, codec_of

_EXIT_INTERRUPTED = 130
_EXIT_BROKEN_PIPE = 141

_TOKEN_ARGUMENTS = {"special_tokens", "bos", "eos", "template", "pair_template"}
_TEXT_ARGUMENTS = {"text", "column", "pattern", "show", *_TOKEN_ARGUMENTS}
_ESCAPED_IN_RELEASE_1 = re.compile(f"{WHITE}|<(?=U\\+[0-9A-F]{{4}}>)")
_NEEDS_ESCAPE = re.compile(f"{CONTROLS}|{_ESCAPED_IN_RELEASE_1.pattern}")


class OneLineParser(argparse.ArgumentParser):
    """Reports a wrong argument in one line, and reads Hangul arguments in any locale."""

    def error(self, message: str) -> NoReturn:
        message = escape_controls(message)
        self.exit(2, f"{self.prog}: error: {message}; see `{self.prog} --help`\n")

    def format_help(self) -> str:
        """Escape the Hangul of the examples if the locale has none, as on English Windows."""
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        return super().format_help().encode(encoding, "backslashreplace").decode(encoding)

    def parse_known_args(self, *args: Any, **kwargs: Any) -> Any:
        arguments, others = super().parse_known_args(*args, **kwargs)
        for name in _TEXT_ARGUMENTS & vars(arguments).keys():
            setattr(arguments, name, _decode_utf8(getattr(arguments, name)))
        return arguments, others


def _decode_utf8(value: object) -> object:
    """Decode the bytes that Python leaves undecoded in an ASCII locale. Not for paths."""
    if isinstance(value, list):
        return list(map(_decode_utf8, value))
    if isinstance(value, str):
        with contextlib.suppress(UnicodeError):
            return value.encode("ascii", "surrogateescape").decode()
    return value


def run_command(program: str, command: Callable[[], object]) -> int:
    """Run `command`, print each warning or error as one line, and return the exit status."""
    # A stream that the shell closed (2>&-) is None.
    sys.stdin = sys.stdin or open(os.devnull)  # noqa: SIM115
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    with warnings.catch_warnings():
        warnings.simplefilter("always", KotokWarning)
        warnings.showwarning = lambda message, *_, **__: note(f"{program}: warning: {message}")
        try:
            command()
        except KotokError as error:
            note(f"{program}: error: {error}")
            return 1
        except BrokenPipeError:
            return _EXIT_BROKEN_PIPE
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            note(f"{program}: error: {place}{describe(error)}; check the disk and TMPDIR")
            return 1
        except KeyboardInterrupt:
            return _EXIT_INTERRUPTED
    return 0


def note(message: str, quiet: bool = False) -> None:
    """Print a message on standard error, unless `quiet`."""
    if not quiet:
        with closed_pipe_as_broken():
            print(_erase_progress_bar() + escape_controls(message), file=sys.stderr)


def _erase_progress_bar() -> str:
    if not sys.stderr.isatty():
        return ""
    if sys.platform == "win32":  # by default, its console prints an escape sequence as text
        with contextlib.suppress(OSError, ValueError):  # NUL is a terminal too, with no size
            return "\r" + " " * (os.get_terminal_size(sys.stderr.fileno()).columns - 1) + "\r"
        return ""
    return "\r\x1b[K"


def piece_fields(tokenizer: Tokenizer) -> list[str]:
    """Return each id's piece as one field of a line. An id that is not in use gets "".

    White space is written like `<U+0009>`, so that splitting the line never splits a piece. So are
    control characters, which a terminal would obey.
    """
    return _escaped(_all_pieces(tokenizer), _NEEDS_ESCAPE)


def ids_by_field(tokenizer: Tokenizer) -> dict[str, int]:
    """Undo `piece_fields`. Files from the first release have control characters as they are."""
    pieces = _all_pieces(tokenizer)
    return {
        field: token_id
        for escaped in (_ESCAPED_IN_RELEASE_1, _NEEDS_ESCAPE)
        for token_id, field in enumerate(_escaped(pieces, escaped))
    }


def _all_pieces(tokenizer: Tokenizer) -> list[str]:
    return codec_of(tokenizer).pieces_of(list(range(tokenizer.vocab_size)))


def _escaped(pieces: list[str], escaped: re.Pattern[str]) -> list[str]:
    return [escaped.sub(lambda char: f"<U+{ord(char[0]):04X}>", piece) for piece in pieces]


def as_fields(fields: list[str]) -> str:
    """Return a line with spaces between the fields, which are written as in `piece_fields`."""
    needs_escape = _NEEDS_ESCAPE.search("".join(fields))
    return " ".join(_escaped(fields, _NEEDS_ESCAPE) if needs_escape else fields)


def as_json(record: dict[str, object]) -> str:
    """Hangul stays readable. What a terminal obeys, or a reader takes for a line end, does not."""
    line = json.dumps(record, ensure_ascii=False)
    return re.sub(CONTROLS, lambda char: f"\\u{ord(char[0]):04x}", line)


def write_lines(lines: Iterable[str]) -> None:
    """Write to standard output in UTF-8, whatever the locale is.

    A file or a pipe gets the exact text. A terminal gets its control characters escaped.
    """
    text = "".join([f"{line}\n" for line in lines])
    if sys.stdout.isatty():
        text = escape_controls(text, keep="\t\n")
    write_bytes(text.encode(errors="replace"))


def write_bytes(output: bytes) -> None:
    """Write to standard output and flush, since another program may be waiting for the answer."""
    data = memoryview(output)
    try:
        with closed_pipe_as_broken():
            while data:  # an unbuffered stream (python -u) may take only a part
                data = data[sys.stdout.buffer.write(data) :]
            sys.stdout.buffer.flush()
    except OSError as error:
        # Otherwise Python would flush again at exit, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise KotokError(
            f"cannot write the output: {describe(error)}; free some space or send it elsewhere"
        ) from None

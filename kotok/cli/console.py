"""How commands meet the terminal: results on standard output, one line for a mistake."""

import argparse
import contextlib
import os
import sys
import warnings
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from kotok.errors import KotokError, KotokWarning, describe

_EXIT_INTERRUPTED = 130
_EXIT_BROKEN_PIPE = 141

_TEXT_ARGUMENTS = {"text", "column", "pattern", "special_tokens", "bos", "eos"}
_TEXT_ARGUMENTS |= {"template", "pair_template", "show"}


class OneLineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}; see `{self.prog} --help`\n")

    def parse_known_args(self, *given: Any, **options: Any) -> Any:
        arguments, others = super().parse_known_args(*given, **options)
        for name in _TEXT_ARGUMENTS & vars(arguments).keys():
            setattr(arguments, name, _as_text(getattr(arguments, name)))
        return arguments, others


def _as_text(value: object) -> object:
    """In an ASCII locale, Python leaves the bytes of Hangul undecoded. Paths must stay so."""
    if isinstance(value, list):
        return list(map(_as_text, value))
    if isinstance(value, str):
        with contextlib.suppress(UnicodeError):
            return value.encode("ascii", "surrogateescape").decode()
    return value


def run_command(program: str, command: Callable[[], object]) -> int:
    """Run `command` and return its exit status."""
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
            note(f"{program}: error: {place}{describe(error)}; check the disk, and TMPDIR's too")
            return 1
        except KeyboardInterrupt:
            return _EXIT_INTERRUPTED
    return 0


def note(message: str) -> None:
    # On a terminal, first wipe any progress bar from the line.
    print("\r\x1b[K" * sys.stderr.isatty() + message, file=sys.stderr)


def write_lines(lines: Iterable[str]) -> None:
    """Write UTF-8 whatever the locale."""
    write_bytes("".join([f"{line}\n" for line in lines]).encode(errors="replace"))


def write_bytes(output: bytes) -> None:
    """Write and flush, since the reader may be waiting for an answer."""
    data = memoryview(output)
    try:
        while data:  # an unbuffered stream (python -u) may take only a part
            data = data[sys.stdout.buffer.write(data) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        # Or Python would try again at exit, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise KotokError(
            f"cannot write the output: {describe(error)}; free some space or send it elsewhere"
        ) from None
